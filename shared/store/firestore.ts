import { type DocumentSnapshot, type Firestore, Timestamp } from '@google-cloud/firestore';
import * as z from 'zod';
import { sha256 } from '../blobs/blobs.ts';
import { hasCode } from '../input/problem.ts';
import type { Store, StoredRow } from './store.ts';

const NOT_FOUND = 5;
const ALREADY_EXISTS = 6;
const FAILED_PRECONDITION = 9;

const rowSchema = z.object({ body: z.string(), position: z.string() });

/** Uses preconditions, which beat transactions tenfold under contention, and needs no composite index. */
export function firestoreStore(firestore: Firestore): Store {
  // Hashed, since an id has a length limit and forbidden forms.
  const document = (kind: string, key: string) => firestore.collection(kind).doc(sha256(key));

  return {
    async get(kind, key) {
      const snapshot = await document(kind, key).get();
      return snapshot.exists ? rowOf(snapshot) : undefined;
    },
    create: (kind, key, row) => won(document(kind, key).create(row), ALREADY_EXISTS),
    replace(kind, key, row, version) {
      const [seconds = 0, nanoseconds = 0] = version.split(':').map(Number);
      const lastUpdateTime = new Timestamp(seconds, nanoseconds);
      return won(document(kind, key).update({ ...row }, { lastUpdateTime }), FAILED_PRECONDITION, NOT_FOUND);
    },
    async list(kind, { above, below, limit, descending }) {
      const { docs } = await firestore
        .collection(kind)
        .where('position', '>', above)
        .where('position', '<', below)
        .orderBy('position', descending ? 'desc' : 'asc')
        .limit(limit)
        .get();
      return docs.map(rowOf);
    },
  };
}

function rowOf(snapshot: DocumentSnapshot): StoredRow {
  const time = snapshot.updateTime;
  return { ...rowSchema.parse(snapshot.data()), version: `${time?.seconds}:${time?.nanoseconds}` };
}

async function won(write: Promise<unknown>, ...lost: number[]): Promise<boolean> {
  try {
    await write;
    return true;
  } catch (error) {
    if (hasCode(error, ...lost)) return false;
    throw error;
  }
}

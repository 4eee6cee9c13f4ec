import type { Bucket } from '@google-cloud/storage';
import { hasCode } from '../input/problem.ts';
import type { Blobs } from './blobs.ts';

export function cloudStorageBlobs(bucket: Bucket): Blobs {
  return {
    async put(name, bytes) {
      try {
        await bucket.file(name).save(bytes, { resumable: false, preconditionOpts: { ifGenerationMatch: 0 } });
        return true;
      } catch (error) {
        if (!hasCode(error, 412)) throw error;
        return false;
      }
    },
    async get(name) {
      try {
        const [bytes] = await bucket.file(name).download();
        return bytes;
      } catch (error) {
        if (hasCode(error, 404)) return undefined;
        throw error;
      }
    },
  };
}

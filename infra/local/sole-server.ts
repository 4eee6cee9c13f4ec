import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { BadInput, hasCode, sqliteCodes } from '../../shared/input/problem.ts';
import { cutLeasesShort } from '../../shared/store/lease.ts';
import type { Home } from './home.ts';

/** For a note that was sent just before a crash to arrive, so that we find it and don't write it again. */
const IN_FLIGHT_MS = 10_000;

/**
 * Makes this process the home's only server, until it ends or calls what is returned. The system lets go
 * of the lock however a process ends, so whoever else holds a lease here is dead.
 */
export async function becomeSoleServer({ paths, store }: Home): Promise<() => void> {
  const lock = new DatabaseSync(join(paths.root, 'serve.lock'), { timeout: 1000 });
  try {
    lock.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
  } catch (error) {
    if (!hasCode(error, sqliteCodes.busy)) throw error;
    throw new BadInput(
      `Another proof serve is using ${paths.root}. Stop it, or give this one its own --home`,
    );
  }
  // A roll writes nothing to GitLab.
  await cutLeasesShort(store, (name) => (name.startsWith('roll ') ? 0 : IN_FLIGHT_MS));
  return () => lock.close();
}

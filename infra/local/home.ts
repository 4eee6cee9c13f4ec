import { join, resolve } from 'node:path';
import { folderBlobs } from '../../shared/blobs/folder.ts';
import { openSqlite, sqliteStore } from '../../shared/store/sqlite.ts';

export function homePaths(folder: string) {
  const root = resolve(folder);
  return { root, database: join(root, 'proof.db'), blobs: join(root, 'blobs'), sheets: join(root, 'sheets') };
}

export type Home = ReturnType<typeof openHome>;

/** All state on one machine: a SQLite file and a folder of blobs. */
export function openHome(folder: string, file?: ':memory:') {
  const paths = homePaths(folder);
  const database = openSqlite(file ?? paths.database);
  return { paths, database, store: sqliteStore(database), blobs: folderBlobs(paths.blobs) };
}

import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import * as z from 'zod';
import type { Store } from './store.ts';

export function openSqlite(file: string): DatabaseSync {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const database = new DatabaseSync(file, { timeout: 10_000 });
  database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
  return database;
}

const storedRows = z.array(
  z.object({ body: z.string(), position: z.string(), version: z.number().transform(String) }),
);

export function sqliteStore(database: DatabaseSync): Store {
  database.exec(`
    CREATE TABLE IF NOT EXISTS records (
      kind TEXT NOT NULL, key TEXT NOT NULL, position TEXT NOT NULL, version INTEGER NOT NULL, body TEXT NOT NULL,
      PRIMARY KEY (kind, key));
    CREATE INDEX IF NOT EXISTS records_in_order ON records (kind, position)`);

  const select = 'SELECT body, position, version FROM records WHERE kind = ?';
  const get = database.prepare(`${select} AND key = ?`);
  const create = database.prepare('INSERT INTO records VALUES (?, ?, ?, 1, ?) ON CONFLICT DO NOTHING');
  const replace = database.prepare(
    'UPDATE records SET position = ?, body = ?, version = version + 1 WHERE kind = ? AND key = ? AND version = ?',
  );
  const list = (order: string) =>
    database.prepare(`${select} AND position > ? AND position < ? ORDER BY position ${order} LIMIT ?`);
  const [ascending, descending] = [list('ASC'), list('DESC')];

  return {
    get: async (kind, key) => storedRows.parse(get.all(kind, key))[0],
    create: async (kind, key, row) => create.run(kind, key, row.position, row.body).changes === 1,
    replace: async (kind, key, row, version) =>
      replace.run(row.position, row.body, kind, key, Number(version)).changes === 1,
    list: async (kind, range) =>
      storedRows.parse(
        (range.descending ? descending : ascending).all(kind, range.above, range.below, range.limit),
      ),
  };
}

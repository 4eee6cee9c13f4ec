import * as z from 'zod';
import type { Sqlite } from '../store/sqlite.ts';
import { type Queue, taskBody } from './queue.ts';

const REMEMBER_MS = 24 * 60 * 60_000;
const POLL_MS = 250;
/** For each function, so that long rolls can't keep the clerk waiting. */
const AT_ONCE = 8;

const dueTasks = z.array(
  z.object({ id: z.number(), worker: z.string(), body: z.string(), tries: z.number() }),
);

export interface Dispatcher {
  /** Whether the function accepted the task. */
  deliver(to: string, body: string, retries: number): Promise<boolean>;
  /** The first pause after a failure; it doubles up to 512 times that. */
  retryMs?: number;
  onError(error: unknown): void;
}

export interface SqliteQueue extends Queue {
  /** Tasks that are waiting or under way. */
  unfinished(): number;
  /** Delivers until stopped. */
  dispatch(dispatcher: Dispatcher): { stop(): Promise<void> };
}

export function sqliteQueue(database: Sqlite): SqliteQueue {
  database.exec(`
    CREATE TABLE IF NOT EXISTS tasks (
      id INTEGER PRIMARY KEY, worker TEXT NOT NULL, body TEXT NOT NULL, due INTEGER NOT NULL,
      tries INTEGER NOT NULL DEFAULT 0, done INTEGER NOT NULL DEFAULT 0, UNIQUE (worker, body));
    CREATE INDEX IF NOT EXISTS tasks_due ON tasks (done, worker, due)`);

  const insert = database.prepare(
    'INSERT INTO tasks (worker, body, due) VALUES (?, ?, ?) ON CONFLICT DO NOTHING',
  );
  const due = database.prepare(`
    SELECT * FROM (SELECT id, worker, body, tries, row_number() OVER (PARTITION BY worker ORDER BY due, id) AS place
                   FROM tasks WHERE done = 0 AND due <= ?) WHERE place <= ${AT_ONCE}`);
  const begin = database.prepare('UPDATE tasks SET tries = tries + 1 WHERE id = ?');
  const end = database.prepare('UPDATE tasks SET done = ?, due = ? WHERE id = ?');
  const forget = database.prepare('DELETE FROM tasks WHERE done = 1 AND worker = ? AND due < ?');
  const count = database.prepare('SELECT count(*) AS tasks FROM tasks WHERE done = 0');
  let wake = () => {};

  return {
    async enqueue(to, task, delaySeconds = 0) {
      if (insert.run(to, taskBody(to, task), Date.now() + delaySeconds * 1000).changes > 0) wake();
    },

    unfinished: () => z.object({ tasks: z.number() }).parse(count.get()).tasks,

    // A task stays due while it runs, so after a crash it is simply delivered again.
    dispatch({ deliver, retryMs = 2000, onError }) {
      const running = new Map<number, Promise<void>>();

      async function run({ id, worker, body, tries }: z.infer<typeof dueTasks>[number]) {
        begin.run(id);
        const accepted = await deliver(worker, body, tries).catch(() => false);
        end.run(Number(accepted), Date.now() + (accepted ? 0 : retryMs * 2 ** Math.min(tries, 9)), id);
        forget.run(worker, Date.now() - REMEMBER_MS);
        wake();
      }

      function startDue() {
        for (const task of dueTasks.parse(due.all(Date.now()))) {
          if (running.has(task.id)) continue;
          running.set(
            task.id,
            run(task)
              .catch(onError)
              .finally(() => running.delete(task.id)),
          );
        }
      }

      const poll = setInterval(startDue, POLL_MS);
      let soon: NodeJS.Timeout | undefined;
      wake = () => {
        soon ??= setTimeout(() => {
          soon = undefined;
          startDue();
        }, 10);
      };
      wake();
      return {
        async stop() {
          wake = () => {};
          clearInterval(poll);
          clearTimeout(soon);
          await Promise.all(running.values());
        },
      };
    },
  };
}

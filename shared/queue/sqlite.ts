import type { DatabaseSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { type Queue, taskBody } from './queue.ts';

const REMEMBER_MS = 24 * 60 * 60_000;
const POLL_MS = 250;

/**
 * One project's tasks of one kind. A lane runs one at a time, since most would only wait for each
 * other's lease, and all lanes run side by side, so no backlog or long roll holds up anything else.
 */
const LANE = `worker || ' ' || (body ->> 'project') || ' ' || (body ->> 'about')`;

const laneRows = z.array(z.object({ name: z.string() }));
const taskRows = z.array(
  z.object({ id: z.number(), worker: z.string(), body: z.string(), tries: z.number() }),
);

interface Dispatcher {
  /** Whether the function accepted the task. */
  deliver(to: string, body: string, retries: number): Promise<boolean>;
  /** While this is true no task starts, and so none uses up its tries. */
  isHeld?(): boolean;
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

export function sqliteQueue(database: DatabaseSync): SqliteQueue {
  database.exec(`
    CREATE TABLE IF NOT EXISTS tasks (
      id INTEGER PRIMARY KEY, worker TEXT NOT NULL, body TEXT NOT NULL, due INTEGER NOT NULL,
      tries INTEGER NOT NULL DEFAULT 0, done INTEGER NOT NULL DEFAULT 0, UNIQUE (worker, body));
    CREATE INDEX IF NOT EXISTS tasks_due ON tasks (done, worker, due);
    CREATE INDEX IF NOT EXISTS tasks_in_lanes ON tasks (${LANE}, due) WHERE done = 0`);

  const insert = database.prepare(
    'INSERT INTO tasks (worker, body, due) VALUES (?, ?, ?) ON CONFLICT DO NOTHING',
  );
  const waiting = `tasks INDEXED BY tasks_in_lanes WHERE done = 0`;
  // Hops from lane to lane in the index, and so reads no backlog.
  const lanes = database.prepare(`
    WITH RECURSIVE lanes (name) AS (
      SELECT '' UNION ALL
      SELECT (SELECT ${LANE} FROM ${waiting} AND ${LANE} > name ORDER BY 1 LIMIT 1) FROM lanes WHERE name NOTNULL)
    SELECT name FROM lanes WHERE name > ''`);
  const first = database.prepare(
    `SELECT id, worker, body, tries FROM ${waiting} AND ${LANE} = ? AND due <= ? ORDER BY due, id LIMIT 1`,
  );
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
    dispatch({ deliver, isHeld = () => false, retryMs = 2000, onError }) {
      const running = new Map<string, Promise<void>>();
      let stopped = false;

      async function drain(lane: string): Promise<void> {
        while (!stopped) {
          const [task] = taskRows.parse(first.all(lane, Date.now()));
          if (!task || isHeld()) return;
          const { id, worker, body, tries } = task;
          begin.run(id);
          const accepted = await deliver(worker, body, tries).catch(() => false);
          end.run(Number(accepted), Date.now() + (accepted ? 0 : retryMs * 2 ** Math.min(tries, 9)), id);
          forget.run(worker, Date.now() - REMEMBER_MS);
        }
      }

      /** When the table can't be written, the task is still due, and would be tried again at once. */
      function rest(error: unknown): Promise<void> {
        onError(error);
        return sleep(retryMs);
      }

      function startLanes() {
        for (const { name } of laneRows.parse(lanes.all())) {
          if (running.has(name)) continue;
          running.set(
            name,
            drain(name)
              .catch(rest)
              .finally(() => running.delete(name)),
          );
        }
      }

      const poll = setInterval(startLanes, POLL_MS);
      let soon: NodeJS.Timeout | undefined;
      wake = () => {
        soon ??= setTimeout(() => {
          soon = undefined;
          startLanes();
        }, 10);
      };
      wake();
      return {
        async stop() {
          stopped = true;
          wake = () => {};
          clearInterval(poll);
          clearTimeout(soon);
          await Promise.all(running.values());
        },
      };
    },
  };
}

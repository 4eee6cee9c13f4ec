import * as z from 'zod';
import { sha256 } from '../blobs/blobs.ts';
import { type Config, type Project, projectNamed } from '../config/config.ts';
import { BadInput, messageOf } from '../input/problem.ts';
import { RETRY_HEADER, type Worker } from '../queue/queue.ts';
import type { Store } from '../store/store.ts';
import { kind, table } from '../store/table.ts';
import { type Log, withFields } from './log.ts';
import { json, parseBody, type Route } from './wrapper.ts';

export const MAX_TRIES = 12;

/** Tasks that ran out of tries. */
export const deadTasks = kind(
  'dead-tasks',
  z.object({ worker: z.string(), body: z.string(), error: z.string(), at: z.string() }),
  {
    key: ({ worker, body }) => [worker, sha256(body)],
  },
);

/** A route for queued work. A failure is answered with 500, so that the queue retries, until it is hopeless. */
export function taskRoute<T extends { project: string }>(
  { config, store }: { config: Config; store: Store },
  worker: Worker,
  schema: z.ZodType<T>,
  work: (task: T, project: Project, log: Log) => Promise<void>,
): Route {
  return {
    method: 'POST',
    path: '/',
    async handle({ body, headers, log }) {
      const tries = Number(headers[RETRY_HEADER] ?? 0) + 1;
      try {
        if (tries > MAX_TRIES) throw new Error('Every try ended without an answer');
        const task = parseBody(schema, body);
        const project = projectNamed(config, task.project);
        if (!project) throw new BadInput(`The project ${task.project} is not in the config`);
        await work(task, project, withFields(log, { project: project.id }));
        return json({ done: true });
      } catch (error) {
        if (tries < MAX_TRIES && !(error instanceof BadInput)) throw error;
        const dead = { worker, body: body.toString(), error: messageOf(error), at: new Date().toISOString() };
        await table(store, deadTasks).create(dead);
        log('ERROR', 'Task given up', { task: dead.body, error: dead.error });
        return json({ done: false });
      }
    },
  };
}

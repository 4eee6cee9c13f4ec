import * as z from 'zod';
import { type Alarm, alertIfTokenRefused, raiseAlert } from '../alert/alert.ts';
import { sha256 } from '../blobs/blobs.ts';
import { type Config, type Project, projectNamed } from '../config/config.ts';
import { BadInput, messageOf } from '../input/problem.ts';
import { clip } from '../input/words.ts';
import { code, md } from '../note/markdown.ts';
import { RETRY_HEADER, type Worker } from '../queue/queue.ts';
import { kind, table } from '../store/table.ts';
import { type Log, withFields } from './log.ts';
import { json, parseBody, type Route } from './wrapper.ts';

export const MAX_TRIES = 12;
/** An error may quote all of an answer that it couldn't read, and a record can't hold that. */
const MAX_ERROR = 4000;

/** Tasks that ran out of tries. */
export const deadTasks = kind(
  'dead-tasks',
  z.object({ worker: z.string(), body: z.string(), error: z.string(), at: z.string() }),
  {
    key: ({ worker, body }) => [worker, sha256(body)],
    position: ({ at, worker, body }) => [at, worker, sha256(body)],
  },
);

/** The roll that a task is part of: by its id until it is sealed, and by its hash after. */
function rollOf(task: object): string | undefined {
  const { roll, rollback, deploy, date } = z.record(z.string(), z.unknown()).parse(task);
  const name = roll ?? rollback ?? (deploy ? `deploy-${deploy}` : date && `night-${date}`);
  return name ? String(name) : undefined;
}

/** A route for queued work. A failure is answered with 500, so that the queue retries, until it is hopeless. */
export function taskRoute<T extends { about: string; project: string }>(
  parts: Alarm & { config: Config },
  worker: Worker,
  schema: z.ZodType<T>,
  work: (task: T, project: Project, log: Log) => Promise<void>,
): Route {
  return {
    method: 'POST',
    path: '/',
    async handle({ body, headers, log }) {
      const tries = Number(headers[RETRY_HEADER] ?? 0) + 1;
      let task: T | undefined;
      let project: Project | undefined;
      try {
        task = parseBody(schema, body);
        project = projectNamed(parts.config, task.project);
        if (!project) throw new BadInput(`The project ${task.project} is not in the config`);
        if (tries > MAX_TRIES) throw new Error('Every try ended without an answer');
        log = withFields(log, { project: project.id, roll: rollOf(task) });
        await work(task, project, log);
        return json({ done: true });
      } catch (error) {
        if (project) await alertIfTokenRefused(parts, project.id, error);
        if (tries < MAX_TRIES && !(error instanceof BadInput)) {
          log('ERROR', 'Task failed', { tries, error: messageOf(error) });
          return json({ error: 'Internal error' }, 500);
        }
        const cause = clip(messageOf(error), MAX_ERROR);
        const dead = { worker, body: body.toString(), error: cause, at: new Date().toISOString() };
        await table(parts.store, deadTasks).create(dead);
        log('ERROR', 'Task given up', { task: dead.body, error: dead.error });
        // An alert that can't be sent raises no other.
        if (project && task?.about !== 'alert')
          await raiseAlert(
            parts,
            project.id,
            `dead-${worker}-${task?.about}-${dead.at.slice(0, 13)}`,
            md`**A task has been given up.** ${code(worker)} could not do ${code(dead.body)}: ${code(dead.error)}`,
          );
        return json({ done: false });
      }
    },
  };
}

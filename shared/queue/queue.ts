import * as z from 'zod';
import { threadSchema } from '../forge/thread.ts';

const project = z.string();
const id = z.int().positive();

/** How many times the task has stepped aside for a lease, a slow deploy or its own deadline. */
const turn = z.int().min(0).default(0);

/** To a comment that starts no rollback and ends none. */
const answer = z.enum(['pause', 'unclear', 'off', 'under-way', 'no-deploy', 'not-pinned']);

/** What each function can be asked to do. A task carries ids only. */
export const taskSchemas = {
  examiner: z.discriminatedUnion('about', [
    z.object({ about: z.literal('deploy'), project, deploy: id, delivery: z.string().optional() }),
    z.object({ about: z.literal('edit'), project, issue: id, delivery: z.string() }),
    z.object({ about: z.literal('comment'), project, issue: id, note: id, read: z.string().optional() }),
    z.object({ about: z.literal('draft'), project, issue: id, roll: z.string(), turn }),
  ]),
  replay: z.discriminatedUnion('about', [
    z.object({ about: z.literal('deploy'), project, deploy: id, turn }),
    z.object({ about: z.literal('night'), project, date: z.iso.date(), turn }),
    z.object({ about: z.literal('issue'), project, issue: id, reason: z.string(), turn }),
    z.object({ about: z.literal('comment'), project, thread: threadSchema, note: id, turn }),
    z.object({ about: z.literal('move'), project, rollback: z.string(), turn }),
    z.object({ about: z.literal('moved'), project, rollback: z.string(), turn }),
    z.object({ about: z.literal('unpinned'), project, rollback: z.string(), turn }),
  ]),
  clerk: z.discriminatedUnion('about', [
    z.object({ about: z.literal('roll'), project, roll: z.string(), turn }),
    z.object({ about: z.literal('ending'), project, issue: id, ending: z.string(), turn }),
    z.object({ about: z.literal('traffic'), project, rollback: z.string(), events: id, turn }),
    z.object({ about: z.literal('reply'), project, thread: threadSchema, note: id, answer, turn }),
    z.object({ about: z.literal('alert'), project, id: z.string(), turn }),
    z.object({ about: z.literal('watch'), project, hour: z.string(), turn }),
  ]),
  coldstart: z.discriminatedUnion('about', [
    z.object({ about: z.literal('comment'), project, mergeRequest: id, note: id, turn }),
    z.object({ about: z.literal('branch'), project, branch: z.string().max(255), reason: z.string(), turn }),
    z.object({ about: z.literal('sweep'), project, reason: z.string(), turn }),
  ]),
  compass: z.discriminatedUnion('about', [
    z.object({ about: z.literal('comment'), project, thread: threadSchema, note: id, turn }),
    z.object({ about: z.literal(['push', 'conflict']), project, mergeRequest: id, reason: z.string(), turn }),
    z.object({
      about: z.literal('pipeline'),
      project,
      branch: z.string().max(255),
      mergeRequest: id.optional(),
      reason: z.string(),
      turn,
    }),
    z.object({ about: z.literal('assignment'), project, issue: id, reason: z.string(), turn }),
    z.object({ about: z.literal('sweep'), project, reason: z.string(), turn }),
  ]),
  fixer: z.object({ about: z.literal('failure'), project, issue: id, roll: z.string(), turn }),
  guard: z.object({
    about: z.literal('branch'),
    project,
    branch: z.string().max(255),
    reason: z.string(),
    turn,
  }),
};

export type Worker = keyof typeof taskSchemas;
export type Task<W extends Worker> = z.infer<(typeof taskSchemas)[W]>;

/** A task, and whose it is. */
export type Errand = { [W in Worker]: { to: W; task: Task<W> } }[Worker];

export type TaskAbout<W extends Worker, About> = Extract<Task<W>, { about: About }>;

/** Delivers at least once. A task equal to one of the last hour or more is dropped. */
export interface Queue {
  enqueue<W extends Worker>(to: W, task: Task<W>, delaySeconds?: number): Promise<void>;
}

/** Counts earlier deliveries. Cloud Tasks sends it, and so does the queue on one machine. */
export const RETRY_HEADER = 'x-cloudtasks-taskretrycount';

/** A task is its own name, so the same request twice is one task. */
export function taskBody<W extends Worker>(to: W, task: Task<W>): string {
  return JSON.stringify(taskSchemas[to].parse(task));
}

/** At the longest pause, about a day. */
const MAX_TURNS = 3000;

/** Puts a task back for later, soon at first and then every half minute. */
export function comeBackLater<W extends Worker>(
  queue: Queue,
  to: W,
  task: Task<W> & { turn: number },
): Promise<void> {
  if (task.turn >= MAX_TURNS) throw new Error(`The task has waited for ${MAX_TURNS} turns`);
  return queue.enqueue(to, { ...task, turn: task.turn + 1 }, Math.min(1 + task.turn, 30));
}

import type { Project } from '../../../shared/config/config.ts';
import type { ForgeProject, Person } from '../../../shared/forge/forge.ts';
import type { Thread } from '../../../shared/forge/thread.ts';
import type { Log } from '../../../shared/function/log.ts';
import { BadInput } from '../../../shared/input/problem.ts';
import { code, type Markdown, md } from '../../../shared/note/markdown.ts';
import { ensureNote } from '../../../shared/note/marked.ts';
import type { Queue } from '../../../shared/queue/queue.ts';
import type { Renew } from '../../../shared/store/lease.ts';
import type { Store } from '../../../shared/store/store.ts';
import { table } from '../../../shared/store/table.ts';
import { treeOfArchive } from '../code/archive.ts';
import { citing } from '../notes/words.ts';
import { answers, requests } from './records.ts';

const HOURLY_EACH = 10;
const HOURLY_IN_ALL = 60;

/** What Compass has at hand for one task. It holds the project's lease throughout. */
export interface Desk {
  project: Project;
  forge: ForgeProject;
  store: Store;
  queue: Queue;
  log: Log;
  renew: Renew;
}

export type Mode = 'discover' | 'explore' | 'impact' | 'resolve' | 'triage' | 'help';

export interface Answer {
  text: Markdown;
  /** It shows what not every reader of the thread may see. */
  membersOnly?: boolean;
}

export const treeAt = async ({ forge }: Desk, commit: string) =>
  treeOfArchive(await forge.history.archive(commit));
export const citeAt = async ({ forge }: Desk, commit: string) =>
  citing(await forge.history.permalinks(commit));

const keyOf = ({ project }: Desk, { on, number }: Thread, mode: Mode) =>
  [project.id, `${mode} ${on} ${number}`] as const;

export async function lastAnsweredFrom(desk: Desk, thread: Thread, mode: Mode): Promise<string | undefined> {
  return (await table(desk.store, answers).get(...keyOf(desk, thread, mode)))?.from;
}

/** Writes the mode's one note on a thread. Work that gives no answer leaves the thread as it is. */
export async function answer(
  desk: Desk,
  thread: Thread,
  mode: Mode,
  from: string,
  work: () => Promise<Answer | undefined>,
): Promise<void> {
  const result = await work().catch((error): Answer => {
    if (!(error instanceof BadInput)) throw error;
    return { text: md`**I couldn't work out ${code(mode)} here.** ${code(error.message)}` };
  });
  if (!result) return;
  const { text, membersOnly = false } = result;
  await desk.renew();
  // A note can't be made internal afterwards, so an internal one goes by a marker of its own.
  await ensureNote(desk.forge, thread, {
    about: `compass-${mode}${membersOnly ? '-internal' : ''}`,
    text,
    membersOnly,
  });
  const [project, about] = keyOf(desk, thread, mode);
  desk.log('INFO', 'Answered', { about });
  await table(desk.store, answers).update([project, about], () => ({ project, about, from }));
}

/** Counts a request against the hour's limits, unless it is a Developer's. One that is retried counts once. */
export async function isWithinLimits(
  { project, forge, store, log }: Desk,
  { id: by, username }: Person,
  id: string,
): Promise<boolean> {
  if ((await forge.roleOf({ id: by, username })) === 'developer') return true;
  const hour = new Date().toISOString().slice(0, 13);
  const counted = await table(store, requests).update([project.id], (last) => {
    const made = last?.hour === hour ? last.made.filter((one) => one.id !== id) : [];
    const isOver = made.length >= HOURLY_IN_ALL || made.filter((one) => one.by === by).length >= HOURLY_EACH;
    return isOver ? undefined : { project: project.id, hour, made: [...made, { by, id }] };
  });
  if (!counted) log('WARNING', "Request ignored: it is over this hour's limit", { user: by });
  return counted !== undefined;
}

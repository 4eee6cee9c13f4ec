import pLimit from 'p-limit';
import { keepDocument, readDocument } from '../../shared/blobs/documents.ts';
import type { Entry, Job, Roll } from '../../shared/roll/roll.ts';
import { table } from '../../shared/store/table.ts';
import { concurrencyOf } from './attempts.ts';
import { seal } from './chain.ts';
import { commitWatch } from './commit.ts';
import type { Darkroom } from './darkroom.ts';
import { recordHistory } from './history.ts';
import { planJudge } from './judge.ts';
import { recordStandings } from './light-table.ts';
import { type LineUp, lineUpSchema, noteProgress, type Progress, progress, results } from './progress.ts';

export async function beginRoll(
  { project, store, blobs }: Darkroom,
  id: string,
  commit: string | null,
  lineUp: LineUp,
  purpose?: Progress['purpose'],
): Promise<Progress> {
  const begun = {
    project: project.id,
    id,
    commit,
    purpose,
    startedAt: new Date().toISOString(),
    lineUp: await keepDocument(blobs, lineUp),
  };
  if (!(await table(store, progress).create(begun))) throw new Error(`The roll ${id} has begun already`);
  return begun;
}

export interface Pace {
  /** A plan that starts to hold runs a second time. */
  twice?: boolean;
  /** For how much of the walking routine plans may still be started. Time spent down or in the queue is not counted. */
  budgetMs?: number;
  /** Asked before each plan. */
  mayGoOn?(): Promise<boolean>;
  onEntry?(entry: Entry): Promise<void>;
}

/** Walks what is left of a roll, then seals it. Returns nothing if it was told to stop first. */
export async function finishRoll(darkroom: Darkroom, begun: Progress, pace: Pace): Promise<Roll | undefined> {
  const { project, store, blobs, log } = darkroom;
  const { urgent, routine } = await readDocument(blobs, begun.lineUp, lineUpSchema);
  const saved = table(store, results);
  const done = new Map((await saved.all(project.id, begun.id)).map(({ entry }) => [entry.subject, entry]));
  const watch = commitWatch(darkroom, begun.commit);
  const judge = planJudge(darkroom, watch, pace.twice ?? false);
  const satAt = Date.now();
  const spentMs = () => (begun.spentMs ?? 0) + Date.now() - satAt;
  const errors: unknown[] = [];
  let paused = false;

  async function walk(job: Job, index: number): Promise<void> {
    const overBudget = index >= urgent.length && spentMs() >= (pace.budgetMs ?? Number.POSITIVE_INFINITY);
    if (done.has(job.subject) || overBudget || paused || errors.length > 0) return;
    if (pace.mayGoOn && !(await pace.mayGoOn())) {
      paused = true;
      return;
    }
    const entry = await judge(job);
    await saved.create({ project: project.id, roll: begun.id, entry });
    done.set(job.subject, entry);
    log('INFO', 'Plan walked', { roll: begun.id, source: job.source, verdict: entry.verdict });
    await pace.onEntry?.(entry);
  }

  const jobs = [...urgent, ...routine];
  // Once sealing has been tried, the entries are final.
  if (begun.sequence === undefined) {
    await watch.read();
    // Plans under way are left to end, so that none outlives the lease.
    await pLimit(2 * concurrencyOf(project)).map(jobs, (job, index) =>
      walk(job, index).catch((error) => errors.push(error)),
    );
    if (errors.length > 0) throw errors[0];
    if (paused) {
      await noteProgress(store, begun, { spentMs: spentMs() });
      return undefined;
    }
  }
  const roll = await seal(
    darkroom,
    begun,
    jobs.flatMap(({ subject }) => done.get(subject) ?? []),
  );
  await recordStandings(darkroom, roll);
  await recordHistory(darkroom, roll);
  return roll;
}

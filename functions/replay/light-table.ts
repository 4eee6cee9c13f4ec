import pLimit from 'p-limit';
import { type SavedPlan, savedPlans } from '../../shared/issue/records.ts';
import { type Standing, standings } from '../../shared/roll/records.ts';
import { type Job, jobSchema, type Roll, sameQuestion } from '../../shared/roll/roll.ts';
import type { Store } from '../../shared/store/store.ts';
import { table } from '../../shared/store/table.ts';
import type { Darkroom } from './darkroom.ts';
import type { LineUp } from './progress.ts';

const WRITES_AT_ONCE = 8;

/** Takes a sealed roll's verdicts as the newest, and puts what held on the light table. */
export async function recordStandings(
  { store }: Darkroom,
  { project, sequence, sealedAt, commit, entries }: Roll,
): Promise<void> {
  const verdicts = entries.filter(({ verdict }) => verdict !== 'not_checked');
  await pLimit(WRITES_AT_ONCE).map(verdicts, (entry) =>
    table(store, standings).update([project, entry.subject], (old) => {
      if (old && old.sequence >= sequence) return undefined;
      const joins = entry.verdict === 'held' && !entry.once;
      const proven = joins ? { ...jobSchema.parse(entry), result: entry.result, commit } : old?.proven;
      return { project, subject: entry.subject, sequence, at: sealedAt, last: entry, proven };
    }),
  );
}

/** Sorts a project's issues by why they would be walked. */
export function sortPlans(saved: SavedPlan[], known: Standing[]) {
  const standingOf = new Map(known.map((standing) => [standing.subject, standing]));
  const sorted = { pending: [] as SavedPlan[], failed: [] as SavedPlan[], proven: [] as SavedPlan[] };
  for (const plan of saved.filter(({ ending }) => !ending)) {
    const standing = standingOf.get(plan.subject);
    if (!standing || !sameQuestion(standing.last, plan)) sorted.pending.push(plan);
    else if (standing.last.verdict === 'failed') sorted.failed.push(plan);
    else if (standing.proven?.plan === plan.plan) sorted.proven.push(plan);
  }
  const age = ({ subject }: SavedPlan) => standingOf.get(subject)?.sequence ?? 0;
  sorted.proven.sort((a, b) => age(a) - age(b));
  return sorted;
}

export function lineUpOf(urgent: Job[], routine: Job[] = []): LineUp {
  const bare = (jobs: Job[]) => jobs.map((job) => jobSchema.parse(job));
  return { urgent: bare(urgent), routine: bare(routine) };
}

/** Every plan that has held, exactly as it was when it did. */
export async function lightTable(store: Store, project: string): Promise<Job[]> {
  const issues = new Map((await table(store, savedPlans).all(project)).map((plan) => [plan.subject, plan]));
  return (await table(store, standings).all(project)).flatMap(({ subject, proven }) => {
    const issue = issues.get(subject);
    return proven && (!issue || (!issue.ending && issue.plan === proven.plan)) ? [proven] : [];
  });
}

/** Takes a file's plan off the light table, and says whether it was there. */
export async function retire(store: Store, project: string, subject: string): Promise<boolean> {
  const changed = await table(store, standings).update(
    [project, subject],
    (old) => old?.proven && { ...old, proven: undefined },
  );
  return changed !== undefined;
}

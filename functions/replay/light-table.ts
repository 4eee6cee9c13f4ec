import pLimit from 'p-limit';
import { savedPlans } from '../../shared/issue/records.ts';
import { withVerdict } from '../../shared/roll/history.ts';
import { type Standing, standings } from '../../shared/roll/records.ts';
import { type Entry, type Job, jobSchema, type Roll, sameQuestion } from '../../shared/roll/roll.ts';
import type { Store } from '../../shared/store/store.ts';
import { table } from '../../shared/store/table.ts';
import type { Darkroom } from './darkroom.ts';
import type { LineUp } from './progress.ts';

const WRITES_AT_ONCE = 8;

/** Takes a sealed roll's verdicts as the newest, and puts what held on the light table. */
export async function recordStandings({ store }: Darkroom, roll: Roll): Promise<void> {
  const verdicts =
    roll.purpose === 'trial' ? [] : roll.entries.filter(({ verdict }) => verdict !== 'not_checked');
  await pLimit(WRITES_AT_ONCE).map(verdicts, (entry) =>
    table(store, standings).update([roll.project, entry.subject], (old) => standingAfter(old, roll, entry)),
  );
}

function standingAfter(old: Standing | undefined, roll: Roll, entry: Entry): Standing | undefined {
  const { project, sequence, sealedAt: at, commit, purpose } = roll;
  if (old && old.sequence >= sequence) return undefined;
  const stood = old?.last.verdict === 'held' && !old.undone && sameQuestion(old.last, entry);
  // Holding on the revision that we went back to says nothing of the fix, so it stays pending.
  if (purpose === 'pinned' && entry.verdict === 'held' && !stood) return undefined;

  const joins = entry.verdict === 'held' && !entry.once;
  const proven = joins
    ? { ...jobSchema.parse(entry), result: entry.result, commit, roll: roll.hash, at }
    : old?.proven;
  const heldPlan = entry.verdict === 'held' ? entry.plan : old?.heldPlan;
  const recovers = entry.verdict === 'held' && old?.last.verdict === 'failed' && !old.last.flaky;
  const mended = recovers && commit ? { commit, at: Date.parse(at) } : old?.mended;
  const broken = entry.verdict === 'failed' && proven?.plan === entry.plan;
  const known = old?.last.verdict === 'failed' && (entry.flaky || !old.last.flaky);
  const regressedIn = broken ? (known ? old.regressedIn : sequence) : undefined;
  return {
    project,
    subject: entry.subject,
    sequence,
    at,
    last: entry,
    proven,
    regressedIn,
    heldPlan,
    mended,
    recent: withVerdict(old?.recent, entry),
  };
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

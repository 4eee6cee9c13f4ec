import { savedPlans } from '../../shared/issue/records.ts';
import { sortPlans } from '../../shared/roll/light-table.ts';
import { standings } from '../../shared/roll/records.ts';
import type { Store } from '../../shared/store/store.ts';
import { table } from '../../shared/store/table.ts';
import type { Pin } from '../../shared/traffic/records.ts';
import { lineUpOf } from './light-table.ts';
import type { LineUp } from './progress.ts';
import type { Service } from './service.ts';

interface Scope {
  commit: string;
  /** Just this issue, if it is pending. */
  issue?: number;
  /** Failed plans and the light table too. */
  replays: boolean;
  pin?: Pin;
}

/** An edit or a comment is about one issue, and costs the same however many the project has. */
async function recordsOf(store: Store, project: string, issue: number | undefined) {
  const [plans, verdicts] = [table(store, savedPlans), table(store, standings)];
  if (issue === undefined) return { saved: await plans.all(project), known: await verdicts.all(project) };
  const plan = await plans.get(project, issue);
  const standing = plan && (await verdicts.get(project, plan.subject));
  return { saved: plan ? [plan] : [], known: standing ? [standing] : [] };
}

/** What a roll of the service is to walk. */
export async function lineUpFor(
  { project, store, forge }: Service,
  { commit, issue, replays, pin }: Scope,
): Promise<LineUp> {
  const { saved, known } = await recordsOf(store, project.id, issue);
  const undone = new Set(pin?.undone);
  const sorted = sortPlans(
    saved.filter((plan) => !undone.has(plan.issue)),
    known,
  );
  // Going back to an older commit takes a feature away without its having failed.
  const gone = new Set<string | undefined>();
  for (const shipped of new Set(sorted.pending.map((plan) => plan.shipped?.commit)))
    if (shipped && !(await forge.contains(commit, shipped))) gone.add(shipped);
  const pending = sorted.pending.filter(({ shipped }) => !gone.has(shipped?.commit));
  // While traffic is pinned nothing closes, so there is nothing to learn from what has failed.
  return replays ? lineUpOf([...pending, ...(pin ? [] : sorted.failed)], sorted.proven) : lineUpOf(pending);
}

/** Has the examiner write the steps that are missing, now that it can see what shipped. Says whether any are still to come. */
export async function askForDrafts(
  { project, store, queue }: Service,
  roll: string,
  { urgent }: LineUp,
): Promise<boolean> {
  let waiting = false;
  for (const { issue, unready } of urgent) {
    const saved = unready && issue && (await table(store, savedPlans).get(project.id, issue));
    if (!saved || (saved.draftedFor === roll && saved.unready)) continue;
    await queue.enqueue('examiner', { about: 'draft', project: project.id, issue, roll, turn: 0 });
    waiting = true;
  }
  return waiting;
}

import { savedPlans } from '../../shared/issue/records.ts';
import { sortPlans } from '../../shared/roll/light-table.ts';
import { standings } from '../../shared/roll/records.ts';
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

/** What a roll of the service is to walk. */
export async function lineUpFor(
  { project, store, forge }: Service,
  { commit, issue, replays, pin }: Scope,
): Promise<LineUp> {
  const sorted = sortPlans(
    (await table(store, savedPlans).all(project.id)).filter((plan) => !pin?.undone.includes(plan.issue)),
    await table(store, standings).all(project.id),
  );
  const pending = [];
  for (const plan of sorted.pending.filter((one) => one.issue === (issue ?? one.issue))) {
    // Going back to an older commit takes a feature away without its having failed.
    if (!plan.shipped || (await forge.contains(commit, plan.shipped.commit))) pending.push(plan);
  }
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

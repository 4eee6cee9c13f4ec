import { savedPlans } from '../../shared/issue/records.ts';
import { table } from '../../shared/store/table.ts';
import type { Desk } from './desk.ts';
import { examine } from './examine.ts';

/** Examines a shipped issue anew. Its next roll finds out whether the plan has changed. */
export async function examineEdit(
  desk: Desk,
  { issue: number, delivery }: { issue: number; delivery: string },
): Promise<void> {
  const { project, forge, store, queue } = desk;
  const plans = table(store, savedPlans);
  const issue = (await plans.get(project.id, number)) && (await forge.issue(number));
  if (!issue) return;
  const { fields } = await examine(desk, issue);
  await plans.update([project.id, number], (saved) => saved && { ...saved, ...fields(saved.approved) });
  await queue.enqueue('replay', {
    about: 'issue',
    project: project.id,
    issue: number,
    reason: `edit-${delivery.slice(0, 12)}`,
    turn: 0,
  });
}

import { savedPlans } from '../../shared/issue/records.ts';
import { metered } from '../../shared/model/spending.ts';
import type { TaskAbout } from '../../shared/queue/queue.ts';
import { table } from '../../shared/store/table.ts';
import type { Desk } from './desk.ts';
import type { Writer } from './draft/drafts.ts';
import { examine } from './examine.ts';

/** Examines a shipped issue anew. Its next roll finds out whether the plan has changed. */
export async function examineEdit(
  desk: Desk,
  { issue, delivery }: TaskAbout<'examiner', 'edit'>,
): Promise<void> {
  if (!(await examineAgain(desk, issue))) return;
  const reason = `edit-${delivery.slice(0, 12)}`;
  await desk.queue.enqueue('replay', { about: 'issue', project: desk.project.id, issue, reason, turn: 0 });
}

/** Has the model write an issue's missing steps. Replay asks for this once production runs what shipped, and waits. */
export async function draftFor(desk: Desk, { issue, roll }: TaskAbout<'examiner', 'draft'>): Promise<void> {
  const { project, store, runner, adviser, log } = desk;
  const writer = adviser && runner && { runner, model: metered(adviser, store, project.id, roll) };
  await examineAgain(desk, issue, writer);
  const saved = await table(store, savedPlans).update(
    [project.id, issue],
    (old) => old && { ...old, draftedFor: roll },
  );
  log(saved?.unready ? 'WARNING' : 'INFO', 'Prose examined', { issue, reason: saved?.unready });
}

async function examineAgain(desk: Desk, number: number, writer?: Writer): Promise<boolean> {
  const { project, forge, store } = desk;
  const plans = table(store, savedPlans);
  const before = await plans.get(project.id, number);
  const issue = before && (await forge.issue(number));
  if (!before || !issue) return false;
  const fields = await examine(desk, issue, { shipment: before.shipment, approved: before.approved, writer });
  await plans.update([project.id, number], (saved) => {
    // A model takes minutes, in which a newer reading may have been saved.
    if (saved?.shipment !== before.shipment || saved.words !== before.words)
      throw new Error(`#${number} changed while it was examined`);
    return { ...saved, ...fields };
  });
  return true;
}

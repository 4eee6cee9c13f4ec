import type { ColdStart } from '../../shared/coldstart/records.ts';
import { verdictWords } from '../../shared/coldstart/trial.ts';
import { mergeRequestThread } from '../../shared/forge/thread.ts';
import { ensureNote } from '../../shared/note/marked.ts';
import { coldStartPath } from '../../shared/sheet/paths.ts';
import { branchOf, type Desk, save } from './desk.ts';
import { attemptNote, planNote, standingNote } from './notes.ts';

function titleOf({ stage, trial: { ending } }: ColdStart): string {
  if (stage !== 'ended' || !ending) return 'Draft: Cold Start: Verify the setup';
  return `${ending.verdict === 'needs_person' ? 'Draft: ' : ''}Cold Start: ${verdictWords[ending.verdict]}`;
}

/** Brings the merge requests up to date with a run, and opens its own if need be. */
export async function tell(desk: Desk, told: ColdStart): Promise<ColdStart> {
  const { forge, boardUrl } = desk;
  const [branch, title, { setup, attempts }] = [branchOf(told), titleOf(told), told.trial];
  const existing = await forge.code.mergeRequestFrom(branch);
  await desk.renew();
  const request = {
    branch,
    target: told.target,
    title,
    description: planNote(setup, told.unread),
    labels: ['cold-start'],
  };
  const mergeRequest =
    existing?.number ?? (told.head ? await forge.code.openMergeRequest(request) : undefined);
  const run = { ...told, mergeRequest };

  const last = attempts.at(-1);
  if (mergeRequest && last?.diagnosis) {
    const note = {
      about: `coldstart-attempt-${attempts.length}`,
      text: attemptNote(last, attempts.length),
      membersOnly: true,
    };
    await ensureNote(forge, mergeRequestThread(mergeRequest), note);
  }
  const text = standingNote(
    run,
    boardUrl && boardUrl.replace(/\/$/, '') + coldStartPath(run.project, run.id),
  );
  for (const number of [mergeRequest, run.asked])
    if (number)
      await ensureNote(forge, mergeRequestThread(number), {
        about: `coldstart-${run.id}`,
        text,
        membersOnly: false,
      });
  if (existing?.state === 'open') await forge.code.retitle(existing.number, title);
  return save(desk, run, { told: true });
}

import type { Thread } from '../../../shared/forge/thread.ts';
import { commandTo } from '../../../shared/issue/commands.ts';
import { code, md } from '../../../shared/note/markdown.ts';
import { type Answer, answer, type Desk, isWithinLimits, type Mode } from './desk.ts';
import { discover } from './discovery.ts';
import { helpNote } from './help.ts';
import { conflictAnswer, impactAnswer } from './merge-request.ts';
import { triageAnswer } from './pipeline.ts';
import { tourAnswer } from './tour.ts';

const onMergeRequests = { impact: impactAnswer, resolve: conflictAnswer, triage: triageAnswer };
const modes: Mode[] = ['discover', 'explore', 'impact', 'resolve', 'triage', 'help'];

export async function obey(desk: Desk, thread: Thread, note: number): Promise<void> {
  const command = await commandTo(desk, thread, note);
  const mode = modes.find((one) => one === command?.name);
  if (!command || !mode) return;
  const from = `note-${note}`;
  if (await isWithinLimits(desk, command.author, from))
    await answer(desk, thread, mode, from, () => work(desk, thread, mode, from, command.rest));
}

async function work(
  desk: Desk,
  { on, number }: Thread,
  mode: Mode,
  occasion: string,
  rest: string,
): Promise<Answer | undefined> {
  const { forge, project } = desk;
  if (mode === 'help') return { text: helpNote((await forge.self()).username, project) };
  if (mode === 'discover') return discover(desk, occasion, rest.slice(0, 200));
  if (on === 'issue') {
    if (mode !== 'explore')
      return { text: md`**Ask me on a merge request.** ${code(mode)} has nothing to go on in an issue.` };
    const issue = await forge.issue(number);
    return issue && tourAnswer(desk, issue, rest);
  }
  const contribution = await forge.review.contribution(number);
  return (
    contribution &&
    (mode === 'explore' ? tourAnswer(desk, contribution, rest) : onMergeRequests[mode](desk, contribution))
  );
}

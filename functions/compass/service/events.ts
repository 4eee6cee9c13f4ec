import { wakesCompass } from '../../../shared/config/config.ts';
import { installedAt } from '../../../shared/config/installation.ts';
import type { Contribution } from '../../../shared/forge/review.ts';
import { issueThread, mergeRequestThread } from '../../../shared/forge/thread.ts';
import { BadInput } from '../../../shared/input/problem.ts';
import type { TaskAbout } from '../../../shared/queue/queue.ts';
import { table } from '../../../shared/store/table.ts';
import { answer, type Desk, isWithinLimits, lastAnsweredFrom } from './desk.ts';
import { discover, LABEL } from './discovery.ts';
import { conflictAnswer, impactAnswer } from './merge-request.ts';
import { triageAnswer } from './pipeline.ts';
import { answers } from './records.ts';
import { tourAnswer } from './tour.ts';

const DAY_MS = 24 * 60 * 60_000;
const MAX_SWEPT = 20;

/** Open, and not the bot's own. */
async function isWanted({ forge }: Desk, contribution: Contribution | undefined): Promise<boolean> {
  return contribution?.isOpen === true && contribution.author.id !== (await forge.self()).id;
}

export async function afterPush(desk: Desk, number: number, about: 'push' | 'conflict'): Promise<void> {
  const [thread, contribution] = [mergeRequestThread(number), await desk.forge.review.contribution(number)];
  if (!contribution || !(await isWanted(desk, contribution))) return;
  const from = `${contribution.head} ${contribution.target}`;
  const mayAsk = () => isWithinLimits(desk, contribution.author, from);

  if (about === 'push' && wakesCompass(desk.project, 'merge_request'))
    if ((await lastAnsweredFrom(desk, thread, 'impact')) !== from && (await mayAsk()))
      await answer(desk, thread, 'impact', from, () => impactAnswer(desk, contribution));

  if (!wakesCompass(desk.project, 'conflict')) return;
  const last = await lastAnsweredFrom(desk, thread, 'resolve');
  // A note is brought up to date at each push. With none, only a conflict is worth one.
  const isNews =
    about === 'push'
      ? last !== undefined || contribution.mayConflict
      : contribution.mayConflict && last !== from;
  if (!isNews || !(await mayAsk())) return;
  const found = await conflictAnswer(desk, contribution).catch((error) =>
    error instanceof BadInput ? undefined : Promise.reject(error),
  );
  if (found && (last !== undefined || !found.isClean))
    await answer(desk, thread, 'resolve', found.isClean ? 'clean' : from, async () => found);
}

export async function afterPipeline(
  desk: Desk,
  { branch, mergeRequest }: TaskAbout<'compass', 'pipeline'>,
): Promise<void> {
  const { review } = desk.forge;
  const fromBranch = async () =>
    (await review.openContributions({ source: branch })).flatMap(({ number, isFork }) =>
      isFork ? [] : [number],
    );
  for (const number of mergeRequest ? [mergeRequest] : await fromBranch()) {
    const [thread, contribution] = [mergeRequestThread(number), await review.contribution(number)];
    if (!contribution?.pipeline || !(await isWanted(desk, contribution))) continue;
    const { id, status } = contribution.pipeline;
    const [from, last] = [`${id} ${status}`, await lastAnsweredFrom(desk, thread, 'triage')];
    const isNews = status === 'failed' || (status === 'passed' && last !== undefined && last !== from);
    if (isNews && (await isWithinLimits(desk, contribution.author, from)))
      await answer(desk, thread, 'triage', from, () => triageAnswer(desk, contribution));
  }
}

export async function afterAssignment(desk: Desk, number: number): Promise<void> {
  const [thread, issue] = [issueThread(number), await desk.forge.issue(number)];
  if (!issue?.open || !issue.labels.includes(LABEL) || (await lastAnsweredFrom(desk, thread, 'explore')))
    return;
  await answer(desk, thread, 'explore', 'assignment', () => tourAnswer(desk, issue));
}

/** No webhook tells of a conflict that a push to the target has made, or of a new week. */
export async function sweep(desk: Desk, reason: string): Promise<void> {
  const { project, forge, store, queue } = desk;
  if (wakesCompass(project, 'conflict')) {
    const open = await forge.review.openContributions({ updatedSince: await installedAt(store, project.id) });
    for (const { number } of open.filter(({ mayConflict }) => mayConflict).slice(0, MAX_SWEPT))
      await queue.enqueue('compass', {
        about: 'conflict',
        project: project.id,
        mergeRequest: number,
        reason,
        turn: 0,
      });
  }
  // Weeks start on Monday, and time on a Thursday.
  const week = `week-${Math.floor((Date.now() / DAY_MS + 3) / 7)}`;
  if (
    !wakesCompass(project, 'weekly') ||
    (await table(store, answers).get(project.id, 'weekly'))?.from === week
  )
    return;
  await discover(desk, week, '').catch((error) =>
    error instanceof BadInput ? desk.log('WARNING', error.message) : Promise.reject(error),
  );
  await table(store, answers).update([project.id, 'weekly'], () => ({
    project: project.id,
    about: 'weekly',
    from: week,
  }));
}

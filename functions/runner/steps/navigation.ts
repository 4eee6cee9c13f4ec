import type { Page, Response } from 'playwright-core';
import { messageOf } from '../../../shared/input/problem.ts';
import type { StepOf } from '../../../shared/plan/step.ts';
import { mayOpen } from '../browser/reach.ts';
import type { Scene } from '../scene.ts';
import { leftTheSite } from '../site-fetch.ts';
import { mismatch, Stop } from '../stop.ts';
import { tabOnCourse } from '../waiting.ts';
import { letPageAnswer } from './controls.ts';

/** The deadline is the visit's. */
const COMMIT = { waitUntil: 'commit', timeout: 0 } as const;

/** Goes somewhere, and returns the status that the page came with. A move within a page has none. */
async function navigate(
  scene: Scene,
  go: (page: Page) => Promise<Response | null>,
): Promise<number | undefined> {
  const { visit } = scene;
  const { latest } = visit.traffic;
  const previous = latest.page;
  visit.inputGiven();
  try {
    await visit.patiently(go(tabOnCourse(visit).page));
  } catch (error) {
    const message = messageOf(error);
    if (error instanceof Stop) throw error;
    if (message.includes('Download is starting'))
      throw new Stop(
        'needs_person',
        'That address is a file, not a page. Use a download step, or request it',
      );
    if (message.includes('ERR_TOO_MANY_REDIRECTS')) throw mismatch('a page', 'redirects without end');
    // The browser shows an error of its own for an error status with no body.
    if (message.includes('ERR_HTTP_RESPONSE_CODE_FAILURE')) latest.lost = undefined;
    tabOnCourse(visit);
    const cause = /net::(\w+) at (\S+)/.exec(message);
    const answered = latest.page !== previous || message.includes('interrupted by another navigation');
    if (!answered)
      throw new Stop('not_checked', cause ? `${cause[2]} could not be loaded: ${cause[1]}` : message);
  }
  await letPageAnswer(scene);
  return latest.page === previous ? undefined : latest.page?.status();
}

function judge(status: number | undefined, wanted: number | undefined, what: string): void {
  if (wanted === undefined ? (status ?? 200) >= 400 : (status ?? 200) !== wanted)
    throw mismatch(`${what} to ${wanted ? `answer ${wanted}` : 'open'}`, `status ${status ?? 200}`);
}

export async function open(scene: Scene, path: string): Promise<number | undefined> {
  const url = URL.parse(path, scene.stage.site.url)?.href ?? path;
  // A remembered value may hold any address.
  if (!/^https?:/.test(url) || !mayOpen(url, scene.visit.guest.origins)) throw leftTheSite(url);
  return navigate(scene, (page) => page.goto(url, COMMIT));
}

export async function goto(
  scene: Scene,
  { path, status: wanted }: Pick<StepOf<'goto'>, 'path' | 'status'>,
): Promise<void> {
  const status = await open(scene, path);
  let first = scene.visit.traffic.latest.page?.request();
  for (let earlier = first; earlier; earlier = earlier.redirectedFrom() ?? undefined) first = earlier;
  // The browser follows a redirect at once, so one that is asked for is looked up afterwards.
  const redirected = wanted !== undefined && wanted >= 300 && wanted < 400;
  judge(redirected ? (await first?.response())?.status() : status, wanted, path);
}

export async function reload(scene: Scene): Promise<void> {
  const before = scene.visit.traffic.latest.page?.status() ?? 200;
  const status = await navigate(scene, (page) => page.reload(COMMIT));
  if (status !== before) judge(status, undefined, 'the page');
}

export async function back(scene: Scene): Promise<void> {
  const { visit } = scene;
  const { page, send } = tabOnCourse(visit);
  const { currentIndex, entries } = await send('Page.getNavigationHistory');
  if (entries[currentIndex - 1]?.url.startsWith('http'))
    return void (await navigate(scene, () => page.goBack(COMMIT)));
  // In a tab that a link opened, the way back is to close it.
  if (visit.context.pages().length < 2) throw mismatch('a page to go back to', 'none');
  await visit.patiently(page.close());
  await letPageAnswer(scene);
}

import { clip } from '../../shared/input/words.ts';
import { writtenPassword } from '../../shared/plan/review-steps.ts';
import type { Step } from '../../shared/plan/step.ts';
import { isControl } from '../../shared/plan/target.ts';
import { sentenceOf } from '../../shared/plan/write-sentence.ts';
import type { Attempt, RequestOf } from '../../shared/runner/runner.ts';
import { seemsSignedOut, siteWideExcuse } from './excuses.ts';
import { camera } from './frames/camera.ts';
import { maskedBoxes } from './frames/masks.ts';
import { outlineOfPage } from './outline.ts';
import type { Stage } from './scene.ts';
import { asStop } from './stage.ts';
import { openFirstPage, perform, sceneFor } from './steps/perform.ts';
import { Missing, type Stop } from './stop.ts';
import { tabOnCourse } from './waiting.ts';

const MAX_LINE = 300;
const MAX_REASON = 1000;

/** One attempt at a check: its steps until one stops it, then all of its cleanup. An outline comes in place of frames. */
export async function walk(
  stage: Stage,
  { steps, cleanup = [] }: RequestOf<'walk'>['check'],
  wantsOutline = false,
): Promise<Attempt> {
  const { visit, values, site } = stage;
  const { frames, shoot } = camera(stage);
  for (const password of [...steps, ...cleanup].map(writtenPassword))
    if (password) values.keepSecret(password);

  async function take(step: Step) {
    const scene = sceneFor(stage, step);
    let stop: Stop | undefined;
    try {
      await openFirstPage(scene, step);
      // What `mask` covers must be known before a failure quotes the page.
      if (site.mask.length > 0)
        await visit
          .tab()
          .top()
          .then((top) => maskedBoxes(stage, top))
          .catch(() => {});
      await perform(scene, step);
      tabOnCourse(visit);
    } catch (error) {
      stop = asStop(error);
    }
    const shot = wantsOutline ? { frame: null } : await shoot(scene);
    const dialogs = visit.takeDialogs();
    return { stop, step, ...shot, ...(dialogs.length > 0 && { dialogs }) };
  }

  const taken: Awaited<ReturnType<typeof take>>[] = [];
  for (const step of steps) if (taken.push(await take(step)) && taken.at(-1)?.stop) break;
  const stopped = taken.at(-1)?.stop ?? visit.state.lost;
  const stop = (stopped?.verdict === 'failed' && (await siteWideExcuse(stage))) || stopped;
  const { account } = stage;
  const expired =
    account && stop && (account.expired || (stop.verdict !== 'not_checked' && (await seemsSignedOut(stage))));
  const address = visit.context.pages().at(-1)?.url();
  const [consoleErrors, failedRequests] = [
    [...visit.traffic.consoleErrors],
    [...visit.traffic.failedRequests],
  ];

  const outline = wantsOutline ? await outlineOfPage(stage).catch(() => undefined) : undefined;

  const cleaned: typeof taken = [];
  for (const step of cleanup) {
    await visit.startOver().catch(() => {});
    cleaned.push(await take(step));
  }

  // Last, when every password that the steps typed is known.
  const line = (text: string, length = MAX_LINE) => clip(values.redact(text), length);
  const told = ({ stop, step, dialogs, ...shot }: (typeof taken)[number]) => ({
    sentence: values.redactSecrets(sentenceOf(step)),
    ok: !stop,
    ...shot,
    dialogs: dialogs?.map((dialog) => line(dialog)),
  });
  const clues = stop?.verdict === 'failed' ? [...failedRequests.slice(-1), ...consoleErrors.slice(-1)] : [];
  return {
    verdict: stop?.verdict ?? 'held',
    reason:
      stop &&
      line(
        `${stop.message}.${clues.length > 0 ? ` The page reported: ${clues.join('; ')}` : ''}`,
        MAX_REASON,
      ),
    mismatch: stop?.mismatch && {
      expected: line(stop.mismatch.expected),
      found: line(stop.mismatch.found, 2 * MAX_LINE),
    },
    unfound:
      (stop instanceof Missing && (!taken.at(-1)?.step.do.startsWith('expect_') || isControl(stop.target))) ||
      undefined,
    address: address?.startsWith('http') ? line(address) : undefined,
    consoleErrors: consoleErrors.map((text) => line(text)),
    failedRequests: failedRequests.map((text) => line(text)),
    steps: taken.map(told),
    cleanup: cleaned.map(told),
    frames,
    outline,
    missing: stop instanceof Missing || undefined,
    expired: expired ? account.name : undefined,
  };
}

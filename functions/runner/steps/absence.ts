import type { World } from '../browser/world.ts';
import type { Scene } from '../scene.ts';
import { mismatch, type Stop } from '../stop.ts';
import { isQuiet, Unmet, until } from '../waiting.ts';

/** What is absent may be about to appear, so nearly any timer is waited for. */
const TIMERS_IF_ABSENT = 3000;
/** What is there may be a spinner on its way out. An error that fades after longer was still shown. */
const TIMERS_IF_PRESENT = 1999;
/** Scripts draw a moment after their data has come. */
const STILL_MS = 40;
const GRACE_MS = 1000;

/**
 * Judges once, when the page has settled. `look` returns why the step fails if the thing is there, and
 * Unmet if the place to look in is missing.
 */
export async function judgeAbsence(
  scene: Scene,
  expected: string,
  look: (top: World) => Promise<Stop | Unmet | undefined>,
): Promise<void> {
  const { visit, timeout } = scene;
  const deadline = Date.now() + timeout;
  let quietSince: number | undefined;

  // A look may straddle our deadline, so `until` is given a later one.
  await until(visit, timeout + GRACE_MS, async (top) => {
    const late = Date.now() >= deadline;
    const present = await look(top);
    if (present instanceof Unmet && late) throw await present.explain();
    if (present instanceof Unmet) return present;
    const stillFor = quietSince === undefined ? 0 : Date.now() - quietSince;
    const timers = present ? TIMERS_IF_PRESENT : TIMERS_IF_ABSENT;
    const quiet = await isQuiet(visit, { timers, requests: timeout, also: scene.subject?.world });
    const [awaited] = visit.traffic.pending(visit.tab().page).filter((request) => request.awaited);
    const settled = quiet && !awaited;
    quietSince = settled ? (quietSince ?? Date.now()) : undefined;

    if (present && (late || (settled && stillFor >= STILL_MS))) throw present;
    // The next poll may be the one that brings it, so a page that polls is watched for the whole timeout.
    if (settled && stillFor >= STILL_MS && !visit.traffic.isPolling()) return true;
    if (!late) return new Unmet(() => mismatch(expected, 'the page still loading'));
    // Out of time: timers and other people's requests no longer count, but the page's own do.
    const { parsing } = await top.ask('activity', 0);
    if (awaited || parsing)
      throw mismatch(
        `${expected} once the page has settled`,
        `it still loading ${awaited?.label ?? 'itself'}`,
      );
    return true;
  });
}

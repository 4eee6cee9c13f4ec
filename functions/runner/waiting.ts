import type { Tab } from './browser/tab.ts';
import type { Pending } from './browser/traffic.ts';
import type { Visit } from './browser/visit.ts';
import type { World } from './browser/world.ts';
import { leftTheSite } from './site-fetch.ts';
import { Stop, unlessMoved } from './stop.ts';

const POLL_MS = 20;

/** How long a step gives the page to finish what it has started. */
export interface Lenience {
  /** Timers set for longer than this are not the page getting ready. */
  timers: number;
  /** A request older than this is not waited for. */
  requests: number;
  /** Images and fonts too. */
  pictures?: boolean;
  /** A frame whose timers count as well. */
  also?: World;
}

/** The current tab, unless the check has lost its way. */
export function tabOnCourse(visit: Visit): Tab {
  const tab = visit.tab();
  if (visit.state.strayed) throw leftTheSite(visit.state.strayed);
  if (visit.traffic.latest.lost) throw new Stop('not_checked', visit.traffic.latest.lost);
  return tab;
}

export function isNavigating(visit: Visit): boolean {
  const tab = tabOnCourse(visit);
  return (
    visit.isOpeningTab() ||
    tab.isLeaving() ||
    visit.traffic.pending(tab.page).some(({ kind }) => kind === 'page')
  );
}

export function neverCame(visit: Visit): Stop {
  return new Stop('not_checked', `The page did not answer for ${visit.state.patience / 1000} s`);
}

/** Whether the page has nothing under way that is worth waiting for, at this moment. */
export async function isQuiet(visit: Visit, lenience: Lenience): Promise<boolean> {
  const matters = ({ kind, age }: Pending) =>
    age < lenience.requests && (kind !== 'picture' || lenience.pictures);
  const isFetching = () => isNavigating(visit) || visit.traffic.pending(visit.tab().page).some(matters);
  if (isFetching()) return false;
  const ask = async () => {
    const worlds = new Set([await visit.tab().top(), lenience.also]);
    return Promise.all([...worlds].flatMap((world) => world?.ask('activity', lenience.timers) ?? []));
  };
  const activity = await unlessMoved(ask());
  // A framed document that has gone has no more to do.
  if (!activity) lenience.also = undefined;
  const busy = activity?.some(
    ({ parsing, timer, fonts }) => parsing || timer || (fonts && lenience.pictures),
  );
  return busy === false && !isFetching();
}

/** Waits for the page to be quiet, as far as lenience goes, and says whether it had to. A new page is always waited for. */
export async function settle(visit: Visit, lenience: Lenience): Promise<boolean> {
  const limit = Math.max(lenience.requests, lenience.timers);
  const start = Date.now();
  let arrival = start;
  for (let waited = false; ; waited = true) {
    if (await isQuiet(visit, lenience)) return waited;
    const now = Date.now();
    if (isNavigating(visit)) {
      if (now - start > visit.state.patience) throw neverCame(visit);
      arrival = now;
    } else if (now - arrival > limit) return true;
    await visit.nextChange(POLL_MS);
  }
}

/** What a look at the page returns when it is not yet as wanted. Explaining costs time, so it waits until the end. */
export class Unmet {
  readonly explain: () => Stop | Promise<Stop>;

  constructor(explain: Unmet['explain']) {
    this.explain = explain;
  }
}

/** Looks until the page is as wanted. The last look starts after the deadline, so a busy machine costs no verdict. */
export async function until<T>(
  visit: Visit,
  timeout: number,
  look: (top: World) => Promise<T | Unmet>,
  between?: (top: World) => Promise<boolean>,
): Promise<T> {
  const deadline = Date.now() + timeout;
  for (let pause = POLL_MS; ; pause = Math.min(pause * 1.5, 200)) {
    const late = Date.now() - deadline;
    const round = async () => {
      const top = await tabOnCourse(visit).top();
      const seen = await look(top);
      if (!(seen instanceof Unmet)) return { seen };
      const helped = late < visit.state.patience && (await between?.(top));
      if (late >= 0 && !helped && !isNavigating(visit)) throw await seen.explain();
    };
    const outcome = await unlessMoved(round());
    if (outcome) return outcome.seen;
    if (late > visit.state.patience)
      throw new Stop('not_checked', 'The page never held still long enough to be read');
    await visit.nextChange(pause);
  }
}

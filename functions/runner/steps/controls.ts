import type { Target } from '../../../shared/plan/target.ts';
import { targetSentence } from '../../../shared/plan/target-sentence.ts';
import type { Handle, World } from '../browser/world.ts';
import { matchesOf, whyAmbiguous, whyMissing } from '../looking.ts';
import type { Leeway } from '../page/finding.ts';
import type { Obstacle, Point } from '../page/handling.ts';
import type { Scene } from '../scene.ts';
import { mismatch } from '../stop.ts';
import { settle, Unmet, until } from '../waiting.ts';
import { clickAt, dismisser, pointOn, settleFor } from './pointer.ts';

/** Looks until the page is as wanted, clearing banners out of the way. */
export function waitFor<T>(scene: Scene, look: (top: World) => Promise<T | Unmet>): Promise<T> {
  return until(scene.visit, scene.timeout, look, dismisser(scene));
}

/** The one element that the target names. With several, the check needs a person. */
export async function theOne(
  scene: Scene,
  top: World,
  target: Target,
  leeway?: Leeway,
): Promise<Handle | Unmet> {
  let matches = await matchesOf(top, target, leeway);
  // An old view and a new one overlap while a page changes.
  if (matches.length > 1 && (await settle(scene.visit, { timers: 1000, requests: 2000 })))
    matches = await matchesOf(top, target, leeway);
  const [match, another] = matches;
  scene.subject = match;
  if (another) throw await whyAmbiguous(target, matches);
  return match ?? new Unmet(() => whyMissing(top, target));
}

/** Finds the target once the page has settled around it, and tries `use` until that works. */
export function withControl<T>(
  scene: Scene,
  target: Target,
  use: (control: Handle) => Promise<T | Unmet>,
  leeway?: Leeway,
): Promise<T> {
  let settled = false;
  return waitFor(scene, async (top) => {
    let control = await theOne(scene, top, target, leeway);
    if (!settled && !(control instanceof Unmet)) {
      const waited = await settleFor(scene.visit, control, scene.timeout);
      settled = true;
      if (waited) control = await theOne(scene, top, target, leeway);
    }
    return control instanceof Unmet ? control : use(control);
  });
}

export function blocked(target: Target, { obstacle }: Obstacle): Unmet {
  return new Unmet(() => mismatch(`to use ${targetSentence(target)}`, obstacle));
}

/** Where a visitor would press the control, if it is enabled and in the clear. */
export async function aimAt(control: Handle, target: Target, forTyping = false): Promise<Point | Unmet> {
  const [{ disabled }, point] = await Promise.all([
    control.world.ask('stateOf', control.number),
    pointOn(control, forTyping),
  ]);
  if (disabled) return blocked(target, { obstacle: 'it disabled' });
  return 'obstacle' in point ? blocked(target, point) : point;
}

export async function clickOn({ visit }: Scene, control: Handle, target: Target): Promise<Unmet | undefined> {
  const point = await aimAt(control, target);
  if (point instanceof Unmet) return point;
  return (await clickAt(visit, control, point))
    ? undefined
    : blocked(target, { obstacle: 'that it keeps moving' });
}

export function clickTarget(scene: Scene, target: Target): Promise<undefined> {
  return withControl(scene, target, (control) => clickOn(scene, control, target));
}

/** After input, lets the page answer, so that the frame and the next step meet the result. */
export async function letPageAnswer({ visit }: Scene): Promise<void> {
  await settle(visit, { timers: 50, requests: 2000, pictures: true });
}

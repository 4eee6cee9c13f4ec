import type { Visit } from '../browser/visit.ts';
import type { Handle, World } from '../browser/world.ts';
import { matchesOf } from '../looking.ts';
import type { Obstacle, Point } from '../page/handling.ts';
import type { Scene } from '../scene.ts';
import { unlessMoved } from '../stop.ts';
import { isQuiet, settle } from '../waiting.ts';

/** A point of the window that is on the element, through any frames around it. */
export async function pointOn({ world, number }: Handle, forTyping = false): Promise<Point | Obstacle> {
  const [, reached, view] = await Promise.all([
    world.holder && world.ask('reveal', number),
    world.ask('reach', number, forTyping),
    !world.holder && world.ask('view'),
  ]);
  if ('obstacle' in reached) return reached;
  let [point, top] = [reached, world];
  for (let frame = world.holder; frame; frame = frame.world.holder) {
    const { x, y, scale, cover } = await frame.world.ask('frameCorner', frame.number, point);
    if (cover) return { obstacle: `it covered by ${cover}` };
    point = { x: x + point.x * scale, y: y + point.y * scale };
    top = frame.world;
  }
  const { x, y } = view || (await top.ask('view'));
  return { x: point.x - x, y: point.y - y };
}

export async function moveTo(visit: Visit, point: Point): Promise<void> {
  visit.inputGiven();
  await visit.tab().send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...point });
}

/** A real click. False if the page moved and the press was swallowed, so that it is safe to try again. */
export async function clickAt(visit: Visit, { world, number }: Handle, point: Point): Promise<boolean> {
  await world.ask('guardPress', number);
  const { send } = visit.tab();
  const press = { ...point, button: 'left', clickCount: 1 } as const;
  // From here on, a page that has gone is a click that worked.
  const events = Promise.all([
    moveTo(visit, point),
    send('Input.dispatchMouseEvent', { type: 'mousePressed', buttons: 1, force: 0.5, ...press }),
    send('Input.dispatchMouseEvent', { type: 'mouseReleased', ...press }),
  ]);
  await unlessMoved(events);
  return !(await unlessMoved(world.ask('pressMissed')));
}

/**
 * Clicks away what the config's `dismiss` names, and says whether there was any. It is called only
 * when a step is stuck, so a check may still be about the banner itself.
 */
export function dismisser({ stage, visit, timeout }: Scene) {
  const left = new Set(stage.site.dismiss);
  return async (top: World): Promise<boolean> => {
    for (const rule of left) {
      const [control] = await matchesOf(top, rule);
      if (!control) continue;
      await settleFor(visit, control, timeout);
      const point = await pointOn(control);
      if ('obstacle' in point || !(await clickAt(visit, control, point))) continue;
      left.delete(rule);
      await settle(visit, { timers: 1000, requests: 2000 });
      return true;
    }
    return false;
  };
}

/** A control that nothing listens to yet may be waiting for its script, and is given longer. */
export async function settleFor(visit: Visit, { world, number }: Handle, timeout: number): Promise<boolean> {
  // Pictures count because they hold up the load event, at which many pages start.
  const ifUnwired = { also: world, pictures: true, timers: 2500, requests: Math.max(timeout, 2000) };
  const [wiring, quiet] = await Promise.all([world.ask('wiringOf', number), isQuiet(visit, ifUnwired)]);
  if (quiet && wiring !== 'dead') return false;
  // It is pressed only once, so a button that nothing at all would hear gets the step's whole time.
  const deadline = Date.now() + timeout;
  while (Date.now() < deadline && (await world.ask('wiringOf', number)) === 'dead')
    await visit.nextChange(50);
  await settle(visit, wiring !== 'unsure' ? { also: world, timers: 500, requests: 2000 } : ifUnwired);
  return true;
}

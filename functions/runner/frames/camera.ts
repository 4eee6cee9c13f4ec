import type { Attempt } from '../../../shared/runner/runner.ts';
import type { Handle, World } from '../browser/world.ts';
import { inEachWorld } from '../looking.ts';
import type { Scene, Stage } from '../scene.ts';
import { Moved, Stop, unlessMoved } from '../stop.ts';
import { drawCard } from './card.ts';
import { boxesToHide, inPixels, paintOver } from './masks.ts';

/** A capture just after a navigation fails now and then. */
const TRIES = 4;

type Shot = Pick<Attempt['steps'][number], 'frame' | 'target'>;

/** Takes an attempt's frames: PNGs in base64, each kept once. */
export function camera(stage: Stage) {
  const { visit, values } = stage;
  const frames: string[] = [];
  let last: { stamp: string; frame: number } | undefined;

  function keep(png: string): number {
    return frames.includes(png) ? frames.indexOf(png) : frames.push(png) - 1;
  }

  async function locate(subject: Handle, size: { width: number; height: number }): Promise<Shot['target']> {
    const [box] = await inPixels(
      subject.world,
      subject.world.ask('boxOf', subject.number).then((one) => [one]),
    );
    const share = (pixels: number, whole: number) => Math.round((pixels / whole) * 10_000) / 10_000;
    if (!box?.width) return undefined;
    return {
      x: share(box.x, size.width),
      y: share(box.y, size.height),
      width: share(box.width, size.width),
      height: share(box.height, size.height),
    };
  }

  async function photograph({ subject }: Scene): Promise<Shot> {
    const tab = visit.tab();
    const { size } = tab;
    const top = await tab.top();
    const posed: World[] = [];
    async function hold(world: World): Promise<string> {
      const { stamp, moving } = await world.ask('hold');
      if (moving) posed.push(world);
      return stamp;
    }
    const revealing = subject && unlessMoved(subject.world.ask('reveal', subject.number));
    // Questions to one document are answered in order, but a framed one may scroll the others.
    if (subject?.world.holder) await revealing;
    try {
      const [, stamps, target, hidden] = await Promise.all([
        revealing,
        inEachWorld(top, hold),
        subject && unlessMoved(locate(subject, size)),
        boxesToHide(stage, top),
      ]);
      // With no input, no wait, no request and no change in the page, the picture is the last one.
      const { inputs, waits } = visit.state;
      const stamp = JSON.stringify([tab.id, inputs, waits, visit.traffic.finished(), stamps, hidden]);
      if (last?.stamp === stamp) return { frame: last.frame, target };

      const data = await tab.capture();
      // The page may have moved while the picture was taken, so what must be hidden is measured on both sides of it.
      hidden.push(...(await boxesToHide(stage, top)));
      last = { stamp, frame: keep(await paintOver(data, hidden, size)) };
      return { frame: last.frame, target };
    } finally {
      for (const world of posed) world.ask('release').catch(() => {});
    }
  }

  return {
    frames,

    /** A frame that can't be taken, or can't be masked, is left out. */
    async shoot(scene: Scene): Promise<Shot> {
      for (let tries = 0; tries < TRIES; tries++) {
        try {
          if (!scene.card) return await photograph(scene);
          return { frame: keep(await visit.patiently(drawCard(visit.browser, scene.card, values.redact))) };
        } catch (error) {
          if (error instanceof Stop) break;
          if (!(error instanceof Moved) && !scene.card) throw error;
          await visit.nextChange(50);
        }
      }
      return { frame: null };
    },
  };
}

import type { World } from '../browser/world.ts';
import { inEachWorld, matchesOf } from '../looking.ts';
import type { Box } from '../page/hiding.ts';
import type { Stage } from '../scene.ts';

/** Glyphs reach a little past their boxes. */
const MARGIN = 2;
const INK = { r: 43, g: 48, b: 59 };

/** Turns boxes of a document, framed or not, into pixels of the frame. */
export async function inPixels(world: World, found: Promise<Box[]> | Box[]): Promise<Box[]> {
  const { holder } = world;
  const [boxes, view] = await Promise.all([found, world.ask('view')]);
  if (boxes.length === 0) return [];
  if (holder) {
    const corner = await holder.world.ask('frameCorner', holder.number);
    const { scale } = corner;
    return inPixels(
      holder.world,
      boxes.map(({ x, y, width, height }) => ({
        x: corner.x + x * scale,
        y: corner.y + y * scale,
        width: width * scale,
        height: height * scale,
      })),
    );
  }
  return boxes.map(({ x, y, width, height }) => ({
    x: (x - view.x) * view.scale,
    y: (y - view.y) * view.scale,
    width: width * view.scale,
    height: height * view.scale,
  }));
}

/** Where the config's `mask` applies. What it covers is noted, to be kept out of reasons and outlines. */
export async function maskedBoxes({ site, values }: Stage, top: World): Promise<Box[]> {
  const matches = (
    await Promise.all(site.mask.map((target) => matchesOf(top, target, { partial: true })))
  ).flat();
  const boxes = matches.map(async ({ world, number }) => {
    const { boxes, texts } = await world.ask('masked', number);
    for (const text of texts) values.keepMasked(text);
    return inPixels(world, boxes);
  });
  return (await Promise.all(boxes)).flat();
}

export async function boxesToHide(stage: Stage, top: World): Promise<Box[]> {
  const pattern = stage.values.secretPattern();
  const secret = pattern
    ? inEachWorld(top, (world) => inPixels(world, world.ask('secretBoxes', pattern)))
    : [];
  return (await Promise.all([maskedBoxes(stage, top), secret])).flat(2);
}

/** Paints over the picture itself: an overlay in the page could be seen, moved or covered by the page. */
export async function paintOver(
  png: string,
  boxes: Box[],
  frame: { width: number; height: number },
): Promise<string> {
  const distinct = new Map(boxes.map((box) => [JSON.stringify(box), box]));
  const patches = [...distinct.values()].flatMap((box) => {
    const [left, top] = [Math.max(Math.floor(box.x) - MARGIN, 0), Math.max(Math.floor(box.y) - MARGIN, 0)];
    const width = Math.min(Math.ceil(box.x + box.width) + MARGIN, frame.width) - left;
    const height = Math.min(Math.ceil(box.y + box.height) + MARGIN, frame.height) - top;
    return box.width > 0 && box.height > 0 && width > 0 && height > 0 ? [{ left, top, width, height }] : [];
  });
  if (patches.length === 0) return png;

  const { decode, encode } = await import('./pixels.ts');
  const picture = await decode(png);
  const ink = Buffer.from([INK.r, INK.g, INK.b]);
  for (const { left, top, width, height } of patches) {
    for (let row = top; row < top + height; row++) {
      const start = (row * picture.width + left) * 3;
      picture.data.fill(ink, start, start + width * 3);
    }
  }
  return encode(picture);
}

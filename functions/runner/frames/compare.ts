import type { AnswerOf, RequestOf } from '../../../shared/runner/runner.ts';
import { decode, encode, type Picture } from './pixels.ts';

const RED = Buffer.from([255, 0, 0]);

/** The share of pixels that differ, and the new frame faded, with those pixels in red. */
export async function compareFrames({ before, after }: RequestOf<'compare'>): Promise<AnswerOf<'compare'>> {
  if (before === after) return { changed: 0 };
  const [old, now] = await Promise.all([decode(before), decode(after)]);
  const [width, height] = [Math.max(old.width, now.width), Math.max(old.height, now.height)];
  const [sharedWidth, sharedHeight] = [Math.min(old.width, now.width), Math.min(old.height, now.height)];

  // Where only one frame reaches, everything has changed.
  const overlay: Picture = { data: Buffer.alloc(width * height * 3, RED), width, height };
  let same = 0;
  for (let row = 0; row < sharedHeight; row++) {
    const rowOf = (picture: Picture) =>
      picture.data.subarray(row * picture.width * 3, (row * picture.width + sharedWidth) * 3);
    same += fadeEqualPixels(rowOf(old), rowOf(now), rowOf(overlay));
  }
  const changed = 1 - same / (width * height);
  return changed === 0 ? { changed } : { changed, overlay: await encode(overlay) };
}

function fadeEqualPixels(old: Buffer, now: Buffer, overlay: Buffer): number {
  let same = 0;
  for (let at = 0; at < now.length; at += 3) {
    const red = now[at] ?? 0;
    const green = now[at + 1] ?? 0;
    const blue = now[at + 2] ?? 0;
    if (red !== old[at] || green !== old[at + 1] || blue !== old[at + 2]) continue;
    overlay[at] = overlay[at + 1] = overlay[at + 2] = 192 + ((red + 2 * green + blue) >> 4);
    same++;
  }
  return same;
}

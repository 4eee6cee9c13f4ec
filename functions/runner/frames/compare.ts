import type { AnswerOf, RequestOf } from '../../../shared/runner/runner.ts';
import { cropped, decode, encode, enlarged } from './pixels.ts';

/** The top two bits of each byte. */
const PALE = 0xc0c0c0c0 | 0;
/** In bytes: a whole number of pixels and of words. */
const RUN = 768;

/** The share of pixels that differ, and the new frame faded, with those pixels in red. */
export async function compareFrames({ before, after }: RequestOf<'compare'>): Promise<AnswerOf<'compare'>> {
  if (before === after) return { changed: 0 };
  const [one, other] = await Promise.all([decode(before), decode(after)]);
  const sizeBy = (pick: typeof Math.min) =>
    [pick(one.width, other.width), pick(one.height, other.height)] as const;
  const [shared, [width, height]] = [sizeBy(Math.min), sizeBy(Math.max)];
  const [old, now] = await Promise.all([cropped(one, ...shared), cropped(other, ...shared)]);
  const same = now.width * now.height - markChanges(old.data, now.data);
  // Where only one frame reaches, everything has changed.
  const changed = (width * height - same) / (width * height);
  return changed === 0
    ? { changed }
    : { changed, overlay: await encode(await enlarged(now, width, height, 'red')) };
}

/** Turns `now` into the overlay and counts the changes. Most runs are equal, and are only faded, a word at a time. */
function markChanges(old: Buffer, now: Buffer): number {
  const words = new Int32Array(now.buffer, now.byteOffset, now.length >> 2);
  let changes = 0;
  let at = 0;
  for (; at + RUN <= now.length; at += RUN) {
    if (old.compare(now, at, at + RUN, at, at + RUN) === 0) fade(words, at >> 2, (at + RUN) >> 2);
    else changes += markEach(old, now, at, at + RUN);
  }
  return changes + markEach(old, now, at, now.length);
}

function fade(words: Int32Array, from: number, to: number): void {
  for (let at = from; at < to; at++) words[at] = ((words[at] ?? 0) >> 2) | PALE;
}

function markEach(old: Buffer, now: Buffer, from: number, to: number): number {
  let changes = 0;
  for (let at = from; at < to; at += 3) {
    const same = now[at] === old[at] && now[at + 1] === old[at + 1] && now[at + 2] === old[at + 2];
    now[at] = same ? ((now[at] ?? 0) >> 2) | PALE : 255;
    now[at + 1] = same ? ((now[at + 1] ?? 0) >> 2) | PALE : 0;
    now[at + 2] = same ? ((now[at + 2] ?? 0) >> 2) | PALE : 0;
    if (!same) changes++;
  }
  return changes;
}

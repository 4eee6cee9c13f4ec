import type { AnswerOf, RequestOf } from '../../../shared/runner/runner.ts';
import { cropped, decode, encode, enlarged } from './pixels.ts';

/** The top two bits of each byte. */
const PALE = 0xc0c0c0c0;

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

/** Turns `now` into the overlay and counts the changes. Four pixels are three words, and most such runs are equal. */
function markChanges(old: Buffer, now: Buffer): number {
  const wordsOf = ({ buffer, byteOffset, length }: Buffer) => new Int32Array(buffer, byteOffset, length >> 2);
  const [oldWords, words] = [wordsOf(old), wordsOf(now)];
  let changes = 0;
  let at = 0;
  for (; at + 2 < words.length; at += 3) {
    const first = words[at] ?? 0;
    const second = words[at + 1] ?? 0;
    const third = words[at + 2] ?? 0;
    if (first === oldWords[at] && second === oldWords[at + 1] && third === oldWords[at + 2]) {
      words[at] = (first >> 2) | PALE;
      words[at + 1] = (second >> 2) | PALE;
      words[at + 2] = (third >> 2) | PALE;
    } else changes += markEach(old, now, at * 4, at * 4 + 12);
  }
  return changes + markEach(old, now, at * 4, now.length);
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

import { type Block, type Bytes, blocksOf, linesOf } from './blocks.ts';
import type { LogLine } from './lines.ts';
import { Sieve } from './sieve.ts';

/** This much of a log's end is kept whole, and what comes before it is sifted. */
const WHOLE_LINES = 30_000;
const WHOLE_BYTES = 5_000_000;

export interface Log {
  /** In order. A long log has gaps before its last part. */
  lines: LogLine[];
  /** False for an archive, a picture and the like. */
  isText: boolean;
}

/** Reads a job's log in one pass, in bounded memory. */
export async function readLog(source: Bytes): Promise<Log> {
  const sieve = new Sieve();
  const recent: Block[] = [];
  let [count, size, isText] = [0, 0, true];
  for await (const block of blocksOf(source)) {
    if (block.firstLine === 1) isText = !block.bytes.subarray(0, 100).includes(0);
    while (count > WHOLE_LINES || size > WHOLE_BYTES) {
      const oldest = recent.shift() as Block;
      sieve.sift(oldest, recent[0] ?? block);
      count -= oldest.count;
      size -= oldest.bytes.length;
    }
    recent.push(block);
    count += block.count;
    size += block.bytes.length;
  }
  const whole = recent.flatMap(linesOf);
  const sifted = sieve.lines.filter(({ line }) => line < (whole[0]?.line ?? 0));
  return { lines: [...sifted, ...whole], isText };
}

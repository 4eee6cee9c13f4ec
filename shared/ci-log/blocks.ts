import { type LogLine, logLine } from './lines.ts';

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export const NEWLINE = 10;
const BLOCK_BYTES = 64 * 1024;
/** What is kept of each end of a line that outgrows a block: it may be one message, or many redraws. */
const LINE_END_BYTES = 4096;

/** Whole lines of a log, not yet decoded. Each ends in \n. */
export interface Block {
  bytes: Buffer;
  firstLine: number;
  count: number;
}

/** Blocks of one size, however the source is cut up. */
export async function* blocksOf(source: Bytes): AsyncGenerator<Block> {
  const buffer = Buffer.alloc(BLOCK_BYTES + 1);
  let [filled, firstLine] = [0, 1];
  const take = (end: number): Block => {
    const block = {
      bytes: Buffer.from(buffer.subarray(0, end)),
      firstLine,
      count: countLines(buffer, 0, end),
    };
    firstLine += block.count;
    filled = buffer.copy(buffer, 0, end, filled);
    return block;
  };

  for await (const chunk of asUtf8(source)) {
    for (let at = 0; at < chunk.length;) {
      const part = chunk.subarray(at, at + BLOCK_BYTES - filled);
      buffer.set(part, filled);
      at += part.length;
      filled += part.length;
      if (filled < BLOCK_BYTES) continue;
      const end = buffer.lastIndexOf(NEWLINE, filled - 1) + 1;
      if (end > 0) yield take(end);
      else filled = LINE_END_BYTES + buffer.copy(buffer, LINE_END_BYTES, filled - LINE_END_BYTES, filled);
    }
  }
  if (filled > 0 && buffer[filled - 1] !== NEWLINE) buffer[filled++] = NEWLINE;
  if (filled > 0) yield take(filled);
}

/** PowerShell saves a command's output as UTF-16, and says so in the first two bytes. */
async function* asUtf8(source: Bytes): AsyncGenerator<Uint8Array> {
  let start: Uint8Array | undefined = new Uint8Array();
  let utf16: InstanceType<typeof TextDecoder> | undefined;
  for await (let chunk of source) {
    if (start) {
      chunk = start.length > 0 ? Buffer.concat([start, chunk]) : chunk;
      start = chunk.length < 2 ? Uint8Array.from(chunk) : undefined;
      if (start) continue;
      if (chunk[0] === 0xff && chunk[1] === 0xfe) utf16 = new TextDecoder('utf-16le');
    }
    yield utf16 ? Buffer.from(utf16.decode(chunk, { stream: true })) : chunk;
  }
  if (start) yield start;
}

export function countLines(bytes: Buffer, start: number, end: number): number {
  let count = 0;
  for (let at = start; at < end; at++) if (bytes[at] === NEWLINE) count++;
  return count;
}

export function linesOf(block: Block): LogLine[] {
  let end = -1;
  return Array.from({ length: block.count }, (_, at) => {
    const start = end + 1;
    end = block.bytes.indexOf(NEWLINE, start);
    return logLine(block.firstLine + at, block.bytes.toString('utf8', start, end));
  });
}

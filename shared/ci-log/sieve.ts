import { type Block, countLines, linesOf, NEWLINE } from './blocks.ts';
import { strength } from './clue.ts';
import { clueIn, unwrapped } from './clues.ts';
import { type LogLine, logLine } from './lines.ts';

/** The bytes kept on either side of a line that is kept. */
const [BEFORE, AFTER] = [1024, 3072];
const MAX_WEIGHT = 4_000_000;
const LINE_WEIGHT = 60;
/** Lines that open with the same words are noise after the first few. */
const ALIKE = 5;
const MAX_OPENINGS = 100_000;
/** The lines looked at in one block. Past half of them, fewer words make lines alike. */
const MAX_LOOKS = 60;
/** More alarming lines than this in one block are too short to say anything. */
const MAX_HITS = 2500;
/** A line is ranked by this much of it. */
const RANKED_BYTES = 300;
const [MANY_WORDS, FEW_WORDS] = [12, 2];
const MAX_LANDMARKS = 20;
const LANDMARK = strength.verdict;

// These are matched against bytes, so that most lines are never decoded.
const landmark = /(?:[\n\rmK]|\d[OE] )\$ |COLDSTART |" (?:failed and )?exited with |Running after[_ ]script/g;
/** The commonest reports are looked for first, so that no flood of alarming words can crowd them out. */
const report =
  /: (?:fatal )?error[: ]|error(?:\[E| TS)|FAIL|Traceback|not ok |Assertion|npm (?:ERR!|error)|panic|___ /g;
const alarm = new RegExp(
  [
    'err(?:or|!|_)|fa(?:il|tal|ult)|panic|exception|assert|traceback|abort|killed|refused|denied|timed? ?out',
    "no(?:t (?:ok|found|set|def|prov|conf)| (?:such|space|module))|can(?:not|'t)|could|un(?:able|def|bound|set)",
    'missing|requir|retrying|must (?:be|not)|please|bad option',
    '\\.[a-z]{1,4}:\\d|___ |\\*\\* ',
    ...[...'✕✖✗×●'].map((mark) => Buffer.from(mark).toString('latin1')),
  ].join('|'),
  'gi',
);

interface Excerpt extends Block {
  rank: number;
}

const weightOf = ({ bytes, count }: Block) => bytes.length + count * LINE_WEIGHT;

/**
 * Keeps what may matter from the part of a log that is too long to keep whole: where commands
 * begin and end, and each new kind of alarming line with its surroundings.
 */
export class Sieve {
  #excerpts: Excerpt[] = [];
  #weight = 0;
  /** Excerpts of this rank have had to be dropped. */
  #floor = -1;
  #previous: Buffer = Buffer.alloc(0);
  readonly #openings = new Map<number, number>();

  /** Takes the blocks in order. */
  sift(block: Block, next: Block): void {
    const text = block.bytes.toString('latin1');
    const landmarks = [...text.matchAll(landmark)].slice(-MAX_LANDMARKS);
    if (landmarks.length > 0) this.#floor = -1;
    if (landmarks.length > 0 || this.#openings.size > MAX_OPENINGS) this.#openings.clear();
    const marks = [
      ...landmarks.map(({ index }) => ({ at: index + 1, rank: LANDMARK })),
      ...[report, alarm].flatMap((words) => this.#alarmsIn(block, text, words)),
    ];
    const wanted = marks.filter(({ rank }) => rank > this.#floor).sort((a, b) => a.at - b.at);
    if (wanted.length > 0) this.#keep(wanted, block, next);
    this.#previous = block.bytes;
  }

  get lines(): LogLine[] {
    const byNumber = new Map(this.#excerpts.flatMap(linesOf).map((line) => [line.line, line]));
    return [...byNumber.values()].sort((a, b) => a.line - b.line);
  }

  #alarmsIn(block: Block, text: string, words: RegExp): { at: number; rank: number }[] {
    const found: { at: number; rank: number }[] = [];
    const search = new RegExp(words);
    for (let hits = 0; hits < MAX_HITS && found.length < MAX_LOOKS && search.test(text); hits++) {
      const start = text.lastIndexOf('\n', search.lastIndex - 1) + 1;
      const end = text.indexOf('\n', search.lastIndex);
      search.lastIndex = end;
      const opening = openingOf(
        block.bytes,
        start,
        end,
        found.length < MAX_LOOKS / 2 ? MANY_WORDS : FEW_WORDS,
      );
      const seen = this.#openings.get(opening) ?? 0;
      if (seen >= ALIKE) continue;
      this.#openings.set(opening, seen + 1);
      const shown = logLine(0, block.bytes.toString('utf8', start, Math.min(end, start + RANKED_BYTES)));
      found.push({ at: start, rank: clueIn(unwrapped(shown.text))?.strength ?? 0 });
    }
    return found;
  }

  #keep(marks: { at: number; rank: number }[], block: Block, next: Block): void {
    const [before, after] = [this.#previous, next.bytes];
    const head = before.subarray(before.lastIndexOf(NEWLINE, Math.max(before.length - BEFORE, 0)) + 1);
    const bytes = Buffer.concat([
      head,
      block.bytes,
      after.subarray(0, after.indexOf(NEWLINE, AFTER) + 1 || undefined),
    ]);
    const offset = head.length;
    let last: { excerpt: Excerpt; end: number } | undefined;
    let [counted, line] = [offset, block.firstLine];
    for (const { at, rank } of marks) {
      if (last && rank <= last.excerpt.rank && offset + at + BEFORE < last.end) continue;
      const start = bytes.lastIndexOf(NEWLINE, Math.max(offset + at - BEFORE, 0)) + 1;
      const from = offset + at <= BEFORE ? 0 : start;
      const end = bytes.indexOf(NEWLINE, offset + at + AFTER) + 1 || bytes.length;
      line += countLines(bytes, counted, from) - countLines(bytes, from, counted);
      counted = from;
      const excerpt = {
        bytes: Buffer.allocUnsafeSlow(end - from),
        firstLine: line,
        count: countLines(bytes, from, end),
        rank,
      };
      bytes.copy(excerpt.bytes, 0, from, end);
      this.#excerpts.push(excerpt);
      this.#weight += weightOf(excerpt);
      last = { excerpt, end };
    }
    if (this.#weight > MAX_WEIGHT) this.#thin();
  }

  /** Keeps the better half: the latest commands, and of equal clues the first and the last. */
  #thin(): void {
    const count = this.#excerpts.length;
    const order = this.#excerpts
      .map((excerpt, at) => ({
        excerpt,
        depth: excerpt.rank === LANDMARK ? count - at : Math.min(at, count - at),
      }))
      .sort((a, b) => b.excerpt.rank - a.excerpt.rank || a.depth - b.depth);
    const kept = new Set<Excerpt>();
    let weight = 0;
    for (const { excerpt } of order) {
      if (excerpt.rank === LANDMARK && weight > MAX_WEIGHT / 4) continue;
      if (weight > MAX_WEIGHT / 2) {
        this.#floor = Math.min(excerpt.rank, strength.hint + 1);
        break;
      }
      weight += weightOf(excerpt);
      kept.add(excerpt);
    }
    this.#excerpts = this.#excerpts.filter((excerpt) => kept.has(excerpt));
    this.#weight = weight;
  }
}

/** A hash of a line's first words. A word with a digit in it is a time, an id or a colour, and is left out. */
function openingOf(bytes: Buffer, start: number, end: number, words: number): number {
  let [hash, word, hasDigit, left] = [words, 0, false, words];
  for (let at = start; at <= end && left > 0; at++) {
    const byte = bytes[at] ?? 0;
    const letter = byte | 32;
    if (letter >= 97 && letter <= 122) word = (word * 31 + byte) & 0xffffff;
    else if (byte >= 48 && byte <= 57) hasDigit = true;
    else {
      if (word && !hasDigit) [hash, left] = [(Math.imul(hash, 16_777_619) ^ word) >> 1, left - 1];
      [word, hasDigit] = [0, false];
    }
  }
  return hash;
}

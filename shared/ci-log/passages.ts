import { type Clue, strength } from './clue.ts';
import { clueIn, harmless, wrapUp } from './clues.ts';
import { meanings } from './tool-clues.ts';

/** What a tool says of one failure. `from` and `to` index the rows, and `to` is past the end. */
export interface Passage {
  clue: Clue;
  from: number;
  to: number;
  /** The rows that are clues. */
  heads: number[];
}

/** A step's lines without their wrappers. A hole stands for lines that were not kept. */
export type Rows = (string | undefined)[];

export const MAX_BODY = 400;
const [MAX_LEAD, MAX_BLANKS, LOOKAHEAD, MAX_GAP] = [20, 2, 8, 5];

/** Stack frames, quoted source and the like, which some tools don't indent. */
const detail =
  /^\s*(?:at \S|from \S+:\d|File "|#\d+ +(?:0x|\/|\[|\{)|\d+ *[|+]|\||> *\d+ ?\||\d+ {2}|[\^~]+$|\.\.\. \d+ more|Caused by|Stack [Tt]race|stack traceback|(?:note|help|hint): |[Ee]xpected\b|[Aa]ctual\b|Received\b|Require stack|- \/|\S+:\d+:in |[}\]]$)/;
const caret = /^\s*[\^~]+$/;
const pass = /^\s*(?:[✓✔√]|PASS |ok \d)/;
/** The tool has ended, and whatever ran it is speaking. */
const caller =
  /^(?:The command "|ERROR: Job failed|COLDSTART |g?make(?:\[\d+\])?: \*\*\* \[|error Command failed)/;
const indentOf = (text: string) => text.replaceAll('\t', '    ').search(/\S/);
const isRule = (text = '') => /^[\s=_⎯━-]*$/.test(text);
const isCode = ({ kind }: Clue) => kind === 'compile' || kind === 'lint';
const isReport = (clue?: Clue) =>
  clue && (clue.strength === strength.report || (isCode(clue) && clue.strength > 0));

const below = (rows: Rows, at: number) => rows.slice(at + 1, at + 1 + LOOKAHEAD).map((text) => text ?? '');
const clueAt = (rows: Rows, at: number) =>
  clueIn(rows[at] ?? '', { above: rows[at - 1] ?? '', below: () => below(rows, at) });

export function passagesIn(rows: Rows): Passage[] {
  const passages: Passage[] = [];
  for (let at = 0; at < rows.length; at++) {
    const clue = clueAt(rows, at);
    if (!clue) continue;
    const found = { clue, from: startOf(rows, at, clue), to: endOf(rows, at, clue), heads: [at] };
    at = found.to - 1;
    if (clue.strength === strength.none) continue;

    // What leads up to a report may have looked like a failure of its own.
    let previous = passages.at(-1);
    while (previous && previous.from >= found.from && previous.clue.strength < clue.strength) {
      passages.pop();
      previous = passages.at(-1);
    }
    const passage = explained({ ...found, from: Math.max(found.from, previous?.to ?? 0) }, rows);
    if (previous && belongTogether(previous, passage, rows)) join(previous, passage);
    else passages.push(passage);
  }
  return passages;
}

function startOf(rows: Rows, head: number, { lead }: Clue): number {
  let from = head;
  for (let at = head - 1; lead && at >= head - MAX_LEAD; at--) {
    const text = rows[at];
    if (text === undefined) break;
    if (lead.test(text) || caret.test(rows[at + 1] ?? '')) from = at;
    else if (text !== '' || at < head - 1) break;
  }
  return from;
}

function endOf(rows: Rows, head: number, clue: Clue): number {
  let last = head;
  for (let at = head + 1; at < head + MAX_BODY; at++) {
    const text = rows[at];
    if (text === undefined || clue.until?.test(text) || caller.test(text)) break;
    if (clue.until) last = isRule(text) ? last : at;
    else if (!text) {
      if (at - last > MAX_BLANKS) break;
    } else if (clue.more?.test(text) || goesOn(rows, head, at, clue)) last = at;
    else break;
  }
  return last + 1;
}

function goesOn(rows: Rows, head: number, at: number, clue: Clue): boolean {
  const text = rows[at] ?? '';
  if (wrapUp.test(text) || pass.test(text)) return false;
  const depth = indentOf(rows[head] ?? '');
  const isBeneath = indentOf(text) > depth || detail.test(text) || caret.test(rows[at + 1] ?? '');
  if (isReport(clue))
    return isBeneath || (clue.kind === 'test' && indentOf(text) < depth && endsInStack(rows, at));
  if (!isBeneath || (clue.kind === 'test' && clue.strength === strength.none)) return isBeneath;
  // A vague line does not swallow a tool's report, nor what stands apart from it.
  const inner = clueAt(rows, at);
  if (isReport(inner) || (inner?.kind === 'test' && inner.strength > clue.strength)) return false;
  if (clue.strength >= strength.error) return true;
  const isStronger = clue.strength > strength.none && (inner?.strength ?? 0) >= strength.error;
  return rows[at - 1] !== '' && !harmless.test(text) && !isStronger;
}

/** The second line of an assertion's message is not indented, and the stack comes after it. */
function endsInStack(rows: Rows, at: number): boolean {
  const rest = [rows[at] ?? '', ...below(rows, at)];
  const frame = rest.findIndex((text) => /^\s+at \S/.test(text));
  return (
    frame > 0 &&
    rest
      .slice(0, frame)
      .every(
        (text) => !pass.test(text) && !wrapUp.test(text) && (clueIn(text)?.strength ?? 0) < strength.error,
      )
  );
}

/** A traceback, say, is a matter of dependencies if it ends in a missing module. */
function explained(passage: Passage, rows: Rows): Passage {
  const { clue, from, to } = passage;
  if (clue.kind !== 'other' && clue.kind !== 'dependency') return passage;
  for (let at = from; at < to; at++) {
    const meaning = meanings.find((one) => one.strength > clue.strength && one.head.test(rows[at] ?? ''));
    if (meaning) return { ...passage, clue: meaning, heads: [at] };
  }
  return passage;
}

/** Each failed test stands alone. A compiler's list is one failure, and so is a cluster of vague errors. */
function belongTogether(first: Passage, second: Passage, rows: Rows): boolean {
  if (second.from - first.to > MAX_GAP) return false;
  const between = rows.slice(first.to, second.from);
  const gap = between.filter((text) => !isRule(text)).map((text) => text ?? '');
  const both = [first.clue, second.clue];
  if (between.includes(undefined) || both.some((clue) => clue.strength === strength.verdict)) return false;
  if (both.some(({ kind }) => kind === 'test'))
    return (
      first.clue === second.clue &&
      between.length === 0 &&
      (second.to - second.from === 1 || second.clue.strength === strength.listed)
    );
  if (both.some(isCode))
    return first.clue.kind === second.clue.kind && gap.length <= 1 && !gap.some((text) => wrapUp.test(text));
  const isRetried = gap.some((text) => /Retrying/.test(text));
  return (
    isRetried ||
    (gap.length <= 1 && between.length <= 2 && !gap.some((text) => harmless.test(text) || wrapUp.test(text)))
  );
}

function join(first: Passage, second: Passage): void {
  first.to = second.to;
  if (second.clue.strength > first.clue.strength) [first.clue, first.heads] = [second.clue, second.heads];
  else if (second.clue.strength === first.clue.strength) first.heads.push(...second.heads);
}

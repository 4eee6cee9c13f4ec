import { createHash } from 'node:crypto';
import { type CauseKind, strength } from './clue.ts';
import { unwrapped } from './clues.ts';
import type { LogLine } from './lines.ts';
import type { Log } from './log.ts';
import { MAX_BODY } from './passages.ts';
import { type Place, placesIn } from './places.ts';
import { shapeOf, steady } from './shape.ts';
import { summaryOf } from './summary.ts';
import { type Suspect, suspectsIn } from './suspects.ts';

export type { CauseKind, Place };

export interface Cause {
  kind: CauseKind;
  firstLine: number;
  lastLine: number;
  /** One plain line. */
  summary: string;
  lines: LogLine[];
  /** As the log prints them, the project's own first. */
  places: Place[];
  /** The line of the job's script that was running. */
  command?: string;
  /** Equal for the same failure in two logs. */
  signature: string;
}

const [MAX_CAUSES, MAX_LINES] = [5, 30];
/** A suspect this far behind the likeliest is noise. */
const MAX_LAG = 3.5;
const MAX_WEIGHED = 200;
/** A fork is checked out under another name, so only the end of an absolute path can be compared. */
const checkout = /(?<![\w./])\/[^\s:'"]{0,300}\/(?=[^\s/]{1,100}\/)/g;

/** Why a job failed, likeliest first. What `green`, a passing log of the same job, also says is set aside. */
export function causesIn(log: Log, green?: Log): Cause[] {
  const usual = new Set(green?.lines.map(({ text }) => shapeOf(unwrapped(text))));
  const suspects = suspectsIn(log.lines, (text) => usual.size > 0 && usual.has(shapeOf(text)));
  const likeliest = suspects.find(({ clue }) => clue.strength < strength.verdict);
  const chosen: { suspect: Suspect; cause: Cause }[] = [];
  for (const suspect of suspects.slice(0, MAX_WEIGHED)) {
    if (chosen.length === MAX_CAUSES || (likeliest && suspect.score < likeliest.score - MAX_LAG)) break;
    if (chosen.some((earlier) => addsNothing(suspect, earlier.suspect))) continue;
    const cause = causeOf(suspect);
    if (chosen.every((earlier) => earlier.cause.signature !== cause.signature))
      chosen.push({ suspect, cause });
  }
  return chosen.map(({ cause }) => cause);
}

function addsNothing(later: Suspect, earlier: Suspect): boolean {
  const [fate, kind] = [later.output.step.fate, later.clue.kind];
  // What a command was doing as its time ran out is worth knowing, and what a broken runner said last is not.
  if (earlier.clue.strength === strength.verdict)
    return fate !== 'failed' || (kind === 'other' && earlier.clue.kind !== 'timeout');
  if (later.output !== earlier.output) return fate === 'passed' || fate === 'after';
  if (later.from < earlier.to && earlier.from < later.to) return true;
  if (kind === 'other') return earlier.clue.kind !== 'other';
  // A test runner lists a failure as it happens and again at the end, besides explaining it.
  if (kind !== 'test' || earlier.clue.kind !== 'test') return false;
  if (later.clue !== earlier.clue) return !later.gist.isSure || later.clue.strength < earlier.clue.strength;
  return earlier.gist.isSure && (!later.gist.message || later.score < later.clue.strength);
}

function causeOf(suspect: Suspect): Cause {
  const { clue, from, to, gist, output } = suspect;
  // A long passage is quoted from its start, unless that would leave out what went wrong.
  const start = Math.max(from, Math.min(gist.at + 5, to) - MAX_LINES);
  const lines = output.lines
    .slice(start, Math.min(to, start + MAX_LINES))
    .flatMap((kept) => (kept ? [{ line: kept.line, text: kept.text }] : []));
  while (lines.length > 1 && !lines.at(-1)?.text) lines.pop();
  return {
    kind: clue.kind,
    firstLine: lines[0]?.line ?? 1,
    lastLine: lines.at(-1)?.line ?? 1,
    summary: summaryOf(gist, output.rows),
    lines,
    places: placesIn(output.rows.slice(from, Math.min(to, from + MAX_BODY)).map((text) => text ?? '')),
    command: output.step.command,
    signature: signatureOf(suspect),
  };
}

/** A list's signature covers all of it, so that one more error in it is another failure. */
function signatureOf({ clue, gist, heads, from, to, output: { rows } }: Suspect): string {
  const isHead = new Set(heads);
  const entries = rows
    .slice(from, to)
    .filter((text = '', at) => isHead.has(from + at) || (text && clue.head.test(text)));
  // The numbers in a test's name are part of the name.
  const nameOf = clue.kind === 'test' ? steady : shapeOf;
  const parts = [nameOf(gist.title), shapeOf(gist.message), ...entries.map((text) => nameOf(text ?? ''))];
  const distinct = new Set(parts.map((text) => text.replace(checkout, '')));
  const count = clue.kind === 'compile' || clue.kind === 'lint' ? entries.length : 1;
  return createHash('sha256')
    .update(JSON.stringify([count, ...[...distinct].sort()]))
    .digest('hex')
    .slice(0, 16);
}

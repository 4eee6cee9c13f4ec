import { type Clue, strength } from './clue.ts';
import { echo, harmless, unwrapped, wrapUp } from './clues.ts';
import type { LogLine } from './lines.ts';
import { type Passage, passagesIn, type Rows } from './passages.ts';
import { shapeOf } from './shape.ts';
import { type Step, stepsIn } from './steps.ts';
import { type Gist, gistOf } from './summary.ts';

/** What one command printed: its lines as they were, and as they are matched. */
export interface Output {
  step: Step;
  lines: (LogLine | undefined)[];
  rows: Rows;
}

/** A passage that may be why the job failed. */
export interface Suspect extends Passage {
  output: Output;
  gist: Gist;
  score: number;
}

/** Tells the lines that a passing job prints too. */
type IsUsual = (text: string) => boolean;

/** What is added to a clue's strength. */
const points = {
  lastSaid: 2.5,
  sureMessage: 1.5,
  message: 0.5,
  laterFailure: -1,
  routine: -2.5,
  echo: -3.5,
  failed: 0,
  unknown: -2,
  passed: -8,
  after: -10,
};
/** When a failed command says nothing that we know, its last words are the best guess. */
const lastWords: Clue = { kind: 'other', strength: 4, head: /$/ };
const LAST_WORDS = 10;
/** An outage that a command outlived by this many lines is not why it failed. */
const OUTLIVED = 12;
/** An error that comes more often than this, while the command goes on, is part of its routine. */
const ROUTINE = 3;

/** Likeliest first. */
export function suspectsIn(lines: LogLine[], isUsual: IsUsual): Suspect[] {
  const steps = stepsIn(lines);
  const first = steps.find(({ fate }) => fate === 'failed');
  return steps
    .flatMap((step) => {
      const output = outputOf(step, lines);
      const isFailed = step.fate === 'failed';
      const standing = points[step.fate] + (isFailed && step !== first ? points.laterFailure : 0);
      return [...suspectsOf(output, isUsual), ...(isFailed ? ending(output, isUsual) : [])].map((suspect) =>
        suspect.clue.strength === strength.verdict
          ? { ...suspect, output: { ...output, step: isFailed ? step : (first ?? step) } }
          : { ...suspect, score: suspect.score + standing },
      );
    })
    .sort((a, b) => b.score - a.score);
}

function outputOf(step: Step, all: LogLine[]): Output {
  const lines = all
    .slice(step.from, step.to)
    .flatMap((line, at, kept) =>
      at > 0 && kept[at - 1]?.line !== line.line - 1 ? [undefined, line] : [line],
    );
  return {
    step,
    lines,
    rows: lines.map((line, at) => line && (at === 0 && step.command ? '' : unwrapped(line.text))),
  };
}

const isTelling = (text: string | undefined, isUsual: IsUsual) =>
  Boolean(text && !wrapUp.test(text) && !echo.test(text) && !isUsual(text));

function suspectsOf(output: Output, isUsual: IsUsual): Suspect[] {
  const { rows, step } = output;
  const found = withOneCause(
    passagesIn(rows).flatMap((passage) => unusual(passage, rows, isUsual)),
    rows,
  );
  if (found.length === 0) return [];
  const remaining = countsToEnd(rows, isUsual);
  const shapes = found.map(({ gist }) => shapeOf(gist.title + gist.message));
  const repeats = new Map<string | undefined, number>();
  for (const shape of shapes) repeats.set(shape, (repeats.get(shape) ?? 0) + 1);

  return found.map((passage, at) => {
    const { gist, to } = passage;
    const left = remaining[to] ?? 0;
    const isOutage = passage.clue.kind === 'infrastructure' && passage.clue.strength < strength.verdict;
    const isOutlived = isOutage && (left > OUTLIVED || step.fate !== 'failed');
    const clue: Clue = isOutlived
      ? { ...passage.clue, kind: 'other', strength: strength.error }
      : passage.clue;
    let score = clue.strength;
    if (clue.strength < strength.verdict && clue.kind !== 'compile' && echo.test(gist.message || gist.title))
      score += points.echo;
    // Of a tool's reports the first counts, since the rest often follow from it. Of vague lines, the last.
    if (clue.kind === 'test') score += gist.isSure ? points.sureMessage : gist.message ? points.message : 0;
    else if (clue.kind !== 'compile' && clue.kind !== 'lint') {
      score += points.lastSaid / (1 + left / 8);
      if (left > 0 && (repeats.get(shapes[at]) ?? 0) > ROUTINE) score += points.routine;
    }
    return { ...withSurroundings(passage, rows, isUsual), clue, output, score };
  });
}

type Told = Passage & { gist: Gist };

/** The passage from its first line that a passing job lacks, if it has one. */
function unusual(passage: Passage, rows: Rows, isUsual: IsUsual): Told[] {
  const heads = passage.heads.filter((at) => !isUsual(rows[at] ?? ''));
  const [head] = heads;
  if (head === undefined) {
    const gist = gistOf(passage, rows);
    return isUsual(rows[gist.at] ?? '') ? [] : [{ ...passage, gist }];
  }
  const fresh = { ...passage, heads, from: head === passage.heads[0] ? passage.from : head };
  return [{ ...fresh, gist: gistOf(fresh, rows) }];
}

/** Tests that fail one after another with the same message have one cause. */
function withOneCause(passages: Told[], rows: Rows): Told[] {
  const joined: Told[] = [];
  for (const passage of passages) {
    const last = joined.at(-1);
    const isSame =
      last?.clue === passage.clue &&
      passage.clue.kind === 'test' &&
      passage.gist.isSure &&
      /Error|not found/.test(passage.gist.message) &&
      last.gist.message === passage.gist.message;
    if (isSame && passage.from - last.to <= 4 && !rows.slice(last.to, passage.from).includes(undefined)) {
      last.to = passage.to;
      last.heads.push(...passage.heads);
    } else joined.push(passage);
  }
  return joined;
}

/** One line of a tool that we don't know is seldom all that it had to say. */
function withSurroundings(passage: Told, rows: Rows, isUsual: IsUsual): Told {
  if (passage.clue.strength >= strength.error || passage.to - passage.from > 1) return passage;
  const fits = (at: number) => isTelling(rows[at], isUsual) && !harmless.test(rows[at] ?? '');
  const after = [0, 1, 2].findIndex((ahead) => ahead === 2 || !fits(passage.to + ahead));
  return { ...passage, from: passage.from - Number(fits(passage.from - 1)), to: passage.to + after };
}

/** For each row, how much the command went on to say from there. What is indented only adds to the line above. */
function countsToEnd(rows: Rows, isUsual: IsUsual): number[] {
  const counts = new Array<number>(rows.length + 1).fill(0);
  for (let at = rows.length - 1; at >= 0; at--) {
    const text = rows[at];
    const isNews = (/^\S/.test(text ?? '') || harmless.test(text ?? '')) && isTelling(text, isUsual);
    counts[at] = (counts[at + 1] ?? 0) + (text === undefined ? 100 : Number(isNews));
  }
  return counts;
}

function ending(output: Output, isUsual: IsUsual): Suspect[] {
  const { step, lines, rows } = output;
  const tells = (at: number) => isTelling(rows[at], isUsual);
  const told = rows.findLastIndex((_, at) => tells(at));
  const last = told >= 0 ? told : lines.findLastIndex((line) => line?.text);
  if (last < 0) return [];
  let from = last;
  const isQuoted = told >= 0 ? tells : (at: number) => Boolean(lines[at]?.text);
  while (
    last - from + 1 < LAST_WORDS &&
    (isQuoted(from - 1) || (rows[from - 1] === '' && isQuoted(from - 2) && last - from + 2 < LAST_WORDS))
  )
    from--;

  const command = told < 0 ? step.command : undefined;
  const title = command ? `Failed without saying why: ${command}` : (lines[last]?.text.trim() ?? '');
  // These only pass on what an earlier command found.
  const score = /^exit\b/.test(command ?? '')
    ? -5
    : /^(?:test|\[|if \[)/.test(command ?? '')
      ? 1
      : lastWords.strength;
  const clue: Clue = command ? { ...lastWords, kind: 'command' } : lastWords;
  return [
    {
      clue,
      from,
      to: last + 1,
      heads: [last],
      output,
      gist: { title, message: '', isSure: false, at: last },
      score,
    },
  ];
}

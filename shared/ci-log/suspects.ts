import { type Clue, strength } from './clue.ts';
import { echo, harmless, wrapUp } from './clues.ts';
import { lastWordsOf } from './last-words.ts';
import type { LogLine } from './lines.ts';
import { type Passage, passagesIn, type Rows } from './passages.ts';
import { shapeOf } from './shape.ts';
import { type Output, outputOf, stepsIn } from './steps.ts';
import { gistOf, type Told } from './summary.ts';

/** A passage that may be why the job failed. */
export interface Suspect extends Told {
  output: Output;
  score: number;
}

/** Tells the lines that a passing job prints too. */
type IsUsual = (text: string) => boolean;

/** What is added to a clue's strength. */
const points = {
  lastSaid: 2.5,
  sureMessage: 1.5,
  message: 0.5,
  stack: 0.75,
  routine: -3,
  echo: -3.5,
  // By its command's fate
  laterFailure: -1,
  failed: 0,
  unknown: -2,
  passed: -8,
  after: -10,
};
/** An outage that a command outlived by this many lines is not why it failed. */
const OUTLIVED = 12;
/** An error that comes more often than this, while the command goes on, is part of its routine. */
const ROUTINE = 3;
/** And one that comes more often than this is a flood, wherever it ends. */
const FLOOD = 20;

/** Likeliest first. */
export function suspectsIn(lines: LogLine[], isUsual: IsUsual): Suspect[] {
  const steps = stepsIn(lines);
  const first = steps.find(({ fate }) => fate === 'failed');
  return steps
    .flatMap((step) => {
      const output = outputOf(step, lines);
      const isFailed = step.fate === 'failed';
      const standing = points[step.fate] + (isFailed && step !== first ? points.laterFailure : 0);
      const endings = isFailed ? lastWordsOf(output, (text) => isTelling(text, isUsual)) : [];
      const guesses = endings.map((told) => ({ ...told, output, score: told.clue.strength }));
      return [...suspectsOf(output, isUsual), ...guesses].map((suspect) =>
        suspect.clue.strength === strength.verdict
          ? { ...suspect, output: { ...output, step: isFailed ? step : (first ?? step) } }
          : { ...suspect, score: suspect.score + standing },
      );
    })
    .sort((a, b) => b.score - a.score);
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
  const openingAt = (at = 0) =>
    shapeOf(rows[at]?.slice(0, 200) ?? '')
      .split(' ', 4)
      .join(' ');
  const repeats = new Map<string, number>();
  for (const opening of found.flatMap(({ heads, gist }) => [gist.at, ...heads.slice(1)].map(openingAt)))
    repeats.set(opening, (repeats.get(opening) ?? 0) + 1);

  return found.map((passage) => {
    const left = remaining[passage.to] ?? 0;
    const isOutage = passage.clue.kind === 'infrastructure' && passage.clue.strength < strength.verdict;
    const isOutlived = isOutage && (left > OUTLIVED || step.fate !== 'failed');
    const clue: Clue = isOutlived
      ? { ...passage.clue, kind: 'other', strength: strength.error }
      : passage.clue;
    const score = scoreOf({ ...passage, clue }, rows, left, repeats.get(openingAt(passage.gist.at)) ?? 0);
    return { ...withSurroundings(passage, rows, isUsual), clue, output, score };
  });
}

/** Of a tool's reports the first counts, since the rest often follow from it. Of vague errors, the last. */
function scoreOf({ clue, gist }: Told, rows: Rows, left: number, repeats: number): number {
  if (clue.strength === strength.verdict || clue.kind === 'compile' || clue.kind === 'lint')
    return clue.strength;
  const base = clue.strength + (echo.test(gist.message || gist.title) ? points.echo : 0);
  if (clue.kind === 'test')
    return base + (gist.isSure ? points.sureMessage : gist.message ? points.message : 0);

  const score =
    base + points.lastSaid / (1 + left / 8) + (/^\s+at \S/.test(rows[gist.at + 1] ?? '') ? points.stack : 0);
  if (left > 0) return repeats > ROUTINE ? score + points.routine : score;
  return repeats > FLOOD && clue.kind === 'other' ? Math.min(score, strength.lastWords + 0.5) : score;
}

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
      !/^expect\(|assert/i.test(passage.gist.message) &&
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

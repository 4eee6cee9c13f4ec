import { unwrapped } from './clues.ts';
import type { LogLine } from './lines.ts';
import type { Rows } from './passages.ts';

/** One command of a job's script and its output. `from` and `to` index the log's lines, and `to` is past the end. */
export interface Step {
  from: number;
  to: number;
  command?: string;
  /** `after` is whatever ran once the job had failed. Without a runner's word, a fate is `unknown`. */
  fate: 'failed' | 'passed' | 'after' | 'unknown';
}

/** What one command printed: its lines as they were, and as they are matched. */
export interface Output {
  step: Step;
  lines: (LogLine | undefined)[];
  rows: Rows;
}

const exitCode = /" (?:failed and )?exited with (\d+)(?: during [\w ]{0,30})?\.$/;
const afterScript =
  /^(?:Running after[_ ]script|Uploading artifacts for failed job|Saving cache for failed job|Cleaning up (?:project directory|file based)|ERROR: Job failed)/;

export function stepsIn(lines: LogLine[]): Step[] {
  const steps = commandsIn(lines);
  const told = steps.some(({ fate }) => fate === 'failed');
  // A shell stops at the first command that fails, so that is the last to begin.
  const last = steps.findLastIndex(({ fate }) => (told ? fate === 'failed' : fate !== 'after'));
  const isSure = told || lines.some(({ text, isCommand }) => isCommand || afterScript.test(text));
  return steps.map((step, at) => {
    if (at < last) return isSure ? step : { ...step, fate: 'unknown' };
    return { ...step, fate: at === last ? 'failed' : 'after' };
  });
}

function commandsIn(lines: LogLine[]): Step[] {
  const steps: Step[] = [];
  let step: Step = { from: 0, to: 0, fate: 'passed' };
  let [isOver, inYarn] = [false, false];
  const isColoured = lines.some(({ isCommand }) => isCommand);
  const begin = (at: number, command?: string) => {
    if (at > step.from) steps.push({ ...step, to: at });
    step = { from: at, to: at, command, fate: isOver ? 'after' : 'passed' };
  };

  for (const [at, { text, isCommand }] of lines.entries()) {
    const code = text.includes('exited with') ? exitCode.exec(text)?.[1] : undefined;
    if (code) {
      if (code !== '0') step = { ...reopened(steps, step, text), fate: 'failed' };
      inYarn = false;
      begin(at + 1);
    } else if (afterScript.test(text)) {
      [isOver, inYarn] = [true, false];
      begin(at);
    } else if (text.startsWith('$ ')) {
      // Yarn, Bun and pnpm echo a package's script just as a runner echoes its own.
      const isEcho =
        inYarn || (at === step.from + 1 && /^(?:bun|pnpm) (?:run|test|build|lint)/.test(step.command ?? ''));
      if (isColoured ? isCommand : !isEcho)
        begin(at, text.slice(2).replace(/ # collapsed multi-line command$/, ''));
    } else if (/^(?:yarn (?:run|install) v|Done in \d)/.test(text)) inYarn = text.startsWith('yarn');
  }
  begin(lines.length);
  return steps;
}

/** Travis names the command that ended. Any `$` lines since it began were its output. */
function reopened(steps: Step[], current: Step, exit: string): Step {
  const isNamed = ({ command }: Step) => command !== undefined && exit.includes(`"${command.slice(0, 60)}`);
  if (isNamed(current)) return current;
  const recent = steps.slice(-50);
  const at = recent.findLastIndex((step) => isNamed(step) || step.fate === 'failed');
  const named = recent[at];
  if (!named || named.fate === 'failed') return current;
  steps.length -= recent.length - at;
  return named;
}

export function outputOf(step: Step, all: LogLine[]): Output {
  const lines = all
    .slice(step.from, step.to)
    .flatMap((line, at, kept) =>
      at > 0 && kept[at - 1]?.line !== line.line - 1 ? [undefined, line] : [line],
    );
  // The command is no part of its output. Travis quotes all its lines, before and after.
  const quote = exitCode.test(lines.at(-1)?.text ?? '')
    ? lines.findLastIndex((line) => line?.text.startsWith('The command "'))
    : -1;
  const to = quote >= 0 && lines.length - quote <= quote ? quote : lines.length;
  const from = step.command === undefined ? 0 : Math.max(lines.length - to, 1);
  return {
    step,
    lines,
    rows: lines.map((line, at) => line && (at < from || at >= to ? '' : unwrapped(line.text))),
  };
}

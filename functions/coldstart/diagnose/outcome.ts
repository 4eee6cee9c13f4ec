import type { LogLine } from '../../../shared/ci-log/lines.ts';

/** What `run.sh` said of itself. */
export interface Outcome {
  runtime?: { name: string; version: string };
  /** The wanted runtime was not the one that ran. */
  unavailable: boolean;
  done: boolean;
  /** By the step's number, with the words after its marker. */
  passed: Map<number, string>;
  failed?: { step: number; why: string };
  /** Where the cause must be: the last step that began, or the whole of a log that has no markers. */
  suspect: LogLine[];
}

export function outcomeOf(lines: LogLine[]): Outcome {
  const outcome: Outcome = { unavailable: false, done: false, passed: new Map(), suspect: lines };
  let [from, to] = [0, lines.length];
  for (const [index, { text }] of lines.entries()) {
    if (!text.startsWith('COLDSTART ')) continue;
    const [, word, subject = '', state = '', ...rest] = text.split(' ');
    if (word === 'RUNTIME') outcome.runtime ??= { name: subject, version: state };
    if (word === 'UNAVAILABLE') outcome.unavailable = true;
    if (word === 'DONE') outcome.done = true;
    if (word !== 'STEP') continue;
    if (state === 'START') [from, to] = [index + 1, lines.length];
    if (state === 'OK') outcome.passed.set(Number(subject), rest.join(' '));
    if (state === 'FAIL') [outcome.failed, to] = [{ step: Number(subject), why: rest.join(' ') }, index + 1];
  }
  return { ...outcome, done: outcome.done && !outcome.failed, suspect: lines.slice(from, to) };
}

import { type Clue, strength } from './clue.ts';
import { harmless } from './clues.ts';
import type { Output } from './steps.ts';
import type { Told } from './summary.ts';

const MAX_LINES = 10;

/** These only pass on what an earlier command found. */
const relays: [command: RegExp, strength: number][] = [
  [/^exit\b/, -5],
  [/^(?:test|\[|if \[)/, 1],
];

const guess = (kind: Clue['kind'], strength: number): Clue => ({ kind, strength, head: /$/ });

/** When a failed command says nothing that we know, the end of its output is the best guess. */
export function lastWordsOf({ step, lines, rows }: Output, isTelling: (text?: string) => boolean): Told[] {
  const passage = (clue: Clue, at: number, title: string, isQuoted: (at: number) => boolean): Told[] => {
    let from = at;
    for (let above = at - 1; above > at - MAX_LINES; above--) {
      if (isQuoted(above)) from = above;
      else if (rows[above] !== '' || above < from - 1) break;
    }
    return [{ clue, from, to: at + 1, heads: [at], gist: { title, message: '', isSure: false, at } }];
  };

  const told = rows.findLastIndex(isTelling);
  const said = rows[told];
  if (said) {
    const clue = guess('other', harmless.test(said) ? strength.hint + 0.5 : strength.lastWords);
    return passage(clue, told, said.trim(), (at) => isTelling(rows[at]));
  }

  const last = lines.findLastIndex((line) => line?.text);
  const isWritten = (at: number) => Boolean(lines[at]?.text);
  const { command } = step;
  if (command === undefined)
    return last < 0
      ? []
      : passage(guess('other', strength.lastWords), last, lines[last]?.text.trim() ?? '', isWritten);
  const [, sureness = strength.lastWords] = relays.find(([relay]) => relay.test(command)) ?? [];
  return passage(guess('command', sureness), last, `Failed without saying why: ${command}`, isWritten);
}

import type { KeptAttempt } from '../roll/roll.ts';
import { code, type Markdown, md } from './markdown.ts';

/** The step, what was expected and what was found. Nothing for a check that held. */
export function whereItStopped({ reason, mismatch, steps }: KeptAttempt): Markdown | undefined {
  const stopped = steps.findIndex(({ ok }) => !ok);
  const step = steps[stopped];
  const at = step && md`Step ${stopped + 1}, ${code(step.sentence)}: `;
  if (mismatch) return md`${at}expected ${code(mismatch.expected)}, found ${code(mismatch.found)}.`;
  return reason ? md`${at}${code(reason, 700)}` : undefined;
}

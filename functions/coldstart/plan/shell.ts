import { parse } from 'shell-quote';
import { isOneLine } from '../../../shared/coldstart/plan.ts';

/** A line's commands, each as it was typed. */
export function commandsOn(line: string): string[] {
  if (!isOneLine(line)) return [line];
  // A step whose failure is hidden would prove nothing.
  const bare = line
    .replace(/\s(#|\/\/)\s[^"']*$/, '')
    .trimEnd()
    .replace(/\|\| *(true|:|exit 0)$/, '')
    .trimEnd();
  const pieces = bare.split(/&&|;/).map((piece) => piece.trim());
  const joints = tokensOf(bare).filter(
    (token) => typeof token === 'object' && 'op' in token && /^(&&|;)$/.test(token.op),
  );
  return (pieces.length === joints.length + 1 ? pieces : [bare]).filter(Boolean);
}

function tokensOf(command: string): ReturnType<typeof parse> {
  try {
    return parse(command, (name) => `$${name}`);
  } catch {
    return [];
  }
}

/** The program and its arguments, less the variables set for it. */
export function wordsOf(command: string): string[] {
  const words = tokensOf(command).flatMap((token) =>
    typeof token === 'string' ? [token] : 'pattern' in token ? [token.pattern] : [],
  );
  const first = words.findIndex((word) => !/^\w+=/.test(word));
  return first < 0 ? [] : words.slice(first);
}

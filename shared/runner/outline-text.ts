import { quote } from '../plan/tokens.ts';
import type { OutlineNode } from './runner.ts';

/** The node as a step's target is written, so that it can be pasted into one; and its details. */
export function outlineLine({ depth, role, name, details }: OutlineNode): [target: string, details: string] {
  return [
    `${'  '.repeat(depth)}${role}${name && ` ${quote(name)}`}`,
    details.length > 0 ? ` (${details.join(', ')})` : '',
  ];
}

import { block, type Markdown } from '../../../shared/note/markdown.ts';

/** Past this, GitLab draws a diagram only when it is clicked. */
const MAX_CHARACTERS = 1900;
const MAX_LABEL = 44;

interface Box {
  id: string;
  label: string;
  /** What the note is about. */
  isSubject?: boolean;
}

export interface Arrow {
  from: Box;
  to: Box;
  /** It stands for more steps than one. */
  isDotted?: boolean;
}

/** All but letters, digits, `./-` and an underscore within a word is escaped, so no name can be read as Mermaid's syntax. */
function labelOf(text: string): string {
  const characters = [...text];
  const shown = characters.length > MAX_LABEL ? ['…', ...characters.slice(1 - MAX_LABEL)] : characters;
  const escaped = shown
    .join('')
    .replace(/[^\p{L}\p{N}./_-]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, (one) => `#${one.codePointAt(0)};`);
  return escaped || '#32;';
}

/** A Mermaid flowchart of as many of the arrows as fit, first ones first. */
export function flowchart(arrows: Arrow[]): Markdown | undefined {
  const ids = new Map<string, string>();
  function written({ id, label, isSubject }: Box): string {
    const known = ids.get(id);
    if (known) return known;
    const name = `n${ids.size}`;
    ids.set(id, name);
    return isSubject ? `${name}[["${labelOf(label)}"]]` : `${name}("${labelOf(label)}")`;
  }
  let source = 'flowchart TD';
  for (const { from, to, isDotted } of arrows) {
    const line = `\n  ${written(from)} ${isDotted ? '-.->' : '-->'} ${written(to)}`;
    if (source.length + line.length > MAX_CHARACTERS) break;
    source += line;
  }
  return arrows.length > 0 ? block(source, 'mermaid') : undefined;
}

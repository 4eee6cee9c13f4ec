import type { Markdown } from '../../../shared/note/markdown.ts';
import { terminalText } from '../../../shared/note/render.ts';
import type { Invocation } from '../options.ts';
import { exitStatus, type Outcome } from '../terminal.ts';

/** The note that GitLab would get, laid out for a terminal unless its Markdown is asked for. */
export function outcomeOf({ markdown, json }: Invocation, data: object, note: Markdown): Outcome {
  // A terminal draws no diagram, so its heading goes too.
  const text = json ? '' : markdown ? note.source : terminalText(note).replace(/^Call graph\n\n/gm, '');
  return { status: exitStatus.fine, json: data, lines: text.replaceAll('\t', '    ').split('\n') };
}

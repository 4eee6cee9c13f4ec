import MarkdownIt from 'markdown-it';
import { clip, withoutComments } from '../../../shared/input/words.ts';
import { withoutOurSection } from '../files/readme.ts';

/** A line of a README or guide. */
export interface DocLine {
  /** `file:line`. */
  source: string;
  text: string;
  /** A line of a shell block, or else prose. */
  isCommand: boolean;
  /** The headings above it, outermost first, less the document's title. */
  headings: string[];
}

export interface Block {
  /** From 0. */
  at: number;
  lines: string[];
  level?: number;
  /** Only code has one, and it may be empty. */
  language?: string;
}

/** Each line is judged by the headings above it. */
const MAX_HEADING = 200;

// biome-ignore lint/suspicious/noControlCharactersInRegex: they come along with text from a terminal
const pastedCodes = /\0|\x1b\[[\d;]{0,20}m/g;

const markdown = new MarkdownIt({ html: false });
const shellLanguage =
  /^(|(ba|z)?sh|shell|shell[-_]?(session|script)|sh-session|console|terminal|text|plain(text)?|none|cli|npm)$/i;
const prompt = /^(?:\([\w.-]+\) ?)?[$%>❯] +/;

export async function documentLines(path: string, written: string): Promise<DocLine[]> {
  const text = withoutComments(withoutOurSection(written)).replace(pastedCodes, '').replaceAll('\u00a0', ' ');
  const blocks = /\.rst$/i.test(path)
    ? (await import('./rst.ts')).rstBlocks(path, text)
    : markdownBlocks(text);
  const title = blocks.find(({ level }) => level);
  const headings: string[] = [];
  return blocks.flatMap((block) => {
    const { at, lines, level, language } = block;
    if (level) {
      headings.length = level - 1;
      if (block !== title || level > 1) headings.push(clip(lines.join(' '), MAX_HEADING));
      const [, command] = /^`([^`]+ [^`]+)`$/.exec(lines.join(' ')) ?? [];
      const source = `${path}:${at + 1}`;
      return command ? [{ source, text: command, isCommand: true, headings: headings.filter(Boolean) }] : [];
    }
    const isCommand = language !== undefined;
    if (isCommand && !shellLanguage.test(language)) return [];
    return (isCommand ? commandsIn(lines) : lines).flatMap((line, offset) =>
      line.trim()
        ? [
            {
              source: `${path}:${at + offset + 1}`,
              text: line.trim(),
              isCommand,
              headings: headings.filter(Boolean),
            },
          ]
        : [],
    );
  });
}

/** Each command on the line where it starts. Where a block has prompts, its other lines are output. */
function commandsIn(written: string[]): string[] {
  const lines = written.map((line) => line.trim());
  for (let at = lines.length - 2; at >= 0; at--)
    if (lines[at]?.endsWith('\\'))
      lines.splice(at, 2, `${lines[at]?.slice(0, -1).trim()} ${lines[at + 1]}`, '');
  const hasPrompts = lines.some((line) => /^(\([\w.-]+\) ?)?\$ /.test(line));
  return lines.map((line) =>
    line.startsWith('#') || (hasPrompts && !prompt.test(line)) ? '' : line.replace(prompt, ''),
  );
}

function markdownBlocks(text: string): Block[] {
  const [tokens, written] = [markdown.parse(text, {}), text.split('\n')];
  let at = 0;
  return tokens.flatMap(({ type, map, content, info }, index): Block[] => {
    at = map?.[0] ?? at;
    const [lines, opener] = [content.split('\n'), tokens[index - 1]];
    if (type === 'fence') return [{ at: at + 1, lines, language: info.trim().split(/[\s{,]/)[0] ?? '' }];
    if (type === 'code_block') return [{ at, lines, language: '' }];
    // A table's row is one line, so that a name stays beside its version.
    if (type === 'tr_open') return [{ at, lines: [written[at] ?? ''] }];
    if (type !== 'inline' || /^t[dh]_open$/.test(opener?.type ?? '')) return [];
    return [{ at, lines, level: opener?.type === 'heading_open' ? Number(opener.tag[1]) : undefined }];
  });
}

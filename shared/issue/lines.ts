import type { Token } from 'markdown-it';
import { withoutComments } from '../input/words.ts';
import { type Markup, markupReader } from './markup.ts';

/** One line of an issue as its reader sees it, whatever Markdown made it. */
export interface Line {
  kind: 'heading' | 'summary' | 'item' | 'text' | 'code' | 'columns' | 'row' | 'proof' | 'break';
  /** Without markup. For a proof fence, its content. */
  text: string;
  /** As typed, less the bullet and the checkbox. */
  source: string;
  number: number;
  /** How many lists it is inside. */
  depth: number;
  /** A heading's level. */
  level?: number;
  /** The start of the line that is bold or italic. */
  stressed?: string;
  checkbox?: boolean;
  /** It follows another line of the same paragraph. */
  continues?: boolean;
  cells?: string[];
}

const quickAction =
  /^\/(assign|assign_reviewer|award|blocked_by|blocks|cc|close|confidential|copy_metadata|due|epic|estimate|health_status|iteration|label|labels|lock|milestone|parent|relabel|relate|reopen|set_parent|severity|spend|status|subscribe|title|todo|type|unassign|unlabel|weight)(\s|$)/i;
const pastedBullet = /^(?:[•●▪■‣·・☐☑✅✔]\ufe0f?|([◦○▫])|\d+[、）]|[-*](?=\[))\s*/u;
const checkbox = /^\\?\[([ xX~]?)\\?\](?![(\]])\s*/;

/** Text copied from a web page has no-break spaces here too, where Markdown takes only plain ones. */
const lineStart = /^[\p{Zs}\t>]*(?:(?:[-*+]|#{1,6}|\d{1,9}[.)])\p{Zs}+(?:\[\p{Zs}\])?)?/gmu;

/** How often text that is indented too far is read again. */
const MAX_REREADINGS = 8;

/** Throws BadInput for an issue that has too much markup to read quickly. */
export function linesOf(description: string, markup = markupReader(), firstLine = 1, rereadings = 0): Line[] {
  const lines: Line[] = [];
  let depth = 0;
  let opensItem = false;
  let row: Line | undefined;

  const tokens = markup.blocks(
    description.replace(lineStart, (start) => start.replace(/(?! )\p{Zs}/gu, ' ')),
  );
  for (const [index, token] of tokens.entries()) {
    const number = firstLine + (token.map?.[0] ?? 0);
    const blank = { text: '', source: '', number, depth };
    const opener = tokens[index - 1];
    switch (token.type) {
      case 'list_item_open':
      case 'list_item_close':
        depth += token.nesting;
        opensItem = token.nesting > 0;
        break;
      case 'hr':
        lines.push({ ...blank, kind: 'break' });
        break;
      case 'tr_open':
        row = { ...blank, kind: opener?.type === 'thead_open' ? 'columns' : 'row', cells: [] };
        lines.push(row);
        break;
      case 'table_close':
        row = undefined;
        break;
      case 'fence':
      case 'code_block':
        for (const line of codeLines(token, markup, blank, rereadings)) lines.push(line);
        break;
      case 'html_block':
        // Several items may share one line of HTML.
        for (const line of htmlLines(token.content, markup, number, rereadings))
          lines.push({
            ...line,
            depth: line.depth + depth,
            number: Math.min(line.number, firstLine + (token.map?.[1] ?? 1) - 1),
          });
        break;
      case 'inline':
        if (row) row.cells?.push(rendered(token.content, markup).text);
        else if (opener?.type === 'heading_open') {
          lines.push({
            ...blank,
            ...rendered(token.content, markup),
            kind: 'heading',
            level: Number(opener.tag[1]),
          });
        } else for (const line of paragraphLines(token.content, markup, blank, opensItem)) lines.push(line);
        opensItem = false;
    }
  }
  return lines;
}

type Place = Omit<Line, 'kind'>;

function paragraphLines(content: string, markup: Markup, place: Place, opensItem: boolean): Line[] {
  return withoutComments(content)
    .split('\n')
    .flatMap((typed, index): Line[] => {
      const bullet = pastedBullet.exec(typed.trim());
      const afterBullet = typed.trim().slice(bullet?.[0].length);
      const box = checkbox.exec(afterBullet);
      const source = afterBullet.slice(box?.[0].length);
      const isItem = opensItem && index === 0;
      if (quickAction.test(typed.trim()) || (source === '' && !isItem)) return [];
      const pasted = !isItem && Boolean(bullet || box);
      return [
        {
          // GitLab strikes out an item marked [~]: it doesn't apply.
          ...rendered(box?.[1] === '~' ? '' : source, markup),
          kind: isItem || pasted ? 'item' : 'text',
          number: place.number + index,
          depth: place.depth + (pasted ? 1 : 0) + (bullet?.[1] ? 1 : 0),
          checkbox: box !== null,
          continues: index > 0,
        },
      ];
    });
}

function codeLines({ content, info, type }: Token, markup: Markup, place: Place, rereadings: number): Line[] {
  const number = place.number + (type === 'fence' ? 1 : 0);
  if (/^proof\b/i.test(info.trim())) return [{ ...place, kind: 'proof', text: content, number }];
  // Text that is only indented too far is still text.
  if (type === 'code_block' && rereadings < MAX_REREADINGS)
    return linesOf(content, markup, number, rereadings + 1).map((line) => ({
      ...line,
      depth: line.depth + place.depth,
    }));
  return content.split('\n').flatMap((source, index): Line[] => {
    // A fence that was never closed swallows the headings after it.
    const [, hashes, title = ''] = /^(#{2,6}) (.*)/.exec(source) ?? [];
    const line = { ...place, source, text: source.trim(), number: number + index };
    if (hashes) return [{ ...line, kind: 'heading', text: title, level: hashes.length }];
    return line.text ? [{ ...line, kind: 'code' }] : [];
  });
}

/** Markdown doesn't look inside an HTML block, so its few structural tags are read here. */
function htmlLines(html: string, markup: Markup, firstLine: number, rereadings: number): Line[] {
  const [summary, end] = ['\u2402', '\u2403'];
  const text = withoutComments(html)
    .replace(
      /<summary[^<>]*>(\s*)([^\n]*)/gi,
      (_, space, rest) => `${space}# ${summary}${rest.replace(/<\/summary>(?=.*[^\s>]$)/i, '\n')}`,
    )
    .replace(/<\/details>/gi, `# ${end}`)
    .replace(/<h([1-6])[^<>]*>/gi, (_, level) => `${'#'.repeat(Number(level))} `)
    .replace(/(?<=\S.{0,3})<li[^<>]*>/gi, '\n- ')
    .replace(/<li[^<>]*>/gi, '- ')
    .replace(/<\/?(b|strong)>/gi, '**')
    .replace(/<[^<>]*>/g, '')
    .replace(/</g, '&lt;');
  return linesOf(text, markup, firstLine, rereadings).map((line) => {
    if (line.text.includes(end)) return { ...line, kind: 'break' };
    return line.text.startsWith(summary)
      ? { ...line, kind: 'summary', text: line.text.slice(1).trim() }
      : line;
  });
}

function rendered(source: string, markup: Markup): Pick<Line, 'text' | 'source' | 'stressed'> {
  const tokens = markup.inline(source);
  let text = tokens ? '' : source;
  let stressed = '';
  let stress = 0;
  let struck = 0;
  for (const token of tokens ?? []) {
    if (token.tag === 'strong' || token.tag === 'em') stress += token.nesting;
    else if (token.tag === 's') struck += token.nesting;
    else if (/^<\/?(b|strong|i|em|u)>$/i.test(token.content)) stress += token.content[1] === '/' ? -1 : 1;
    else if (/^<br\b/i.test(token.content)) text += ' ';
    else if (
      struck === 0 &&
      token.type !== 'image' &&
      !/^<(\/|(a|span|img|p|kbd|code|sub|sup)\b)/i.test(token.type === 'html_inline' ? token.content : '')
    ) {
      // An emoji may stand before the stressed words.
      const leads = stressed.length === text.length || !/[\p{L}\p{N}]/u.test(text);
      text += token.content;
      if (stress > 0 && leads) stressed = text;
    }
  }
  return { source, text: text.replace(/\s+/g, ' ').trim(), stressed: stressed.trim() };
}

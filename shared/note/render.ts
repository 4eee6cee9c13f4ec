import MarkdownIt from 'markdown-it';
import type { Markdown } from './markdown.ts';

type Token = ReturnType<InstanceType<typeof MarkdownIt>['parse']>[number];

interface Dialect {
  text(words: string): string;
  code(words: string): string;
  bold: string;
  link(url: string): [open: string, close: string];
}

function inline(tokens: Token[] | null, dialect: Dialect): string {
  let [line, closing] = ['', ''];
  for (const token of tokens ?? []) {
    if (token.type === 'link_open') {
      const [opening, end] = dialect.link(String(token.attrGet('href')));
      [line, closing] = [line + opening, end];
    } else if (token.type === 'link_close') line += closing;
    else if (token.type === 'hardbreak') line += '\n     ';
    else if (token.tag === 'strong') line += dialect.bold;
    else line += token.tag === 'code' ? dialect.code(token.content) : dialect.text(token.content);
  }
  return line;
}

function rewrite({ source }: Markdown, dialect: Dialect): string {
  return new MarkdownIt()
    .parse(source, {})
    .flatMap(({ type, children, level }) =>
      type === 'inline' ? [(level > 1 ? '• ' : '') + inline(children, dialect)] : [],
    )
    .join('\n');
}

const plain: Dialect = { text: String, code: String, bold: '', link: (url) => ['', ` (${url})`] };

/** A whole note, with nothing folded and without its diagrams. */
export function terminalText({ source }: Markdown): string {
  let [text, bullet] = ['', ''];
  for (const { type, info, content, children } of new MarkdownIt({ html: true }).parse(source, {})) {
    if (type === 'list_item_open') bullet = info ? `  ${info}. ` : '  • ';
    else if (type.endsWith('list_close')) [text, bullet] = [`${text}\n`, ''];
    else if (type === 'inline') text += `${bullet}${inline(children, plain)}\n${bullet ? '' : '\n'}`;
    else if (type === 'fence' && info !== 'mermaid') text += `${content.replace(/^(?=.)/gm, '    ')}\n`;
    else if (type === 'html_block')
      text += content
        .replace(/<[^>]*>/g, '')
        .replace(/(.+)\n?|\n/, (_, summary) => (summary ? `${summary}:\n\n` : ''));
  }
  return text.trimEnd();
}

export function plainText(markdown: Markdown): string {
  return rewrite(markdown, plain);
}

/** For Slack, and for the chats that take its webhooks. Some of those ring everyone at a bare "@here". */
export function slackText(markdown: Markdown): string {
  const text = (words: string) =>
    words
      .replaceAll('&', '&amp;')
      .replaceAll('<', '&lt;')
      .replaceAll('>', '&gt;')
      .replace(/@(?=(all|channel|everyone|here)\b)/gi, '@\u2060');
  return rewrite(markdown, {
    text,
    code: (words) => `\`${text(words).replaceAll('`', "'")}\``,
    bold: '*',
    link: (url) => [`<${text(url)}|`, '>'],
  });
}

import MarkdownIt from 'markdown-it';
import type { Markdown } from './markdown.ts';

interface Dialect {
  text(words: string): string;
  code(words: string): string;
  bold: string;
  link(url: string): [open: string, close: string];
}

function rewrite({ source }: Markdown, dialect: Dialect): string {
  const lines: string[] = [];
  for (const { type, children, level } of new MarkdownIt().parse(source, {})) {
    if (type !== 'inline') continue;
    let [line, closing] = [level > 1 ? '• ' : '', ''];
    for (const token of children ?? []) {
      if (token.type === 'link_open') {
        const [opening, end] = dialect.link(String(token.attrGet('href')));
        [line, closing] = [line + opening, end];
      } else if (token.type === 'link_close') line += closing;
      else if (token.tag === 'strong') line += dialect.bold;
      else line += token.tag === 'code' ? dialect.code(token.content) : dialect.text(token.content);
    }
    lines.push(line);
  }
  return lines.join('\n');
}

export function plainText(markdown: Markdown): string {
  return rewrite(markdown, { text: String, code: String, bold: '', link: (url) => ['', ` (${url})`] });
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

import { clip } from '../input/words.ts';
import { short } from '../roll/verdict.ts';

/** Markdown that we wrote. Outside text gets in only through `code`, so it can't be anything but text. */
export class Markdown {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

type Part = Markdown | number | false | undefined;

/** A template that takes no strings: there is no way to forget the escaping. */
export function md(literals: TemplateStringsArray, ...parts: Part[]): Markdown {
  const written = parts.map((part) =>
    part instanceof Markdown ? part.source : part === false ? '' : String(part ?? ''),
  );
  return new Markdown(String.raw({ raw: literals }, ...written));
}

const longestRunIn = (text: string) =>
  (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);

/** Markers are looked for in a note's source, where code hides nothing. */
const inert = (text: string) => text.replaceAll('<!--', '<!\u2060--');

/** Text on one line in a code span, where GitLab sees no quick action, mention, link or markup. */
export function code(text: string, length = 400): Markdown {
  const line = clip(text.replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ').trim(), length) || ' ';
  const longestRun = longestRunIn(line);
  const [fence, padding] = ['`'.repeat(longestRun + 1), longestRun > 0 ? ' ' : ''];
  return new Markdown(`${fence}${padding}${inert(line)}${padding}${fence}`);
}

/** Text as it is, in a fenced block that it can't close. */
export function block(text: string, language = ''): Markdown {
  const shown = inert(text.replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, ''));
  const [lines, fence] = [
    shown.replace(/\n$/, '').split('\n'),
    '`'.repeat(Math.max(longestRunIn(shown) + 1, 3)),
  ];
  // Older GitLabs find quick actions and long quotations with a pattern that a longer fence fools. An indent is dropped on display.
  const indent = lines.some((line) => /^(\/|>>>)/.test(line)) ? ' ' : '';
  return new Markdown(
    [fence + language.replace(/\W/g, ''), ...lines, fence].map((line) => indent + line).join('\n'),
  );
}

export function folded(summary: Markdown, ...parts: Part[]): Markdown {
  // On a tag's own line, a code span would be read as HTML.
  const title = summary.source.includes('`') ? md`\n\n${summary}\n\n` : summary;
  return paragraphs(md`<details><summary>${title}</summary>`, ...parts, md`</details>`);
}

function destination(url: string): string {
  return url.replace(/[^\w\-.~:/?#@!$&*+,;=%]/gu, (character) =>
    Buffer.from(character).toString('hex').replace(/../g, '%$&'),
  );
}

export function link(label: Markdown, url: string): Markdown {
  // At the start of a line, "[…]:" defines a reference, whatever code span it ends in.
  return new Markdown(`[${label.source.replaceAll(']:', ']\u2060:')}](${destination(url)})`);
}

export function image(label: Markdown, url: string, width: number): Markdown {
  return md`!${link(label, url)}{width=${width}}`;
}

export function joined(parts: Part[], separator: string): Markdown {
  return new Markdown(
    parts.flatMap((part) => (part instanceof Markdown && part.source ? [part.source] : [])).join(separator),
  );
}

export function paragraphs(...parts: Part[]): Markdown {
  return joined(parts, '\n\n');
}

/** An item's later lines are indented, or a block in it would end early and spill its text. */
function item(mark: string, { source }: Markdown): Markdown {
  return new Markdown(`${mark} ${source.replaceAll('\n', `\n ${' '.repeat(mark.length)}`)}`);
}

export function bullets(items: Markdown[]): Markdown {
  return joined(
    items.map((one) => item('-', one)),
    '\n',
  );
}

export function numbered(items: Markdown[]): Markdown {
  return joined(
    items.map((one, at) => item(`${at + 1}.`, one)),
    '\n',
  );
}

const MAX_LISTED = 5;

/** Such as "a, b and c", or the first few "and 7 more". */
export function listed(items: Markdown[]): Markdown {
  const shown =
    items.length > MAX_LISTED
      ? [...items.slice(0, MAX_LISTED), md`${items.length - MAX_LISTED} more`]
      : items;
  return joined([joined(shown.slice(0, -1), ', '), shown.at(-1)], ' and ');
}

export function issueList(issues: number[]): Markdown {
  return listed(issues.map((issue) => md`#${issue}`));
}

export function commitCode(commit: string): Markdown {
  return code(short(commit));
}

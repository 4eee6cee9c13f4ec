import { counted } from '../../../shared/input/words.ts';
import { block, bullets, code, link, Markdown, md, paragraphs } from '../../../shared/note/markdown.ts';
import { fileNameOf } from '../code/files.ts';
import { MAIN, type Piece, TOP_LEVEL } from '../code/module.ts';

/** Names a file or a line of one commit, and links to it where there is somewhere to link. */
export type Cite = (path: string, line?: number) => Markdown;

export function citing(addressOf?: (path: string, line?: number) => string): Cite {
  return (path, line) => {
    const label = code(line ? `${path}:${line}` : path);
    return addressOf ? link(label, addressOf(path, line)) : label;
  };
}

/** Words that are written in our own source, and chosen at run time. */
export const ours = (words: string) => new Markdown(words);
export const count = (number: number, noun: string, plural?: string) => ours(counted(number, noun, plural));

/** What a reader would call it. Code with no name goes by its file's. */
export function nameOf({ name, kind, path }: Piece): string {
  const plain = name.replace(/^exports\./, '');
  const isNameless =
    kind === 'export' || kind === 'star' || [TOP_LEVEL, MAIN, 'default', 'exports'].includes(plain);
  return isNameless ? fileNameOf(path) : plain;
}

/** Such as "`total` in `src/cart.ts:12`". */
export function placed(cite: Cite, piece: Piece): Markdown {
  const name = nameOf(piece);
  return md`${name !== fileNameOf(piece.path) && md`${code(name)} in `}${cite(piece.path, piece.line)}`;
}

/** A list that owns up to what it leaves out. */
export function firstFew<T>(items: T[], most: number, write: (item: T) => Markdown): Markdown {
  const rest = items.length - most;
  return bullets([...items.slice(0, most).map(write), ...(rest > 0 ? [md`and ${rest} more`] : [])]);
}

export function testsToRun(cite: Cite, tests: string[], commands: string[]): Markdown {
  return paragraphs(
    firstFew(tests, 10, (path) => cite(path)),
    block(commands.slice(0, 10).join('\n'), 'shell'),
  );
}

import MarkdownIt, { type Token } from 'markdown-it';
import { BadInput } from '../input/problem.ts';

/** Reading takes time by the piece, not by the byte, and anybody may send an issue to be read. */
const MAX_PIECES = 50_000;

/** Text without any of these is plain. */
const signs = /[\\`*_~[<&\0]/g;

const parser = new MarkdownIt({ html: true });
// Blocks alone. What is inside them is read a line at a time.
const blockParser = new MarkdownIt({ html: true }).disable('inline');
// They are counted as they are made, since a short table can stand for a great many empty cells.
blockParser.block.State = class extends blockParser.block.State {
  override push(type: string, tag: string, nesting: -1 | 0 | 1): Token {
    if (nesting >= 0) (this.env as { spend(pieces: number): void }).spend(1);
    return super.push(type, tag, nesting);
  }
};

export type Markup = ReturnType<typeof markupReader>;

/** Parses one issue's Markdown, and throws once there has been too much of it. */
export function markupReader() {
  let left = MAX_PIECES;
  function spend(pieces: number): void {
    left -= pieces;
    if (left < 0)
      throw new BadInput(
        'an issue may have 50,000 lines, blocks and signs of markup in all. Attach a long log as a file',
      );
  }
  return {
    blocks(text: string): Token[] {
      spend(text.split(/\r\n?|\n/, MAX_PIECES + 1).length);
      return blockParser.parse(text, { spend });
    },
    /** Undefined for plain text. */
    inline(text: string): Token[] | undefined {
      const count = text.length - text.replace(signs, '').length;
      spend(count);
      return count > 0 ? (parser.parseInline(text, {})[0]?.children ?? []) : undefined;
    },
  };
}

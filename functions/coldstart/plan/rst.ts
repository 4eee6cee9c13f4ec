import { Language, type Node, Parser, type Tree } from 'web-tree-sitter';
import { BadInput } from '../../../shared/input/problem.ts';
import type { Block } from './document.ts';
import grammar from './rst-grammar.ts';

// What it would print as it aborts is also thrown.
await Parser.init({ printErr() {} });
const rst = await Language.load(grammar);

const codeDirective = /^(code(-block)?|sourcecode|prompt|parsed-literal)$/i;
/** These hold more reST, which the grammar leaves as text. */
const nestingDirective =
  /^(note|tip|hint|important|attention|caution|warning|admonition|topic|container|(group-)?tab(s|-set|-item)?)$/i;
const MAX_NESTING = 4;
/**
 * The parser reads to the end of a paragraph again for each mark that is never closed. Its work is
 * counted, not timed, so that a slow machine refuses no more than a fast one. A megabyte of real reST costs about 65,000.
 */
const MAX_WORK = 80_000;
const CHUNK = 256;
/** By how long each takes: reading a chunk, the hundred steps between two reports of progress, and starting. */
const cost = { chunk: 3, steps: 4, start: 10 };
/** Twice the longest command, so that what is left of a line is never taken for one. */
const overlong = /^(.{4000}).+/gm;

type RstBlock = Block & { underline?: string };

export function rstBlocks(path: string, text: string): Block[] {
  let blocks: RstBlock[];
  try {
    blocks = blocksIn(text.replace(overlong, '$1'), { left: MAX_WORK });
  } catch (cause) {
    throw new BadInput(
      `${path} can't be read: its reST is nested too deeply, is too dense, or has too much unclosed markup`,
      { cause },
    );
  }
  // A title's level is the order in which its kind of underline first appears.
  const underlines = [...new Set(blocks.flatMap(({ underline }) => underline ?? []))];
  return blocks.map(({ underline, ...block }) =>
    underline ? { ...block, level: underlines.indexOf(underline) + 1 } : block,
  );
}

function blocksIn(text: string, work: { left: number }, nesting = 0): RstBlock[] {
  const inside = (body: Node) =>
    nesting < MAX_NESTING
      ? blocksIn(dedented(body.text), work, nesting + 1).map((block) => ({
          ...block,
          at: block.at + body.startPosition.row,
        }))
      : [];
  function isSpent(more: number): boolean {
    work.left -= more;
    return work.left < 0;
  }
  const parser = new Parser().setLanguage(rst);
  let tree: Tree | null = null;
  let isParsing = true;
  try {
    tree = parser.parse((at) => (isParsing && isSpent(cost.chunk) ? '' : text.slice(at, at + CHUNK)), null, {
      progressCallback: () => isSpent(cost.steps),
    });
    // The tree gets its nodes' text in the same way.
    isParsing = false;
    if (!tree || isSpent(cost.start)) throw new Error('Too much work');
    return blocksOf(tree.rootNode, inside);
  } finally {
    tree?.delete();
    parser.delete();
  }
}

const part = (node: Node | undefined, type: string) =>
  node?.namedChildren.find((child) => child.type === type);

function prose({ startPosition }: Node, text: string): Block {
  return { at: startPosition.row, lines: text.replaceAll('``', '`').split('\n') };
}

function code({ startPosition, text }: Node, language = ''): Block {
  return { at: startPosition.row, lines: text.split('\n'), language };
}

function blocksOf(node: Node, inside: (body: Node) => RstBlock[]): RstBlock[] {
  switch (node.type) {
    case 'section': {
      const title = part(node, 'title') ?? node;
      const hasOverline = title.startIndex > node.startIndex;
      return [{ ...prose(title, title.text), underline: `${node.text.trimEnd().at(-1)}${hasOverline}` }];
    }
    case 'paragraph':
    case 'term':
    case 'line': {
      const literal = part(node, 'literal_block');
      return literal
        ? [prose(node, node.text.slice(0, literal.startIndex - node.startIndex)), code(literal)]
        : [prose(node, node.text)];
    }
    case 'literal_block':
      return [code(node)];
    case 'directive': {
      const [name, body] = [part(node, 'type')?.text ?? '', part(node, 'body')];
      const content = part(body, 'content');
      if (content && codeDirective.test(name))
        return [code(content, part(body, 'arguments')?.text.split(/\s/)[0])];
      return body && nestingDirective.test(name) ? inside(body) : [];
    }
    default:
      // Whoever ends a term with "::" has left out the blank line before a literal block.
      return node.type === 'definition' && node.previousNamedSibling?.text.endsWith('::')
        ? [code(node)]
        : node.namedChildren.flatMap((child) => blocksOf(child, inside));
  }
}

/** A directive's body starts on the directive's own line, so its margin is that of the other lines. */
function dedented(body: string): string {
  const [first = '', ...rest] = body.split('\n');
  const margin = rest.reduce(
    (least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least),
    Infinity,
  );
  return [first, ...rest.map((line) => line.slice(margin))].join('\n');
}

import {
  Composer,
  type CST,
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  type Node,
  Parser,
  type Scalar,
  type YAMLMap,
} from 'yaml';

// The library's own shortcuts overflow the stack on deep nesting, and are quadratic in keys and in aliases.

const MAX_DEPTH = 100;
const MAX_ALIASED = 1024 * 1024;
/** What a value counts for against that, besides its text. */
const VALUE_WEIGHT = 16;
const TOO_DEEP = `it is nested over ${MAX_DEPTH} deep`;

export class YamlFault extends Error {
  readonly offset: number;

  constructor(message: string, offset = 0) {
    super(message);
    this.offset = offset;
  }
}

function* tokensOf(source: string): Generator<CST.Token> {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(source)) {
    for (const token of parser.next(lexeme)) {
      yield token;
      if (token.type === 'error') return;
    }
    if (parser.stack.length > MAX_DEPTH) throw new YamlFault(TOO_DEEP, parser.offset);
  }
  yield* parser.end();
}

/** The first two documents, or an empty one. Throws the first YamlFault, since later ones are mostly its echoes. */
export function yamlDocuments(source: string): [Document.Parsed, Document.Parsed?] {
  const [first, second] = new Composer({ uniqueKeys: false }).compose(tokensOf(source), true, source.length);
  const [error] = [first, second].flatMap((document) => document?.errors ?? []);
  if (error || !first) throw new YamlFault(error?.message ?? 'it is empty', error?.pos[0]);
  return [first, second];
}

export interface Manner {
  /** What a value is read as, given the keys that lead to it. */
  scalar(node: Scalar, keys: string[]): unknown;
  /** Nothing, for a list that was meant as one. */
  listAsText?(node: Node): string | undefined;
  /** GitLab takes the last of two equal keys. In our own files, one of them is a slip. */
  lastKeyWins?: boolean;
}

/** A document as plain data, with its aliases and merges written out. Throws YamlFault. */
export function dataOf(document: Document.Parsed, manner: Manner): unknown {
  const anchors = new Map<string, Node>();
  const meanings = new Map<Node, Node | undefined>();
  let aliased = 0;

  /** `via` is the outermost alias that led here. */
  function read(node: unknown, keys: string[], depth: number, via?: Node): unknown {
    if (!isAlias(node) && !isScalar(node) && !isSeq(node) && !isMap(node)) return null;
    const fault = (message: string) => new YamlFault(message, (via ?? node).range?.[0]);
    if (depth > MAX_DEPTH) throw fault(via ? 'an alias stands for something that holds it' : TOO_DEEP);
    if (via) aliased += VALUE_WEIGHT + (isScalar(node) ? (node.source?.length ?? 0) : 0);
    if (aliased > MAX_ALIASED) throw fault('its aliases stand for over 1 MB');

    if (isAlias(node)) {
      if (!via) meanings.set(node, anchors.get(node.source));
      const meant = meanings.get(node);
      if (!meant) throw fault(`*${node.source} is no anchor; text that starts with * needs quotes`);
      return read(meant, keys, depth + 1, via ?? node);
    }
    if (node.anchor && !via) anchors.set(node.anchor, node);
    if (isScalar(node)) return manner.scalar(node, keys);
    if (isMap(node)) return fieldsOf(node, keys, depth, via);
    return manner.listAsText?.(node) ?? node.items.map((item) => read(item, keys, depth + 1, via));
  }

  function fieldsOf(map: YAMLMap, keys: string[], depth: number, via?: Node): object {
    const fields = new Map<string, unknown>();
    const own = new Set<string>();
    for (const { key, value } of map.items) {
      const fault = (message: string) => new YamlFault(message, (isScalar(key) ? key : map).range?.[0]);
      const written = read(key, [], depth + 1, via);
      if (written instanceof Object)
        throw fault('a key must be text; text that starts with { or [ needs quotes');
      const name = String(written ?? '');
      if (name === '<<' && isScalar(key) && key.type === 'PLAIN') {
        for (const merged of [read(value, keys, depth + 1, via)].flat()) {
          if (!(merged instanceof Object)) throw fault('<< takes a set of fields');
          for (const [other, item] of Object.entries(merged)) if (!fields.has(other)) fields.set(other, item);
        }
        continue;
      }
      if (own.has(name) && !manner.lastKeyWins) throw fault(`"${name.slice(0, 60)}" is set twice`);
      own.add(name);
      fields.set(name, read(value, [...keys, name], depth + 1, via));
    }
    return Object.fromEntries(fields);
  }

  return read(document.contents, [], 0);
}

export interface YamlScalar {
  keys: string[];
  value: string;
}

/** Every scalar of another tool's file, as typed, with the keys that lead to it. Nothing, if it can't be read. */
export function yamlScalars(source: string): YamlScalar[] | undefined {
  const walk = (data: unknown, keys: string[]): YamlScalar[] => {
    if (typeof data === 'string') return [{ keys, value: data }];
    if (Array.isArray(data)) return data.flatMap((item) => walk(item, keys));
    return Object.entries(data ?? {}).flatMap(([key, item]) => walk(item, [...keys, key]));
  };
  try {
    return yamlDocuments(source).flatMap((document) =>
      document ? walk(dataOf(document, { scalar: ({ source }) => source, lastKeyWins: true }), []) : [],
    );
  } catch (error) {
    if (error instanceof YamlFault) return undefined;
    throw error;
  }
}

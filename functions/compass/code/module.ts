import type { Target } from './location.ts';

/** What runs when a file is loaded, and what runs only when it is the program. */
export const TOP_LEVEL = '(top level)';
export const MAIN = '(main)';

/** In place of an imported name: every export, the one value that a file is, or only the effects of loading it. */
export const EVERY = '*';
export const WHOLE = '=';
export const EFFECTS = '';

type Span = readonly [start: number, end: number];

export interface Use {
  /** Dotted, as in `router.get`. A method of something unknown is `.get`. */
  name: string;
  line: number;
  called: boolean;
}

export interface Import {
  specifier: string;
  name: string;
  line: number;
  /** Kept once it is worked out. */
  target?: Target;
}

/** One thing at a file's top level, or a method of one. Imports, exports and `export *` only pass things on. */
export interface Piece {
  path: string;
  name: string;
  kind: 'function' | 'class' | 'method' | 'value' | 'type' | 'code' | 'import' | 'export' | 'star';
  line: number;
  endLine: number;
  spans: Span[];
  uses: Use[];
  imports: Import[];
  /** What it is a method or a property of. */
  owner?: string;
  documented?: boolean;
  /** The `export *` that brings this export. */
  star?: Piece;
}

export interface Comment {
  span: Span;
  line: number;
  text: string;
}

export interface Module {
  path: string;
  pieces: Map<string, Piece>;
  comments: Comment[];
  /** The lines of imports whose target is only known when they run. */
  computed: number[];
  /** It has all its imports of the tree's files, and the rest is not read yet. */
  isPartial?: boolean;
}

export const exportKey = (name: string) => `export ${name}`;
export const isCode = ({ kind }: Piece) => kind !== 'import' && kind !== 'export' && kind !== 'star';
export const isNamed = (piece: Piece) => isCode(piece) && piece.kind !== 'code';

export function emptyModule(path: string): Module {
  return { path, pieces: new Map(), comments: [], computed: [] };
}

type Declaration = Pick<Piece, 'name' | 'kind' | 'line'> & Partial<Piece>;

/** A name declared again, as an overload is, adds to the piece that has it. */
export function declare({ path, pieces }: Module, declaration: Declaration): Piece {
  const {
    name,
    kind,
    line,
    endLine = line,
    owner,
    documented,
    spans = [],
    uses = [],
    imports = [],
  } = declaration;
  const piece = pieces.get(name);
  if (!piece)
    return pieces.getOrInsert(name, {
      path,
      name,
      kind,
      line,
      endLine,
      spans,
      uses,
      imports,
      owner,
      documented,
    });
  for (const span of spans) piece.spans.push(span);
  for (const use of uses) piece.uses.push(use);
  for (const one of imports) piece.imports.push(one);
  piece.endLine = Math.max(piece.endLine, endLine);
  piece.documented ||= documented;
  return piece;
}

export function declareExport(module: Module, name: string, local: string, line: number): void {
  declare(module, {
    name: exportKey(name),
    kind: 'export',
    line,
    uses: [{ name: local, line, called: false }],
  });
}

export function declareStar(module: Module, specifier: string, line: number): void {
  declare(module, {
    name: `star ${specifier}`,
    kind: 'star',
    line,
    imports: [{ specifier, name: EVERY, line }],
  });
}

/** A file that we can't look into. Whoever imports it depends on all of it, and on what it is known to import. */
export function opaqueModule(path: string, known?: Module): Module {
  const module = emptyModule(path);
  const imports = [...(known?.pieces.values() ?? [])].flatMap((piece) => piece.imports);
  declare(module, { name: exportKey(WHOLE), kind: 'export', line: 1, imports });
  return module;
}

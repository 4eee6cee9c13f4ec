import { isPython } from './files.ts';
import type { CodeMap } from './map.ts';
import {
  declare,
  EFFECTS,
  EVERY,
  exportKey,
  type Import,
  type Module,
  opaqueModule,
  type Piece,
  TOP_LEVEL,
  type Use,
  WHOLE,
} from './module.ts';

const WHOLE_KEY = exportKey(WHOLE);

/** `rests on` is for what is only implied: a method's class, a file's top level, the rest of a namespace. */
export interface Link {
  to: Piece;
  line: number;
  how: 'calls' | 'uses' | 'has' | 'rests on';
}

/** What an import reaches: the pieces that it names, and those that may matter too. */
type Reached = [named: (Piece | undefined)[], implied: (Piece | undefined)[]];

export type Links = (piece: Piece) => Link[];

/** What each piece depends on, through imports and re-exports. */
export function linksIn({ modules, importers, targetOf }: CodeMap) {
  const members = new Map<Module, Map<string | undefined, Piece[]>>();
  const starPieces = new Map<Module, Piece[]>();
  const stars = new Map<Module, Map<string, Piece>>();
  const starredBy = new Map<string, Module[]>();

  const moduleAt = (path: string) => modules.getOrInsertComputed(path, opaqueModule);
  const ofKind = ({ pieces }: Module, kind: Piece['kind']) =>
    [...pieces.values()].filter((piece) => piece.kind === kind);
  const starsIn = (module: Module) => starPieces.getOrInsertComputed(module, () => ofKind(module, 'star'));

  function moduleOf(one: Import | undefined, by: string): Module | undefined {
    const target = one && targetOf(one, by);
    return typeof target === 'object' ? moduleAt(target.path) : undefined;
  }
  const starTarget = ({ imports, path }: Piece) => moduleOf(imports[0], path);
  const wholeOf = (module: Module | undefined) => module && exportOf(module, WHOLE_KEY);

  /** For each export that a file gets by `export *`, which star brings it. */
  function starsOf(module: Module): Map<string, Piece> {
    let byKey = stars.get(module);
    if (byKey) return byKey;
    byKey = new Map();
    stars.set(module, byKey);
    for (const star of starsIn(module)) {
      const target = starTarget(star);
      const keys = target
        ? [...ofKind(target, 'export').map(({ name }) => name), ...starsOf(target).keys()]
        : [];
      for (const key of keys) if (key !== exportKey('default') && !byKey.has(key)) byKey.set(key, star);
    }
    return byKey;
  }

  function exportOf(module: Module, key: string): Piece | undefined {
    const own = module.pieces.get(key);
    const star = own ? undefined : starsOf(module).get(key);
    return star
      ? Object.assign(declare(module, { name: key, kind: 'export', line: star.line }), { star })
      : own;
  }

  function reached(
    one: Import,
    by: string,
    { member, called }: { member?: string; called?: boolean } = {},
  ): Reached {
    const target = targetOf(one, by);
    if (typeof target !== 'object') return [[], []];
    const module = moduleAt(target.path);
    const [whole, loading] = [wholeOf(module), module.pieces.get(TOP_LEVEL)];
    if (target.name === EFFECTS) return [[loading], [...module.pieces.values()]];
    const name = isNamespace(one, by) ? (member ?? (called && whole ? WHOLE : EVERY)) : target.name;
    if (name === EVERY) {
      const keys = new Set([
        ...ofKind(module, 'export').map((piece) => piece.name),
        ...starsOf(module).keys(),
      ]);
      return [[whole], [loading, ...[...keys].map((key) => exportOf(module, key))]];
    }
    const named = exportOf(module, exportKey(name));
    return named ? [[named], [whole]] : [[whole, module.pieces.get('__getattr__')], [loading]];
  }

  /** A default import of a file that has no default export is its CommonJS `exports`. */
  function isNamespace(one: Import, by: string): boolean {
    const target = targetOf(one, by);
    if (typeof target !== 'object') return false;
    return (
      target.name === EVERY ||
      (target.name === 'default' && !moduleAt(target.path).pieces.has(exportKey('default')))
    );
  }

  function link(links: Link[], [named, implied]: Reached, line: number, called = false): void {
    for (const to of named) if (to) links.push({ to, line, how: called ? 'calls' : 'uses' });
    for (const to of implied) if (to) links.push({ to, line, how: 'rests on' });
  }

  /** A file reaches its own exports as `exports.a` in CommonJS, and in Python by the name that a star brought. */
  function ownExport(module: Module, name: string): Piece | undefined {
    const [root = '', member] = name.split('.', 2);
    if (isPython(module.path)) return exportOf(module, exportKey(root));
    return root === 'exports' && member ? exportOf(module, exportKey(member)) : undefined;
  }

  function linkUse(links: Link[], module: Module, { name, line, called }: Use): void {
    const [{ pieces, path }, before] = [module, links.length];
    // The longest name that is declared is the one meant: `a.b` before `a`.
    for (let end = name.length; end > 0; end = name.lastIndexOf('.', end - 1)) {
      const piece = pieces.get(name.slice(0, end));
      if (!piece) continue;
      const [member, more] = end < name.length ? name.slice(end + 1).split('.') : [];
      const namespaces = piece.kind === 'import' ? piece.imports.filter((one) => isNamespace(one, path)) : [];
      const isMeant = links.length === before && namespaces.length === 0;
      links.push({ to: piece, line, how: !isMeant ? 'rests on' : called && !member ? 'calls' : 'uses' });
      for (const one of namespaces)
        link(links, reached(one, path, { member, called }), line, called && !more);
    }
    if (links.length === before) link(links, [[ownExport(module, name)], []], line, called);
  }

  function membersOf(module: Module, owner: string): Piece[] {
    const byOwner = members.getOrInsertComputed(module, ({ pieces }) =>
      Map.groupBy(pieces.values(), (piece) => piece.owner),
    );
    return byOwner.get(owner) ?? [];
  }

  function linksOf(piece: Piece): Link[] {
    const { path, kind, name, line, star } = piece;
    const [module, links] = [moduleAt(path), [] as Link[]];
    for (const use of piece.uses) linkUse(links, module, use);
    // A namespace's names are followed from each use of it, which may want only one.
    for (const one of kind === 'star' ? [] : piece.imports)
      if (kind === 'import' && isNamespace(one, path))
        link(links, [[], [wholeOf(moduleOf(one, path))]], one.line);
      else link(links, reached(one, path), one.line);
    if (kind === 'export') {
      const source = star && starTarget(star);
      link(links, [[source && exportOf(source, name)], [star, module.pieces.get(TOP_LEVEL)]], line);
    } else for (const to of membersOf(module, name)) links.push({ to, line: to.line, how: 'has' });
    return links.filter(({ to }) => to !== piece);
  }

  /** What `export *` makes of an export in other files, whether or not anybody takes it from there. */
  function passedOn({ kind, path, name }: Piece): Piece[] {
    if (kind !== 'export') return [];
    const barrels = starredBy.getOrInsertComputed(path, () =>
      [...(importers.get(path) ?? [])]
        .map(moduleAt)
        .filter((module) => starsIn(module).some((star) => starTarget(star)?.path === path)),
    );
    return barrels
      .flatMap((module) => exportOf(module, name) ?? [])
      .filter(({ star }) => star && starTarget(star)?.path === path);
  }

  return Object.assign(linksOf, { passedOn });
}

/** All that these lead to, themselves too, nearest first. */
export function closure<T>(starts: Iterable<T>, next: (from: T) => Iterable<T>): Set<T> {
  const seen = new Set(starts);
  for (const from of seen) for (const one of next(from)) seen.add(one);
  return seen;
}

export function piecesOf({ modules }: CodeMap, wanted: (path: string) => boolean = () => true): Piece[] {
  return [...modules.values()].flatMap(({ path, pieces }) => (wanted(path) ? [...pieces.values()] : []));
}

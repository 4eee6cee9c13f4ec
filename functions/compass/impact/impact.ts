import { entryPointsOf } from '../code/entry-points.ts';
import { isAmongTests, isSource, type Tree } from '../code/files.ts';
import { closure, linksIn, piecesOf, usersIn } from '../code/links.ts';
import { type CodeMap, type LooseEnd, mapOf } from '../code/map.ts';
import { EVERY, type Import, isCode, isNamed, type Piece } from '../code/module.ts';
import { testCommands } from '../code/test-command.ts';
import { type Change, changedPieces } from './changed.ts';

export interface Affected {
  path: string;
  /** The first thing in it that the change reaches. */
  piece: Piece;
  /** The file before it on the shortest way from a changed one. */
  from: string;
  depth: number;
  tested: boolean;
}

export interface Impact {
  tree: Tree;
  risk: 'low' | 'medium' | 'high';
  changed: string[];
  /** What changed by name, with whether a test reaches it and whether it is gone. */
  symbols: { piece: Piece; tested: boolean; isGone: boolean }[];
  entryPoints: { path: string; why: string }[];
  /** Nearest first. */
  affected: Affected[];
  /** Nearest first. */
  tests: string[];
  commands: string[];
  /** The changed files that no import leads to and that we can't read. */
  unseen: string[];
  unread: string[];
  looseEnds: LooseEnd[];
  /** The files from a changed one up to this one, which is left out. */
  via(path: string): string[];
}

export function riskOf({ affected, entryPoints }: Pick<Impact, 'affected' | 'entryPoints'>): Impact['risk'] {
  if (affected.length > 15 || entryPoints.length > 0) return 'high';
  return affected.length < 5 && affected.every(({ tested }) => tested) ? 'low' : 'medium';
}

/** Spreads from the changed pieces a file at a time, so that each file is found by its shortest way. */
function spread(changed: Piece[], usersOf: (piece: Piece) => Piece[]) {
  const hit = new Set(changed);
  const files = new Map<string, Omit<Affected, 'tested'>>();
  for (let [level, depth] = [changed, 1]; level.length > 0; depth++) {
    const [here, crossings] = [[...level], [] as [Piece, Piece][]];
    for (const piece of here)
      for (const user of usersOf(piece))
        if (user.path !== piece.path) crossings.push([piece, user]);
        else if (!hit.has(user) && hit.add(user)) here.push(user);
    level = [];
    for (const [{ path: from }, piece] of crossings) {
      if (hit.has(piece)) continue;
      hit.add(piece);
      level.push(piece);
      if (!files.has(piece.path)) files.set(piece.path, { path: piece.path, piece, from, depth });
    }
  }
  return { hit, files };
}

/** Finds the files that lead to the changed ones by any imports, and reads those whose code can matter. */
async function readReach(map: CodeMap, changed: Set<string>): Promise<Set<string>> {
  const { modules, importers, targetOf, isTest } = map;
  const inReach = closure(changed, (path) => importers.get(path) ?? []);
  const isVague = (one: Import, by: string) => {
    const target = targetOf(one, by);
    return typeof target === 'object' && inReach.has(target.path) && [EVERY, 'default'].includes(target.name);
  };
  // A test passes nothing on, so the names that it imports say all there is.
  const isKnownByImports = (path: string) =>
    isTest(path) &&
    !changed.has(path) &&
    !importers.has(path) &&
    ![...(modules.get(path)?.pieces.values() ?? [])].some(({ imports }) =>
      imports.some((one) => isVague(one, path)),
    );
  await map.readRest([...inReach].filter((path) => !isKnownByImports(path)));
  return inReach;
}

/** What these changes reach in the tree that they made. */
export async function impactOf(tree: Tree, changes: Change[]): Promise<Impact> {
  const paths = new Set(changes.map(({ path }) => path));
  const map = await mapOf(
    tree,
    'imports',
    [...paths].filter((path) => !tree.has(path)),
  );
  const inReach = await readReach(map, paths);
  const entries = entryPointsOf(map);
  const { changed, gone } = changedPieces(map, changes);
  const linksOf = linksIn(map);
  const { hit, files } = spread(
    changed,
    usersIn(
      piecesOf(map, (path) => inReach.has(path)),
      linksOf,
    ),
  );
  const tested = closure(
    piecesOf(map, (path) => inReach.has(path) && map.isTest(path)),
    (piece) => linksOf(piece).map(({ to }) => to),
  );

  // A file that only passes a name on has nothing to test.
  const [withCode, withTests] = [new Set<string>(), new Set<string>()];
  const firstCode = new Map<string, Piece>();
  for (const piece of hit) {
    if (!isCode(piece)) continue;
    if (!firstCode.has(piece.path)) firstCode.set(piece.path, piece);
    if (piece.kind !== 'type') withCode.add(piece.path);
    if (tested.has(piece)) withTests.add(piece.path);
  }
  const affected = [...files.values()]
    .filter(({ path }) => !paths.has(path) && !isAmongTests(path))
    .map(({ path, piece, ...way }) => ({
      ...way,
      path,
      piece: firstCode.get(path) ?? piece,
      tested: withTests.has(path) || !withCode.has(path),
    }))
    .sort((a, b) => a.depth - b.depth || (a.path < b.path ? -1 : 1));
  const entryPoints = [...entries].flatMap(([path, why]) => (paths.has(path) ? [{ path, why }] : []));
  const tests = [...new Set([...paths, ...files.keys()])].filter(
    (path) => tree.has(path) && map.isTest(path),
  );
  const owners = new Set(changed.map(({ path, owner }) => `${path} ${owner}`));

  return {
    tree,
    risk: riskOf({ affected, entryPoints }),
    changed: [...paths].sort(),
    symbols: changed
      .filter(
        (piece) => isNamed(piece) && !isAmongTests(piece.path) && !owners.has(`${piece.path} ${piece.name}`),
      )
      .map((piece) => ({ piece, tested: tested.has(piece), isGone: gone.has(piece) })),
    entryPoints,
    affected,
    tests,
    commands: testCommands(map, tests),
    unseen: [...paths].filter((path) => tree.has(path) && !isSource(path) && !map.importers.has(path)).sort(),
    unread: map.unread,
    looseEnds: map.looseEnds,
    via(path) {
      const way: string[] = [];
      for (let at = files.get(path); at; at = paths.has(at.from) ? undefined : files.get(at.from))
        way.push(at.from);
      return way.reverse();
    },
  };
}

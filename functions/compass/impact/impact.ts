import { entryPointsOf } from '../code/entry-points.ts';
import { isAmongTests, isSource, type Tree } from '../code/files.ts';
import { codeOf } from '../code/implied.ts';
import { type LooseEnd, mapOf } from '../code/map.ts';
import { isCode, isNamed, type Piece } from '../code/module.ts';
import { testCommands } from '../code/test-command.ts';
import { type Change, changedPieces } from './changed.ts';
import { reachOf, type Way } from './reach.ts';

export type Affected = Way & { tested: boolean };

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

function riskOf({ affected, entryPoints }: Pick<Impact, 'affected' | 'entryPoints'>): Impact['risk'] {
  if (affected.length > 15 || entryPoints.length > 0) return 'high';
  return affected.length < 5 && affected.every(({ tested }) => tested) ? 'low' : 'medium';
}

/** What these changes reach in the tree that they made. */
export async function impactOf(tree: Tree, changes: Change[]): Promise<Impact> {
  const paths = new Set(changes.map(({ path }) => path));
  const map = await mapOf(tree, 'imports', paths);
  // A test that nothing imports is to be run whatever changed in it, and passes nothing on.
  const telling = changes.filter(({ path }) => !map.isTest(path) || map.importers.has(path));
  await map.readRest(telling.map(({ path }) => path));
  const entries = entryPointsOf(map);
  const { changed, gone } = changedPieces(map, telling);
  const { hit, files, tested } = await reachOf(map, changed);

  // A file that only passes a name on has nothing to test.
  const [withCode, withTests] = [new Set<string>(), new Set<string>()];
  const firstCode = new Map<string, Piece>();
  for (const piece of hit) {
    if (!isCode(piece)) continue;
    firstCode.getOrInsert(piece.path, piece);
    if (piece.kind !== 'type') withCode.add(piece.path);
    if (tested.has(piece)) withTests.add(piece.path);
  }
  const affected = [...files.values()]
    .filter(({ path, from }) => !paths.has(path) && !isAmongTests(path) && codeOf(path) !== from)
    .map(({ path, piece, ...way }) => ({
      ...way,
      path,
      piece: firstCode.get(path) ?? piece,
      tested: withTests.has(path) || !withCode.has(path) || codeOf(path) !== path,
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

import { entryPointsOf } from './entry-points.ts';
import { fileNameOf, type Tree } from './files.ts';
import { closure, type Link, linksIn } from './links.ts';
import { mapOf } from './map.ts';
import { isCode, type Piece } from './module.ts';
import { usersIn } from './users.ts';

export type Atlas = Awaited<ReturnType<typeof atlasOf>>;

/** A tree's map with its links both ways, for finding one's way about. */
export async function atlasOf(tree: Tree) {
  const map = await mapOf(tree);
  const [findLinks, known] = [linksIn(map), new Map<Piece, Link[]>()];
  const linksOf = (piece: Piece) => known.getOrInsertComputed(piece, findLinks);
  const usersOf = usersIn(map, findLinks);
  const named = (piece: Piece) =>
    linksOf(piece).flatMap(({ to, how }) => (how === 'calls' || how === 'uses' ? [to] : []));

  /** The code that is one step away, however many imports and exports lie between. */
  function neighbours(piece: Piece, next: (piece: Piece) => Piece[]): Piece[] {
    return [...closure(next(piece), (one) => (isCode(one) ? [] : next(one)))].filter(
      (one) => isCode(one) && one !== piece,
    );
  }

  return {
    ...map,
    entries: entryPointsOf(map),
    linksOf,
    usersOf,
    usedBy: (piece: Piece) => neighbours(piece, named),
    calleesOf: (piece: Piece) =>
      neighbours(piece, (one) =>
        one === piece ? linksOf(one).flatMap(({ to, how }) => (how === 'calls' ? [to] : [])) : named(one),
      ).filter(({ kind }) => kind !== 'value'),
    callersOf: (piece: Piece) =>
      neighbours(piece, (one) => usersOf(one).filter((user) => named(user).includes(one))),

    /** Those that reach it: first the ones that go by its name or mention it, then the nearest. */
    testsOf(piece: Piece): string[] {
      const name = piece.name.slice(piece.name.lastIndexOf('.') + 1);
      const stem = fileNameOf(piece.path).replace(/\..*/, '');
      const aptness = (test: string) =>
        2 * Number(fileNameOf(test).includes(name)) +
        2 * Number(tree.get(test)?.includes(name)) +
        Number(fileNameOf(test).includes(stem));
      const tests = [...new Set([...closure([piece], usersOf)].map(({ path }) => path))].filter(map.isTest);
      return tests
        .map((test) => ({ test, aptness: aptness(test) }))
        .sort((a, b) => b.aptness - a.aptness)
        .map(({ test }) => test);
    },
  };
}

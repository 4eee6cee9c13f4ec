import { closure, type Links } from './links.ts';
import type { CodeMap } from './map.ts';
import type { Piece } from './module.ts';

/** The links turned around: who depends on each piece. Only the files that could are looked at. */
export function usersIn({ modules, importers }: CodeMap, linksOf: Links): (piece: Piece) => Piece[] {
  const users = new Map<Piece, Piece[]>();
  const [starred, opened, isBarrel] = [new Set<Piece>(), new Set<string>(), new Map<string, boolean>()];

  /** An export that a star brings comes to be when it is first used, so it is entered then. */
  function enter(piece: Piece): void {
    if (piece.star && starred.has(piece)) return;
    if (piece.star) starred.add(piece);
    for (const { to } of linksOf(piece)) {
      const known = users.get(to);
      if (known) known.push(piece);
      else users.set(to, [piece]);
      if (to.star) enter(to);
    }
  }

  /** Says whether the file has an `export *`. */
  function enterFile(path: string): boolean {
    const pieces = [...(modules.get(path)?.pieces.values() ?? [])];
    pieces.forEach(enter);
    return pieces.some(({ kind }) => kind === 'star');
  }

  /** Enters a file and those that import it, and gives the ones that pass it on to yet more. */
  function open(path: string): string[] {
    if (opened.has(path)) return [];
    opened.add(path);
    return [path, ...(importers.get(path) ?? [])].filter((one) =>
      isBarrel.getOrInsertComputed(one, enterFile),
    );
  }

  return (piece) => {
    if (!opened.has(piece.path)) closure([piece.path], open);
    return users.get(piece) ?? [];
  };
}

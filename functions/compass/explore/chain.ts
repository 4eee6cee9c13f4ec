import type { Atlas } from '../code/atlas.ts';
import { isAmongTests, isAside } from '../code/files.ts';
import { closure, type Link, piecesOf } from '../code/links.ts';
import { isCode, type Piece } from '../code/module.ts';

/** Several calls make a better tour than one mention, or than a jump to the middle of a class. */
const distances: Record<Link['how'], number> = { calls: 1, uses: 8, has: 8, 'rests on': 20 };

export interface Step {
  piece: Piece;
  /** How it leads on, to what, and on which of its lines. */
  onward?: Link;
}

/** Its links, and its calls of methods on values, where a class that it or its own class uses has such a method. */
function waysFrom({ linksOf, usedBy, modules }: Atlas, piece: Piece): Link[] {
  const lastPart = (name: string) => name.slice(name.lastIndexOf('.'));
  const calls = new Map(
    piece.uses.flatMap(({ name, line, called }) =>
      called && name.includes('.') ? [[lastPart(name), line] as const] : [],
    ),
  );
  if (calls.size === 0) return linksOf(piece);
  const owner = modules.get(piece.path)?.pieces.get(piece.owner ?? '');
  const near = [...usedBy(piece), ...(owner ? usedBy(owner) : [])];
  // A value may be an instance, and a class may inherit.
  const holders = new Set([
    ...near,
    ...near.filter(({ kind }) => kind === 'value' || kind === 'class').flatMap(usedBy),
  ]);
  const called = [...holders].flatMap(linksOf).flatMap(({ to, how }): Link[] => {
    const line = how === 'has' && calls.get(lastPart(to.name));
    return line ? [{ to, line, how: 'calls' }] : [];
  });
  return [...linksOf(piece), ...called];
}

function lengthOf(from: Piece, { to, how }: Link): number {
  if (how === 'has' && /\.(#|_(?!_))/.test(to.name)) return distances['rests on'];
  if (how === 'calls' && to.kind === 'class') return 2 * distances.calls;
  return isCode(from) || how === 'rests on' ? distances[how] : 0;
}

export const isRoot = ({ importers }: Atlas, path: string) =>
  [...(importers.get(path) ?? [])].every(isAmongTests);

/** How far from the start a piece is thought to be before any step. Undefined if nothing starts there. */
function headStart(atlas: Atlas, { path, kind }: Piece): number | undefined {
  if (kind !== 'code' && kind !== 'export') return undefined;
  const [why, exported] = [atlas.entries.get(path), kind === 'export' ? 4 : 0];
  if (why) return exported + (why.includes('exports') ? 2 : 0);
  // A framework may load a file that nothing imports.
  return isRoot(atlas, path) && !isAside(path) ? 100 + exported : undefined;
}

/** The plainest way from an entry point to a piece. Just the piece, if there is none. */
export function chainTo(atlas: Atlas, goal: Piece): Step[] {
  const leadsThere = closure([goal], atlas.usersOf);
  const unread = new Set(atlas.unread);
  const cameFrom = new Map<Piece, Step | undefined>();
  const byDistance: [Piece, Step | undefined][][] = [];
  function reach(distance: number, piece: Piece, from?: Step): void {
    // No call can be shown inside a file that doesn't parse.
    if (!leadsThere.has(piece) || cameFrom.has(piece) || unread.has(piece.path)) return;
    byDistance[distance] ??= [];
    byDistance[distance].push([piece, from]);
  }
  for (const piece of piecesOf(atlas)) {
    const distance = headStart(atlas, piece);
    if (distance !== undefined) reach(distance, piece);
  }
  for (let distance = 0; distance < byDistance.length && !cameFrom.has(goal); distance++)
    for (const [piece, from] of byDistance[distance] ?? []) {
      if (cameFrom.has(piece)) continue;
      cameFrom.set(piece, from);
      for (const link of waysFrom(atlas, piece))
        reach(distance + lengthOf(piece, link), link.to, { piece, onward: link });
    }

  const steps: Step[] = [{ piece: goal }];
  let next = goal;
  for (let step = cameFrom.get(goal); step?.onward; step = cameFrom.get(step.piece)) {
    const { piece, onward } = step;
    const isStart = !cameFrom.get(piece);
    // A class and its method are one stop. An export is a stop only where callers come in by it.
    const isStop = isCode(piece) ? isStart || onward.how !== 'has' : isStart && piece.path !== next.path;
    if (isStop) steps.push({ piece, onward: { ...onward, to: next } });
    if (isCode(piece)) next = piece;
  }
  return steps.reverse();
}

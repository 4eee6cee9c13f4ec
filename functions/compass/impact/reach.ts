import { closure, linksIn } from '../code/links.ts';
import type { CodeMap } from '../code/map.ts';
import { EVERY, isCode, type Piece } from '../code/module.ts';
import { usersIn } from '../code/users.ts';

/** A change that is still spreading past these is a wide one, and all that it may reach is read at once. */
const CAREFUL_ROUNDS = 12;
const CAREFUL_FILES = 200;
const CAREFUL_SHARE = 0.03;

export interface Way {
  path: string;
  /** The first thing in it that the change reaches. */
  piece: Piece;
  /** The file before it on the shortest way from a changed one. */
  from: string;
  depth: number;
}

/** Spreads from the changed pieces a file at a time, so that each file is found by its shortest way. */
function spread(changed: Piece[], usersOf: (piece: Piece) => Piece[]) {
  const hit = new Set(changed);
  const files = new Map<string, Way>();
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

/** The files that it imports without saying which of their names it wants. */
function vagueImportsOf({ modules, targetOf }: CodeMap, path: string): string[] {
  return [...(modules.get(path)?.pieces.values() ?? [])]
    .flatMap(({ imports }) => imports.map((one) => targetOf(one, path)))
    .flatMap((to) => (typeof to === 'object' && [EVERY, 'default'].includes(to.name) ? [to.path] : []));
}

/** What the changed pieces reach in as much of the code as has been read, and which of that a test reaches. */
function trace(map: CodeMap, changed: Piece[]) {
  const linksOf = linksIn(map);
  const usersOf = usersIn(map, linksOf);
  // Python exports all that a module imports, which matters only where somebody takes it up.
  const isIdle = (piece: Piece) =>
    piece.kind === 'export' && /(?<!__init__)\.py$/.test(piece.path) && usersOf(piece).length === 0;
  const onward = (piece: Piece) => usersOf(piece).concat(linksOf.passedOn(piece));
  const { hit, files } = spread(changed, (piece) => onward(piece).filter((user) => !isIdle(user)));
  const paths = new Set([...changed.map(({ path }) => path), ...files.keys()]);
  const tests = new Set([...paths].filter(map.isTest));
  const tested = closure(
    [...hit].filter(({ path }) => tests.has(path)),
    (piece) => linksOf(piece).flatMap(({ to }) => (hit.has(to) ? [to] : [])),
  );
  return { hit, files, tested, onward, paths };
}

/** Traces a change, and reads a file's code only once that can alter the answer. */
export async function reachOf(map: CodeMap, changed: Piece[]) {
  const { modules, importers, isTest } = map;
  const possible = closure(
    changed.map(({ path }) => path),
    (path) => importers.get(path) ?? [],
  );
  const unread = () => [...possible].filter((path) => modules.get(path)?.isPartial);
  const vague = new Map(unread().map((path) => [path, vagueImportsOf(map, path)]));
  const importsFrom = (path: string, files: Set<string>) => vague.get(path)?.some((one) => files.has(one));

  let found = trace(map, changed);
  for (let round = 0; ; round++) {
    const isNarrow =
      round < CAREFUL_ROUNDS && found.paths.size < Math.max(CAREFUL_FILES, CAREFUL_SHARE * modules.size);
    const reached = isNarrow ? found.paths : possible;
    const next = unread()
      .filter((path) => !isTest(path) || importers.has(path))
      .filter((path) => reached.has(path) || importsFrom(path, reached));
    if (next.length === 0) break;
    await map.readRest(next);
    found = trace(map, changed);
  }

  // A test passes nothing on. Its code matters only if its imports leave open whether it is reached, or what it tests.
  const { hit, tested, paths, onward } = found;
  const open = unread().filter((path) => importsFrom(path, paths));
  if (open.length === 0) return found;
  const leadingToUntested = closure(
    [...hit].filter((piece) => isCode(piece) && !tested.has(piece)),
    onward,
  );
  const undecided = new Set(
    [...leadingToUntested].flatMap(({ kind, path }) => (kind === 'export' ? [path] : [])),
  );
  const tests = open.filter((path) => !paths.has(path) || importsFrom(path, undecided));
  await map.readRest(tests);
  return tests.length > 0 ? trace(map, changed) : found;
}

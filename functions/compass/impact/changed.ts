import { addImplied } from '../code/implied.ts';
import type { CodeMap } from '../code/map.ts';
import { isCode, type Module, opaqueModule, type Piece } from '../code/module.ts';
import { readModule } from '../code/read.ts';

export interface Change {
  path: string;
  /** Empty for a new file. Undefined where it isn't known, or isn't source. */
  before: string | undefined;
}

/** What each piece says, without its comments and wherever it stands. */
function shapesOf({ pieces, comments }: Module, text: string): Map<string, string> {
  // Comments, and the space before them, are blanked so that places stay true.
  let bare = '';
  for (const { span } of comments)
    bare = (bare + text.slice(bare.length, span[0]).trimEnd()).padEnd(span[1], '\0');
  bare += text.slice(bare.length);
  function shapeOf(piece: Piece): string {
    const code = piece.spans.map((span) => bare.slice(...span).replace(/[\0\r]+/g, '')).join('');
    const passedOn = isCode(piece) ? [] : piece.uses.map(({ name }) => name);
    return JSON.stringify([code, passedOn, piece.imports.map(({ specifier, name }) => [specifier, name])]);
  }
  return new Map([...pieces].map(([name, piece]) => [name, shapeOf(piece)]));
}

/**
 * The pieces that differ. Those that are gone are put back into the map, so that whoever still
 * depends on one is found.
 */
export function changedPieces(
  { tree, modules, unread }: CodeMap,
  changes: Change[],
): { changed: Piece[]; gone: Set<Piece> } {
  const [changed, gone] = [[] as Piece[], new Set<Piece>()];
  for (const { path, before } of changes) {
    const module = modules.getOrInsertComputed(path, opaqueModule);
    const [old, text] = [readModule(path, before), tree.has(path) ? tree.get(path) : ''];
    if (old) addImplied(old, tree);
    if (!old || text === undefined || unread.includes(path)) {
      for (const piece of module.pieces.values()) changed.push(piece);
      continue;
    }
    const [was, is] = [shapesOf(old, before ?? ''), shapesOf(module, text)];
    for (const [name, piece] of module.pieces) if (was.get(name) !== is.get(name)) changed.push(piece);
    for (const [name, piece] of old.pieces) {
      if (module.pieces.has(name)) continue;
      // A star stays one, as it is the only way to the names that it brought.
      const ghost = { ...piece, uses: [], imports: piece.kind === 'star' ? piece.imports : [] };
      module.pieces.set(name, ghost);
      changed.push(ghost);
      gone.add(ghost);
    }
  }
  return { changed, gone };
}

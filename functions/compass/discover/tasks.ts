import { sha256 } from '../../../shared/blobs/blobs.ts';
import type { Atlas } from '../code/atlas.ts';
import { fileNameOf, isAmongTests, isAside } from '../code/files.ts';
import { closure, piecesOf } from '../code/links.ts';
import { type Comment, exportKey, isCode, isNamed, type Module, type Piece, WHOLE } from '../code/module.ts';
import { nameOf } from '../notes/words.ts';

/** As for a change of low risk. */
const MAX_REACH = 4;
const MAX_LINES = 60;

export interface FirstTask {
  kind: 'test' | 'todo' | 'doc';
  piece: Piece;
  todo?: { line: number; text: string };
  /** The same however its lines or its folder move. */
  id: string;
  /** How many other source files depend on it. */
  reach: number;
}

/** Not for a newcomer: it waits for something, is tracked already, asks for a decision, or is delicate. */
const notOpen =
  /#\d|https?:|\b[A-Z]{2,}-\d|\?|\bv?\d+\.[\dx]|\bv\d|\b(when|once|until|after|major|deprecat\w*|secur\w*|hack|decide|consider|maybe|investigate|figure out|breaking|stripe|payments?|passwords?|auth\w*|crypt\w*|rewrite|redesign)\b/i;

/** What a comment asks for, with the comment lines that carry on from it. */
function todoIn(comments: Comment[], at: number): FirstTask['todo'] {
  const { text = '', line = 0 } = comments[at] ?? {};
  const lines = text.split('\n');
  const first = lines.findIndex((one) => /^[\s*#@]*(TODO|FIXME)\b/.test(one));
  if (first < 0) return undefined;
  for (let next = 1; next < 4 && comments[at + next]?.line === line + next; next++)
    lines.push(comments[at + next]?.text ?? '');
  const parts = lines.slice(first, first + 4).map((one) => one.replace(/^[\s*#@]+/, '').trim());
  const end = parts.findIndex((one, index) => index > 0 && !/^(?!eslint|ts-|biome)[a-z]/.test(one));
  const asked = parts
    .slice(0, end < 0 ? undefined : end)
    .join(' ')
    .replace(/^\w+(\([^()]*\))?[\s:-]*/, '');
  const isCodeItself = /[;{}]$|=>/.test(asked);
  return asked.split(/\s+/).length >= 3 && !notOpen.test(asked) && !isCodeItself
    ? { line: line + first, text: asked }
    : undefined;
}

function todosIn({ comments, pieces }: Module) {
  const code = [...pieces.values()].filter(isCode).sort((a, b) => a.line - b.line);
  return comments.flatMap((_, at) => {
    const todo = todoIn(comments, at);
    if (!todo) return [];
    const around = code.findLast(
      ({ line, endLine, kind }) => kind !== 'code' && line <= todo.line && todo.line <= endLine,
    );
    const piece = around ?? code.find(({ line }) => line > todo.line) ?? code.at(-1);
    return piece ? [{ piece, todo }] : [];
  });
}

/** Undefined once it is past what a newcomer should touch. */
function reachOf({ usersOf }: Atlas, piece: Piece): number | undefined {
  const files = new Set<string>();
  closure([piece], (one) => {
    if (isAmongTests(one.path)) return [];
    if (one.path !== piece.path) files.add(one.path);
    return files.size > MAX_REACH ? [] : usersOf(one);
  });
  return files.size > MAX_REACH ? undefined : files.size;
}

/** One that is exported under another name would be hard to talk about. */
const isExportOf = (piece: Piece, { name, path }: Piece) =>
  path === piece.path && [nameOf(piece), 'default', WHOLE].map(exportKey).includes(name);

/** Every small, safe thing to do, in no order. */
export function firstTasksIn(atlas: Atlas): FirstTask[] {
  const { modules, entries, linksOf, usersOf, isTest, tree } = atlas;
  const tested = closure(piecesOf(atlas, isTest), (piece) => linksOf(piece).map(({ to }) => to));
  // A test may get there by a route's name, with no import.
  const inTests = new Set(
    [...modules.keys()]
      .filter(isAmongTests)
      .flatMap((path) => [...new Set(tree.get(path)?.match(/\w{2,40}(?:_|[a-z][A-Z])\w+/g))]),
  );
  const tasks: FirstTask[] = [];
  function add(kind: FirstTask['kind'], piece: Piece, todo?: FirstTask['todo']): void {
    const reach = piece.endLine - piece.line < MAX_LINES ? reachOf(atlas, piece) : undefined;
    const what =
      todo?.text.toLowerCase() ?? `${fileNameOf(piece.path).replace(/\.\w+$/, '')} ${nameOf(piece)}`;
    if (reach !== undefined)
      tasks.push({ kind, piece, todo, reach, id: sha256(`${kind} ${what}`).slice(0, 16) });
  }

  for (const module of modules.values()) {
    const top = tree.get(module.path)?.slice(0, 500) ?? '';
    if (
      isAside(module.path) ||
      entries.has(module.path) ||
      /@generated|do not edit|auto-?generated/i.test(top)
    )
      continue;
    const deprecated = new Set(
      module.comments.flatMap(({ line, text }) =>
        text.includes('@deprecated') ? [line + text.split('\n').length] : [],
      ),
    );
    for (const { piece, todo } of todosIn(module)) add('todo', piece, todo);
    for (const piece of module.pieces.values()) {
      const isPublic =
        isNamed(piece) &&
        !piece.name.startsWith('_') &&
        !deprecated.has(piece.line) &&
        usersOf(piece).some((user) => isExportOf(piece, user));
      if (!isPublic || (piece.kind !== 'function' && piece.kind !== 'class')) continue;
      const doesSomething = piece.kind === 'function' || linksOf(piece).some(({ how }) => how === 'has');
      if (doesSomething && !tested.has(piece) && !inTests.has(nameOf(piece))) add('test', piece);
      if (!piece.documented) add('doc', piece);
    }
  }
  return tasks;
}

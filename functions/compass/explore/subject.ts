import type { Atlas } from '../code/atlas.ts';
import { fileNameOf, isAmongTests, isAside } from '../code/files.ts';
import { piecesOf } from '../code/links.ts';
import { isCode, isNamed, type Piece } from '../code/module.ts';
import { stemsOf } from '../code/words.ts';

const MAX_CHARACTERS = 20_000;
const MAX_READ = 300;

export interface Subject {
  piece: Piece;
  /** Whether the issue says so, or it is our best guess. */
  how: 'named' | 'guessed';
  /** The next best guesses. */
  others: Piece[];
}

/** The files that the text names, as in a link or a stack trace, in order, with their lines. */
function filesNamed({ modules }: Atlas, text: string): { path: string; line?: number }[] {
  const mentions = text
    .replaceAll('\\', '/')
    .matchAll(/(?<![\w./@[\]()+-])([\w./@[\]()+-]{1,300}\.\w{1,6})(?:(?::|#L|", line )(\d+))?/g);
  const byName = Map.groupBy(modules.keys(), fileNameOf);
  return [...mentions].flatMap(([, mention = '', line]) => {
    const written = `/${mention.replace(/^[([.]+/, '')}`;
    const fitting = (byName.get(fileNameOf(written)) ?? []).filter(
      (path) => written.endsWith(`/${path}`) || path.endsWith(written),
    );
    const path =
      fitting.length === 1
        ? fitting[0]
        : fitting.filter((one) => written.endsWith(`/${one}`)).sort((a, b) => b.length - a.length)[0];
    return path && !written.includes('node_modules/')
      ? [{ path, line: line ? Number(line) : undefined }]
      : [];
  });
}

/** The code that an issue is about, by the files and names in it, and then by its words. The first line counts double. */
export function subjectOf(atlas: Atlas, written: string): Subject | undefined {
  const text = written.slice(0, MAX_CHARACTERS);
  const named = filesNamed(atlas, text).filter(({ path }) => !isAmongTests(path));
  const pieces = piecesOf(atlas, (path) => !isAside(path) || named.some((one) => one.path === path)).filter(
    isCode,
  );
  for (const { path, line = 0 } of named) {
    const around = pieces.filter((one) => one.path === path && one.line <= line && line <= one.endLine);
    const piece = around.filter(isNamed).at(-1) ?? around[0];
    if (piece) return { piece, how: 'named', others: [] };
  }

  const [title, words] = [new Set(stemsOf(text.split('\n', 1)[0] ?? '')), new Set(stemsOf(text))];
  const identifiers = new Set(
    text.match(/(?<=`)[\w$.]+(?=[`(])|\b[\w$.]{1,80}(?=\()|\b\w{1,40}(?:[a-z][A-Z]|[a-z][_.][a-z])\w+/g),
  );
  const nameStems = new Map(
    pieces.map((piece) => [piece, new Set(isNamed(piece) ? stemsOf(piece.name) : [])]),
  );
  const frequency = new Map<string, number>();
  for (const stems of nameStems.values())
    for (const stem of stems) frequency.set(stem, (frequency.get(stem) ?? 0) + 1);
  const weigh = (stems: Iterable<string>) =>
    [...new Set(stems)]
      .filter((stem) => words.has(stem))
      .reduce(
        (sum, stem) =>
          sum + Math.log(1 + pieces.length / (1 + (frequency.get(stem) ?? 0))) * (title.has(stem) ? 2 : 1),
        0,
      );
  const isCalledByName = ({ name }: Piece) =>
    identifiers.has(name) || identifiers.has(name.slice(name.lastIndexOf('.') + 1));
  const isInNamedFile = (piece: Piece) => named.some(({ path }) => path === piece.path);

  const ranked = [...nameStems]
    .map(([piece, stems]) => {
      const share = [...stems].filter((stem) => words.has(stem)).length / (stems.size || 1);
      const byWords = weigh(stems) * share + weigh(stemsOf(piece.path.replace(/\.\w+$/, ''))) / 2;
      const score = byWords + (isCalledByName(piece) ? 15 : 0) + (isInNamedFile(piece) ? 30 : 0);
      return { piece, score: /function|method|class/.test(piece.kind) ? score : score / 2 };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_READ)
    .map(({ piece, score }) => {
      const body = stemsOf(
        atlas.tree
          .get(piece.path)
          ?.slice(...(piece.spans[0] ?? [0, 0]))
          .slice(0, 4000) ?? '',
      );
      return { piece, score: score + weigh(body) / Math.log(50 + body.length) };
    })
    .sort((a, b) => b.score - a.score);
  const [best, ...rest] = ranked;
  if (!best) return undefined;
  const isSure = isCalledByName(best.piece) || isInNamedFile(best.piece);
  const others = rest.slice(0, 3).filter(({ score }) => score > best.score * 0.7);
  return { piece: best.piece, how: isSure ? 'named' : 'guessed', others: others.map(({ piece }) => piece) };
}

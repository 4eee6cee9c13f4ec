import {
  block,
  code,
  folded,
  listed,
  type Markdown,
  md,
  numbered,
  paragraphs,
} from '../../../shared/note/markdown.ts';
import type { Atlas } from '../code/atlas.ts';
import type { Piece } from '../code/module.ts';
import { blindSpots } from '../notes/blind-spots.ts';
import { flowchart } from '../notes/diagram.ts';
import { type Cite, citing, count, nameOf, ours, placed, testsToRun } from '../notes/words.ts';
import { lineOf, type Stop, type Tour } from './tour.ts';

export const boxOf = (piece: Piece, isSubject = false) => ({
  id: `${piece.path} ${piece.name}`,
  label: nameOf(piece),
  isSubject,
});

function onwardFrom({ piece, onward, skipped }: Stop, cite: Cite): Markdown {
  if (!onward) return md`**This is the place.**`;
  const [name, where] = [code(nameOf(onward.to)), cite(piece.path, onward.line)];
  const more = skipped > 0 && md`, which gets to the next stop in ${count(skipped, 'step')}`;
  if (piece.kind === 'export') return md`It hands ${name} to whoever imports it${more}.`;
  if (onward.how === 'has') return md`${name} is part of it${more}.`;
  const verb = { calls: md`calls`, uses: md`uses`, 'rests on': md`brings in` }[onward.how];
  return md`It ${verb} ${name}${onward.line !== lineOf({ piece, onward }) && md` at ${where}`}${more}.`;
}

function wordsFor({ entry, stops, isRoot }: Tour, stop: Stop, cite: Cite): Markdown {
  const start = entry
    ? md`This file is ${ours(entry)}. `
    : isRoot && md`No other source file imports this one, so the way starts here. `;
  return md`${stop === stops[0] && start}${onwardFrom(stop, cite)}`;
}

/** For VS Code's CodeTour. `ref` keeps each stop on its line, whatever changes later. */
export function codeTour(tour: Tour, commit: string | undefined): string {
  const steps = tour.stops.map((stop) => ({
    file: stop.piece.path,
    line: lineOf(stop),
    title: nameOf(stop.piece),
    description: wordsFor(tour, stop, citing()).source,
  }));
  const title = `The way to ${nameOf(tour.subject.piece)}`;
  return `${JSON.stringify({ $schema: 'https://aka.ms/codetour-schema', title, ref: commit, steps }, null, 2)}\n`;
}

export function tourNote(tour: Tour, atlas: Atlas, cite: Cite, file?: string): Markdown {
  const { subject, stops, callees, tests, commands } = tour;
  const goal = placed(cite, subject.piece);
  const box = ({ piece }: Stop) => boxOf(piece, piece === subject.piece);
  const arrows = stops.flatMap((stop, at) => {
    const next = stops[at + 1];
    return next ? [{ from: box(stop), to: box(next), isDotted: stop.skipped > 0 }] : [];
  });
  const onward = callees.slice(0, 4).map((piece) => ({ from: boxOf(subject.piece, true), to: boxOf(piece) }));
  const stopLine = (stop: Stop) =>
    md`${placed(cite, { ...stop.piece, line: lineOf(stop) })}. ${wordsFor(tour, stop, cite)}\\\n   ${code(stop.text, 120)}`;
  return paragraphs(
    md`**A tour in ${count(stops.length, 'stop')}.** ${subject.how === 'named' ? md`This is about ${goal}` : md`Going by its words, this is most likely about ${goal}`}.`,
    flowchart([...arrows, ...onward]),
    numbered(stops.map(stopLine)),
    callees.length > 0 &&
      md`From there it goes on to ${listed(callees.map((piece) => placed(cite, piece)))}.`,
    subject.others.length > 0 &&
      md`If that isn't it, try ${listed(subject.others.map((piece) => placed(cite, piece)))}.`,
    tests.length > 0
      ? paragraphs(md`#### The nearest tests`, testsToRun(cite, tests, commands))
      : md`No test reaches it yet. One that shows the problem would be a good first commit.`,
    file !== undefined &&
      folded(md`The tour, for CodeTour`, md`Save this as \`.tours/compass.tour\`.`, block(file, 'json')),
    blindSpots(atlas),
  );
}

export function lostNote(atlas: Atlas): Markdown {
  return paragraphs(
    md`**I couldn't tell which code this is about.** No function or file goes by its words. Name one, or paste a stack trace, and ask again.`,
    blindSpots(atlas),
  );
}

import type { Atlas } from '../code/atlas.ts';
import type { Piece } from '../code/module.ts';
import { testCommands } from '../code/test-command.ts';
import { chainTo, isRoot, type Step } from './chain.ts';
import { type Subject, subjectOf } from './subject.ts';

const MAX_STOPS = 6;
const FIRST_STOPS = 2;
const MAX_TESTS = 5;

export interface Stop extends Step {
  /** The steps between this stop and the next that the tour leaves out. */
  skipped: number;
  /** Its first line, as written. */
  text: string;
}

export interface Tour {
  subject: Subject;
  stops: Stop[];
  /** What makes the first stop's file an entry point, if it is one. */
  entry: string | undefined;
  /** No source file imports the first stop's. */
  isRoot: boolean;
  callees: Piece[];
  tests: string[];
  commands: string[];
}

/** Undefined if nothing in the code goes by the issue's words. */
export function tourOf(atlas: Atlas, issue: string): Tour | undefined {
  const subject = subjectOf(atlas, issue);
  if (!subject) return undefined;
  const chain = chainTo(atlas, subject.piece);
  const skipped = Math.max(chain.length - MAX_STOPS, 0);
  const stops = chain
    .map((step, at) => ({
      ...step,

      skipped: at === FIRST_STOPS - 1 ? skipped : 0,
    }))
    .toSpliced(FIRST_STOPS, skipped)
    .map((stop) => ({
      ...stop,
      text: atlas.tree.get(stop.piece.path)?.split('\n')[lineOf(stop) - 1]?.trim() ?? '',
    }));
  const tests = atlas.testsOf(subject.piece).slice(0, MAX_TESTS);
  const start = chain[0]?.piece.path ?? '';
  return {
    subject,
    stops,
    entry: atlas.entries.get(start),
    isRoot: isRoot(atlas, start),
    callees: atlas.calleesOf(subject.piece),
    tests,
    commands: testCommands(atlas, tests),
  };
}

/** Loose code has no first line worth showing, so its stop is where it leads on. */
export function lineOf({ piece, onward }: Step): number {
  return piece.kind === 'code' && onward ? onward.line : piece.line;
}

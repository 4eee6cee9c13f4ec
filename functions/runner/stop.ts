import type { Target } from '../../shared/plan/target.ts';
import type { Verdict } from '../../shared/roll/verdict.ts';

export interface Mismatch {
  expected: string;
  found: string;
}

/** Ends a check short of held. Its message is the reason. */
export class Stop extends Error {
  readonly verdict: Exclude<Verdict, 'held'>;
  readonly mismatch?: Mismatch;

  constructor(verdict: Stop['verdict'], reason: string, mismatch?: Mismatch) {
    super(reason);
    this.verdict = verdict;
    this.mismatch = mismatch;
  }
}

export function mismatch(expected: string, found: string): Stop {
  return new Stop('failed', `Expected ${expected}, found ${found}`, { expected, found });
}

/** A failure for no other reason than that a target is not on the page. */
export class Missing extends Stop {
  readonly target: Target;

  constructor(target: Target, expected: string, found: string) {
    super('failed', mismatch(expected, found).message, { expected, found });
    this.target = target;
  }
}

/** The document or the element changed under a question, which may be asked again. */
export class Moved extends Error {}

export async function unlessMoved<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof Moved) return undefined;
    throw error;
  }
}

import * as z from 'zod';
import { kind } from '../store/table.ts';
import { type Entry, entrySchema, purposeSchema } from './roll.ts';
import { type Verdict, verdictSchema } from './verdict.ts';

// Replay writes these so that the board can answer with a few reads, however much is stored.

const RECENT = 30;

/** Each time that a plan was in a roll. */
export const appearances = kind(
  'appearances',
  entrySchema.pick({ subject: true, verdict: true, flaky: true }).extend({
    project: z.string(),
    sequence: z.int(),
    roll: z.string(),
    at: z.string(),
    commit: z.string().nullable(),
    purpose: purposeSchema.optional(),
  }),
  { key: ({ project, subject, sequence }) => [project, subject, sequence] },
);

/** How a project stood after a roll. */
export const summaries = kind(
  'summaries',
  z.object({
    project: z.string(),
    sequence: z.int(),
    proven: z.int(),
    failed: z.int(),
    needsPerson: z.int(),
    pending: z.int(),
    /** The first few that failed or need a person. */
    wanting: z.array(z.string()),
  }),
  { key: ({ project }) => [project] },
);

/** Recent verdicts are a letter each, oldest first, and a capital where flaky: thousands are read at once. */
export function withVerdict(recent: string | undefined, { verdict, flaky }: Entry): string {
  return `${recent ?? ''}${flaky ? verdict.charAt(0).toUpperCase() : verdict.charAt(0)}`.slice(-RECENT);
}

export function verdictsIn(recent: string): { verdict: Verdict; flaky: boolean }[] {
  // "Not checked" is no verdict, so n is for "needs a person".
  const meanings = verdictSchema.options.filter((verdict) => verdict !== 'not_checked');
  return [...recent].flatMap((letter) => {
    const verdict = meanings.find((one) => one.startsWith(letter.toLowerCase()));
    return verdict ? { verdict, flaky: letter < 'a' } : [];
  });
}

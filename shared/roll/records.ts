import * as z from 'zod';
import { blobName } from '../blobs/blobs.ts';
import { kind } from '../store/table.ts';
import { entrySchema, jobSchema } from './roll.ts';

// Replay writes these; the clerk and the board read them.

const linkSchema = z.object({ project: z.string(), sequence: z.int(), roll: z.string(), hash: z.string() });

/** The chain. A link is only ever created, so two rolls can't take one place. */
export const links = kind('links', linkSchema, { key: ({ project, sequence }) => [project, sequence] });

const standingSchema = z.object({
  project: z.string(),
  subject: z.string(),
  /** Of the roll that gave the verdict. */
  sequence: z.int(),
  at: z.string(),
  /** The newest verdict. Not checked is none. */
  last: entrySchema,
  /** Its place on the light table: the plan as it last held, and that roll's frames. */
  proven: jobSchema
    .extend({
      result: blobName,
      commit: z.string().nullable(),
      roll: z.string().optional(),
      at: z.string().optional(),
    })
    .optional(),
  recent: z.string().optional(),
  /** The last plan that held, even if only once or on a deploy that was undone. */
  heldPlan: blobName.optional(),
  /** The commit on which it went from failing to holding. */
  mended: z.object({ commit: z.string(), at: z.number() }).optional(),
  /** The sequence of the roll in which the proven plan stopped holding. */
  regressedIn: z.int().optional(),
  /** Its deploy was rolled back, so the verdict is no longer about production. */
  undone: z.boolean().optional(),
});

/** How each issue or file stands. */
export const standings = kind('standings', standingSchema, {
  key: ({ project, subject }) => [project, subject],
  position: ({ project, subject, last }) => [project, last.issue ?? subject],
});

export type Link = z.infer<typeof linkSchema>;
export type Standing = z.infer<typeof standingSchema>;

/** A fix is for a new feature that doesn't work yet. What once worked and has broken needs a person. */
export function hasEverHeld({ heldPlan, proven }: Standing, plan: string): boolean {
  return heldPlan === plan || proven?.plan === plan;
}

import * as z from 'zod';
import { kind } from '../store/table.ts';
import { trialSchema } from './trial.ts';

export const BRANCHES = 'coldstart/';
/** Where a merge request's number would be. */
export const DRIFT = 0;

const runSchema = z.object({
  project: z.string(),
  /** Its branch is BRANCHES and this. */
  id: z.string(),
  at: z.number(),
  /** The merge request that it was asked for on. Drift has none. */
  asked: z.int().optional(),
  target: z.string(),
  /** The commit whose README is on trial. */
  base: z.string(),
  /** For drift: of the README and the manifests at `base`, and the newest commit found to have the same. */
  digest: z.string().optional(),
  sameAt: z.string().optional(),
  /** `committing` has a change to make, and `waiting` a fix that waits for `retry`. */
  stage: z.enum(['committing', 'verifying', 'waiting', 'packaging', 'ended']),
  trial: trialSchema,
  /** The files that the plan would have been made from too, had they been readable. */
  unread: z.array(z.string()).optional(),
  /** Our last commit, how many there have been, and when it was made. */
  head: z.string().optional(),
  commits: z.int(),
  committedAt: z.number().optional(),
  mergeRequest: z.int().optional(),
  /** The last comment that was obeyed. */
  note: z.int().optional(),
  /** The merge requests say what this record says. */
  told: z.boolean(),
});

/** The coldstart function writes these; the board reads them. */
export const coldStarts = kind('cold-starts', runSchema, {
  key: ({ project, id }) => [project, id],
  position: ({ project, asked = DRIFT, at, id }) => [project, asked, at, id],
});

export type ColdStart = z.infer<typeof runSchema>;

import * as z from 'zod';
import { jobSchema } from '../roll/roll.ts';
import { kind } from '../store/table.ts';

// The examiner writes these; replay and the clerk read them.

export const deploys = kind(
  'deploys',
  z.object({
    project: z.string(),
    id: z.int(),
    commit: z.string(),
    finishedAt: z.number(),
    seenAt: z.number(),
  }),
  {
    key: ({ project, id }) => [project, id],
    position: ({ project, finishedAt, id }) => [project, finishedAt, id],
  },
);

const ending = z.object({
  id: z.string(),
  how: z.enum(['retired', 'accepted', 'superseded']),
  /** A user's name, or the merge request that superseded it. */
  by: z.string(),
  reason: z.string().optional(),
});

const savedPlanSchema = jobSchema.extend({
  project: z.string(),
  issue: z.int(),
  shipment: z.string(),
  /** The hash of the description that it was read from. */
  words: z.string(),
  /** The newest deploy that shipped it. */
  shipped: z
    .object({
      commit: z.string(),
      finishedAt: z.number(),
      deploy: z.int(),
      mergeRequests: z.array(z.int()).optional(),
    })
    .optional(),
  /** The last roll for which the model was asked to write its steps. */
  draftedFor: z.string().optional(),
  /** The plan that a Developer approved with `prove`. */
  approved: z.string().optional(),
  /** The newest comment obeyed, so that an older one delivered late is not. */
  lastComment: z.int().optional(),
  ending: ending.optional(),
  /** When a comment or a later merge request last decided on `ending`, so that an older deploy seen late does not. */
  decidedAt: z.number().optional(),
});

export const savedPlans = kind('plans', savedPlanSchema, { key: ({ project, issue }) => [project, issue] });

export type SavedPlan = z.infer<typeof savedPlanSchema>;
export type Ending = z.infer<typeof ending>;

import * as z from 'zod';
import { blobName } from '../../shared/blobs/blobs.ts';
import { entrySchema, jobSchema, purposeSchema } from '../../shared/roll/roll.ts';
import type { Store } from '../../shared/store/store.ts';
import { kind, table } from '../../shared/store/table.ts';

/** What a roll is to walk, in order. */
export const lineUpSchema = z.object({
  urgent: z.array(jobSchema),
  /** Walked for as long as the budget lasts. */
  routine: z.array(jobSchema),
});

const progressSchema = z.object({
  project: z.string(),
  id: z.string(),
  commit: z.string().nullable(),
  purpose: purposeSchema.optional(),
  startedAt: z.string(),
  lineUp: blobName,
  /** How much of its budget earlier sittings have used. */
  spentMs: z.number().optional(),
  /** The place in the chain that it last tried to take. */
  sequence: z.int().optional(),
  hash: z.string().optional(),
});

/** A roll from its start to its seal, so that a retry goes on where the last try stopped. */
export const progress = kind('rolls', progressSchema, { key: ({ project, id }) => [project, id] });

export async function noteProgress(
  store: Store,
  { project, id }: Progress,
  change: Partial<Progress>,
): Promise<void> {
  await table(store, progress).update([project, id], (roll) => roll && { ...roll, ...change });
}

/** Each plan's verdict, saved as it comes. */
export const results = kind(
  'results',
  z.object({ project: z.string(), roll: z.string(), entry: entrySchema }),
  {
    key: ({ project, roll, entry }) => [project, roll, entry.subject],
  },
);

export type LineUp = z.infer<typeof lineUpSchema>;
export type Progress = z.infer<typeof progressSchema>;

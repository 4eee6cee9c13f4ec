import * as z from 'zod';
import { blobName } from '../blobs/blobs.ts';
import { conditionSchema } from '../note/conditions.ts';
import type { Store } from '../store/store.ts';
import { kind, table } from '../store/table.ts';

export const MAX_FIXES = 2;
export const FIX_LABEL = 'proof::fix';
export const FIX_BRANCHES = 'proof/fix-';

const fixSchema = z.object({
  project: z.string(),
  issue: z.int(),
  /** Counts the issue's attempts, from 1. */
  attempt: z.int(),
  at: z.number(),
  /** The failure that it answers. */
  roll: z.string(),
  plan: blobName,
  shipment: z.string().optional(),
  /** Why nothing was proposed, in Markdown of our own. */
  declined: z.string().optional(),
  proposal: z
    .object({
      branch: z.string(),
      base: z.string(),
      /** The files as they are to be, and the model's reason. */
      content: blobName,
      /** Equal for the same edits, whatever they are made on. */
      fingerprint: z.string(),
    })
    .optional(),
  commit: z.string().optional(),
  /** The merge request has been opened, or the issue told why not. */
  done: z.boolean().optional(),
  mergeRequest: z.int().optional(),
});

/** The fixer writes these; the guard reads them. */
export const fixes = kind('fixes', fixSchema, {
  key: ({ project, issue, attempt }) => [project, issue, attempt],
  position: ({ project, at, issue, attempt }) => [project, at, issue, attempt],
});

const judgementSchema = z.object({
  project: z.string(),
  branch: z.string(),
  at: z.number(),
  mergeRequest: z.int(),
  issue: z.int().optional(),
  /** The failure that the fix answers. */
  roll: z.string().optional(),
  head: z.string(),
  conditions: z.array(conditionSchema),
  outcome: z.enum(['merging', 'merged', 'refused', 'closed']),
});

/** The guard's last word on each branch. */
export const judgements = kind('judgements', judgementSchema, {
  key: ({ project, branch }) => [project, branch],
});

export type Fix = z.infer<typeof fixSchema>;
export type Judgement = z.infer<typeof judgementSchema>;

export function fixBranch(issue: number, fingerprint: string): string {
  return `${FIX_BRANCHES}${issue}-${fingerprint.slice(0, 8)}`;
}

export function issueOfBranch(branch: string): number | undefined {
  return Number(/^proof\/fix-(\d{1,9})-/.exec(branch)?.[1]) || undefined;
}

/** In the order in which they were made. */
export async function fixesOf(store: Store, project: string, issue: number, from = 1): Promise<Fix[]> {
  const fix = await table(store, fixes).get(project, issue, from);
  return fix ? [fix, ...(await fixesOf(store, project, issue, from + 1))] : [];
}

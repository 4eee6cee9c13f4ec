import * as z from 'zod';

/** Something that has comments. */
export const threadSchema = z.object({ on: z.enum(['issue', 'merge_request']), number: z.int() });

export type Thread = z.infer<typeof threadSchema>;

export function issueThread(number: number): Thread {
  return { on: 'issue', number };
}

export function mergeRequestThread(number: number): Thread {
  return { on: 'merge_request', number };
}

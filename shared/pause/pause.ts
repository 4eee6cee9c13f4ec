import * as z from 'zod';
import { clockTime } from '../input/words.ts';
import { code, type Markdown, md } from '../note/markdown.ts';
import type { Store } from '../store/store.ts';
import { kind, table } from '../store/table.ts';

const pauseSchema = z.object({
  project: z.string(),
  /** The newest comment obeyed, so that an older one delivered late is not. */
  comment: z.int(),
  by: z.string(),
  /** Null lasts until `resume`, which sets 0. */
  until: z.number().nullable(),
});

/** Replay writes it. While it lasts, nothing is merged and nothing is rolled back unasked. */
export const pauses = kind('pauses', pauseSchema, { key: ({ project }) => [project] });

export type Pause = z.infer<typeof pauseSchema>;

export async function pauseOf(store: Store, project: string): Promise<Pause | undefined> {
  const pause = await table(store, pauses).get(project);
  return pause && (pause.until === null || pause.until > Date.now()) ? pause : undefined;
}

export function pauseWords({ by, until }: Pause, timeZone: string): Markdown {
  return md`${code(by)} paused the project${until !== null && md` until ${code(clockTime(until, timeZone))}`}`;
}

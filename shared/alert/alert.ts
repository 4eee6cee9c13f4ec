import * as z from 'zod';
import { RefusedToken } from '../forge/forge.ts';
import { type Markdown, md } from '../note/markdown.ts';
import type { Queue } from '../queue/queue.ts';
import type { Store } from '../store/store.ts';
import { kind, table } from '../store/table.ts';

const alertSchema = z.object({
  project: z.string(),
  /** Names the occasion, so that it is told once. */
  id: z.string(),
  at: z.number(),
  /** Markdown of our own. */
  text: z.string(),
  /** Set by the clerk. */
  sent: z.boolean().optional(),
});

export const alerts = kind('alerts', alertSchema, {
  key: ({ project, id }) => [project, id],
  position: ({ project, at, id }) => [project, at, id],
});

export interface Alarm {
  store: Store;
  queue: Queue;
}

/** Has the clerk tell the alert webhook. It takes nothing from GitLab, so it works when GitLab doesn't. */
export async function raiseAlert(
  { store, queue }: Alarm,
  project: string,
  id: string,
  text: Markdown,
): Promise<void> {
  const records = table(store, alerts);
  await records.create({ project, id, at: Date.now(), text: text.source });
  if (!(await records.get(project, id))?.sent)
    await queue.enqueue('clerk', { about: 'alert', project, id, turn: 0 });
}

/** Once a day, for as long as it lasts. */
export async function alertIfTokenRefused(alarm: Alarm, project: string, error: unknown): Promise<void> {
  if (!(error instanceof RefusedToken)) return;
  await raiseAlert(
    alarm,
    project,
    `token-refused-${new Date().toISOString().slice(0, 10)}`,
    md`**GitLab refuses our token.** No deploy is checked and no traffic moves until \`PROOF_GITLAB_TOKEN\` is replaced.`,
  );
}

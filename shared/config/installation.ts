import * as z from 'zod';
import type { Store } from '../store/store.ts';
import { kind, table } from '../store/table.ts';

const installations = kind('installations', z.object({ project: z.string(), at: z.number() }), {
  key: ({ project }) => [project],
});

/** When we first looked at the project. What shipped before then is history, and is left alone. */
export async function installedAt(store: Store, project: string): Promise<number> {
  const records = table(store, installations);
  await records.create({ project, at: Date.now() });
  return (await records.get(project))?.at ?? Date.now();
}

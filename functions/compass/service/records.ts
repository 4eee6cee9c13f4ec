import * as z from 'zod';
import { kind } from '../../../shared/store/table.ts';

/** What each note was last worked out from, so that an event that brings nothing new costs nothing. */
export const answers = kind(
  'answers',
  z.object({ project: z.string(), about: z.string(), from: z.string() }),
  {
    key: ({ project, about }) => [project, about],
  },
);

/** This hour's requests from people who aren't Developers. */
export const requests = kind(
  'requests',
  z.object({
    project: z.string(),
    hour: z.string(),
    made: z.array(z.object({ by: z.int(), id: z.string() })),
  }),
  { key: ({ project }) => [project] },
);

const draft = z.object({
  id: z.string(),
  title: z.string(),
  description: z.string(),
  issue: z.int().optional(),
});

/** Each run of `discover`. It is saved before an issue is filed, so that a retry files the same ones. */
export const discoveries = kind(
  'discoveries',
  z.object({ project: z.string(), number: z.int(), occasion: z.string(), drafts: z.array(draft) }),
  { key: ({ project, number }) => [project, number] },
);

export type Discovery = z.infer<typeof discoveries.schema>;

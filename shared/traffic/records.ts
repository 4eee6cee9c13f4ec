import * as z from 'zod';
import { threadSchema } from '../forge/thread.ts';
import { conditionSchema } from '../note/conditions.ts';
import { entrySchema } from '../roll/roll.ts';
import type { Store } from '../store/store.ts';
import { kind, table } from '../store/table.ts';
import { shareSchema } from './traffic.ts';

// Replay writes these; the clerk and the board read them.

const place = z.object({ commit: z.string(), revision: z.string().optional() });

/** After these, traffic is no longer ours to move. */
const endings = [
  'refused',
  'rehearsed',
  'called-off',
  'put-back',
  'undone',
  'released',
  'taken-over',
] as const;

const eventSchema = z.object({
  what: z.enum(['intended', 'moved', 'confirmed', 'unconfirmed', 'kept', ...endings]),
  at: z.number(),
  /** In Markdown of our own. */
  why: z.string().optional(),
  by: z.string().optional(),
  /** The hash of the roll that it rests on. */
  roll: z.string().optional(),
  /** The later deploy that was tried. */
  deploy: z.object({ id: z.int(), commit: z.string() }).optional(),
  /** What Cloud Run served just after it. */
  serving: z.array(shareSchema).optional(),
});

const rollbackSchema = z.object({
  project: z.string(),
  /** That of the roll or the comment that raised the question. */
  id: z.string(),
  at: z.number(),
  roll: z.object({ hash: z.string(), sequence: z.int() }).optional(),
  /** The Developer who ordered it. */
  by: z.string().optional(),
  /** Our own user name, kept so that an alert can spell a comment while GitLab is down. */
  bot: z.string(),
  threads: z.array(threadSchema),
  /** GitLab's newest deploy at the time. */
  deploy: z.int(),
  from: place,
  to: place.optional(),
  conditions: z.array(conditionSchema),
  /** A Developer's `rollback` would not be refused as this was. */
  mayBeOrdered: z.boolean(),
  /** How many issues regressed, and the few of them that stand for all in each try. */
  regressed: z.int(),
  failures: z.array(entrySchema),
  /** The issues whose features go when traffic does. */
  undone: z.array(z.int()),
  /** The service as it was judged. */
  found: z
    .object({ shares: z.array(shareSchema), serving: z.array(shareSchema), newest: z.string() })
    .optional(),
  events: z.array(eventSchema),
  /** How many of the events the other functions have been told of. */
  announced: z.int(),
  /** The comment that asked for it to be undone. */
  undoneBy: z.object({ note: z.int(), thread: threadSchema }).optional(),
  /** Set before a pin is lifted, so that after a crash the change is known for our own. */
  leaving: z.object({ shares: z.array(shareSchema), event: eventSchema }).optional(),
});

/** Each time that going back was weighed, and all that came of it. */
export const rollbacks = kind('rollbacks', rollbackSchema, {
  key: ({ project, id }) => [project, id],
  position: ({ project, at, id }) => [project, at, id],
});

/** The one rollback that a commit may have. It is claimed just before traffic moves. */
export const claims = kind(
  'claims',
  z.object({ project: z.string(), commit: z.string(), rollback: z.string(), at: z.number() }),
  {
    key: ({ project, commit }) => [project, commit],
    position: ({ project, at, commit }) => [project, at, commit],
  },
);

export type Rollback = z.infer<typeof rollbackSchema>;
export type TrafficEvent = z.infer<typeof eventSchema>;

/** A rollback whose traffic has moved, and is where we put it as far as we know. */
export type Pin = Rollback & { to: Required<z.infer<typeof place>> };

export function eventIn({ events }: Rollback, ...kinds: TrafficEvent['what'][]): TrafficEvent | undefined {
  return events.findLast(({ what }) => kinds.includes(what));
}

export function hasEnded(rollback: Rollback): boolean {
  return eventIn(rollback, ...endings) !== undefined;
}

export function isPin(rollback: Rollback | undefined): rollback is Pin {
  return (
    rollback?.to?.revision !== undefined && eventIn(rollback, 'moved') !== undefined && !hasEnded(rollback)
  );
}

/** The last rollback that set out to move traffic. */
export async function lastClaimed(store: Store, project: string): Promise<Rollback | undefined> {
  const claim = await table(store, claims).last(project);
  return claim && table(store, rollbacks).get(project, claim.rollback);
}

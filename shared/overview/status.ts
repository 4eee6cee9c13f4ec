import * as z from 'zod';
import type { Blobs } from '../blobs/blobs.ts';
import { savedPlans } from '../issue/records.ts';
import { Markdown } from '../note/markdown.ts';
import { plainText } from '../note/render.ts';
import { sortPlans } from '../roll/light-table.ts';
import { nextNight } from '../roll/nights.ts';
import { standings } from '../roll/records.ts';
import { readRoll } from '../roll/roll.ts';
import { tallyOf } from '../roll/verdict.ts';
import type { Store } from '../store/store.ts';
import { table } from '../store/table.ts';
import { overviewOf } from './overview.ts';

const text = z.string();

/** What the records say of a project. The board sends it to `proof status`. */
export const storedStatusSchema = z.object({
  id: text,
  deployed: z.object({ commit: text, at: text }).nullable(),
  pinned: z.object({ commit: text, revision: text, from: text, since: text, undo: text }).nullable(),
  paused: z.object({ by: text, until: text.nullable() }).nullable(),
  last_roll: z.object({ id: text, hash: text, at: text, verdicts: text }).nullable(),
  next_night: text.nullable(),
  proven: z.int(),
  pending: z.array(text),
  failed: z.array(text),
  needs_person: z.array(text),
  stuck: z.array(z.object({ function: text, task: text, error: text, at: text })),
  alerts: z.array(z.object({ at: text, text, sent: z.boolean() })),
});

export type StoredStatus = z.infer<typeof storedStatusSchema>;

export async function storedStatus(
  { store, blobs }: { store: Store; blobs: Blobs },
  id: string,
  timeZone: string | undefined,
): Promise<StoredStatus> {
  const time = (at: number) => new Date(at).toISOString();
  const [{ deploy, pin, pause, link, deadTasks, alerts }, known, saved] = await Promise.all([
    overviewOf(store, id),
    table(store, standings).all(id),
    table(store, savedPlans).all(id),
  ]);
  const plans = sortPlans(saved, known);
  const files = known.filter(({ last }) => last.issue === undefined);
  const roll = link && (await readRoll(blobs, link.hash));
  const sources = (issues: { source: string }[], verdict?: string) =>
    [...issues, ...files.map(({ last }) => last).filter((last) => last.verdict === verdict)].map(
      ({ source }) => source,
    );
  return {
    id,
    deployed: deploy ? { commit: deploy.commit, at: time(deploy.finishedAt) } : null,
    pinned: pin
      ? { ...pin.to, from: pin.from.commit, since: time(pin.at), undo: `@${pin.bot} rollback undo` }
      : null,
    paused: pause ? { by: pause.by, until: pause.until === null ? null : time(pause.until) } : null,
    last_roll: roll
      ? { id: roll.id, hash: roll.hash, at: roll.sealedAt, verdicts: tallyOf(roll.entries) }
      : null,
    next_night: timeZone ? nextNight(Date.now(), timeZone) : null,
    proven:
      plans.proven.length + files.filter(({ proven, last }) => proven && last.verdict === 'held').length,
    pending: sources(plans.pending),
    failed: sources(plans.failed, 'failed'),
    needs_person: sources(plans.needsPerson, 'needs_person'),
    stuck: deadTasks.map(({ worker, body, error, at }) => ({ function: worker, task: body, error, at })),
    alerts: alerts.map(({ at, text, sent = false }) => ({
      at: time(at),
      text: plainText(new Markdown(text)),
      sent,
    })),
  };
}

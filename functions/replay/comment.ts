import * as z from 'zod';
import { commandTo } from '../../shared/issue/commands.ts';
import { pauses } from '../../shared/pause/pause.ts';
import type { TaskAbout } from '../../shared/queue/queue.ts';
import { kind, table } from '../../shared/store/table.ts';
import { type Answer, type Order, orderRollback, undoRollback } from './rollback/order.ts';
import { canSteer, type Service } from './service.ts';

const unitMs: Record<string, number> = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

/** A comment whose webhook is sent again, days later, must not act on how things stand then. */
const obeyed = kind('obeyed', z.object({ project: z.string(), note: z.int() }), {
  key: ({ project, note }) => [project, note],
});

/** Carries out pause, resume, rollback and rollback undo. Call it under the traffic lease. */
export async function obeyComment(
  service: Service,
  { thread, note }: TaskAbout<'replay', 'comment'>,
): Promise<void> {
  const { project, store } = service;
  const command =
    !(await table(store, obeyed).get(project.id, note)) && (await commandTo(service, thread, note));
  if (!command) return;
  const order = { thread, note, by: command.by };
  const answer =
    command.name === 'rollback'
      ? await steer(service, order, command.rest)
      : command.name === 'pause' || command.name === 'resume'
        ? await setPause(service, order, command.name === 'pause' ? pauseLength(command.rest) : 0)
        : undefined;
  if (answer)
    await service.queue.enqueue('clerk', {
      about: 'reply',
      project: service.project.id,
      thread,
      note,
      answer,
      turn: 0,
    });
  await table(store, obeyed).create({ project: project.id, note });
}

/** "@bot rollback was a mistake" must move nothing, so the first line may hold no other words. */
function steer(service: Service, order: Order, rest: string): Promise<Answer> | Answer {
  if (!canSteer(service)) return 'off';
  const [line = ''] = rest.toLowerCase().split('\n');
  const words = line.replace(/\b(now|please)\b|[\s.,!`]/g, '');
  if (words === '') return orderRollback(service, order);
  return words === 'undo' ? undoRollback(service, order) : 'unclear';
}

/** Of "2h", "for 30 minutes" or "1h 30m, while I look". Anything else pauses until `resume`, which is the safe reading. */
export function pauseLength(written: string): number | null {
  const part =
    /\s*(?:for\s+|and\s+)?(\d{1,4}(?:\.\d+)?|an?\s)\s*(m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?)(?![a-z])/giy;
  const parts = [...written.matchAll(part)].map(
    ([, count = '', unit = '']) =>
      (/^a/i.test(count) ? 1 : Number(count)) * (unitMs[unit.charAt(0).toLowerCase()] ?? 0),
  );
  return parts.reduce((sum, ms) => sum + ms, 0) || null;
}

async function setPause(
  { project, store }: Service,
  { note, by }: Order,
  ms: number | null,
): Promise<Answer> {
  const until = ms && Math.round(Date.now() + ms);
  await table(store, pauses).update([project.id], (old) =>
    old && old.comment >= note ? undefined : { project: project.id, comment: note, by, until },
  );
  return 'pause';
}

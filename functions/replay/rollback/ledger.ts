import { table } from '../../../shared/store/table.ts';
import {
  eventIn,
  hasEnded,
  type Rollback,
  rollbacks,
  type TrafficEvent,
} from '../../../shared/traffic/records.ts';
import type { Service } from '../service.ts';

export type Happening = Omit<TrafficEvent, 'at'>;

export async function amend(
  { project, store }: Service,
  rollback: Rollback,
  change: (current: Rollback) => Partial<Rollback> | false,
): Promise<Rollback> {
  const records = table(store, rollbacks);
  const amended = await records.update([project.id, rollback.id], (current) => {
    const fields = current && change(current);
    return fields ? { ...current, ...fields } : undefined;
  });
  return amended ?? (await records.get(project.id, rollback.id)) ?? rollback;
}

/** Records what was decided, and sets in motion what follows from it. */
export async function open(
  service: Service,
  decided: Omit<Rollback, 'project' | 'at' | 'bot' | 'events' | 'announced'>,
  what: 'intended' | 'refused' | 'rehearsed',
): Promise<void> {
  const { project, store, forge, log } = service;
  const at = Date.now();
  const bot = (await forge.self()).username;
  const rollback = { ...decided, project: project.id, at, bot, events: [{ what, at }], announced: 0 };
  if (!(await table(store, rollbacks).create(rollback))) return;
  log('INFO', 'Rollback weighed', { rollback: rollback.id, outcome: what });
  await announce(service, rollback);
}

/** Adds to a rollback's story, unless that is over or has this in it already. */
export async function record(service: Service, rollback: Rollback, happening: Happening): Promise<Rollback> {
  const isSame = ({ what, deploy }: Happening) =>
    what === happening.what && deploy?.id === happening.deploy?.id;
  const recorded = await amend(
    service,
    rollback,
    (current) =>
      !hasEnded(current) &&
      !current.events.some(isSame) && { events: [...current.events, { ...happening, at: Date.now() }] },
  );
  if (recorded.announced < recorded.events.length) {
    const serving = happening.serving?.map(({ revision }) => revision).join();
    service.log('INFO', 'Traffic event', { rollback: rollback.id, event: happening.what, serving });
  }
  await announce(service, recorded);
  return recorded;
}

/** Queues what a rollback's events call for. Whatever reads a rollback calls this, so a crash loses nothing. */
export async function announce(service: Service, rollback: Rollback): Promise<void> {
  const { length } = rollback.events;
  if (rollback.announced >= length) return;
  const { queue, project } = service;
  const task = { project: project.id, rollback: rollback.id, turn: 0 };
  await queue.enqueue('clerk', { ...task, about: 'traffic', events: length });
  if (rollback.events.at(-1)?.what === 'moved') await queue.enqueue('replay', { ...task, about: 'moved' });
  // A release is followed by the roll that asked for it.
  if (eventIn(rollback, 'put-back', 'undone')) await queue.enqueue('replay', { ...task, about: 'unpinned' });
  await amend(service, rollback, ({ announced }) => announced < length && { announced: length });
}

/** Whether the question has been answered before, as it has when a task comes twice. */
export async function isWeighed(service: Service, id: string): Promise<boolean> {
  const rollback = await table(service.store, rollbacks).get(service.project.id, id);
  if (rollback) await announce(service, rollback);
  return rollback !== undefined;
}

import { raiseAlert } from '../../../shared/alert/alert.ts';
import { messageOf } from '../../../shared/input/problem.ts';
import { objections } from '../../../shared/note/conditions.ts';
import { code, commitCode, type Markdown, md } from '../../../shared/note/markdown.ts';
import { table } from '../../../shared/store/table.ts';
import { claims, eventIn, hasEnded, type Rollback, rollbacks } from '../../../shared/traffic/records.ts';
import {
  allTo,
  type Routing,
  sameShares,
  soleRevision,
  TrafficRefused,
  withShares,
} from '../../../shared/traffic/traffic.ts';
import type { Steering } from '../service.ts';
import { announce, record } from './ledger.ts';
import { lastLook } from './policy.ts';
import { situationOf } from './situation.ts';

/** After this the evidence is too old to act on. */
const INTENT_MINUTES = 30;

const RECENT = 10;

const isStale = ({ at }: Rollback) => Date.now() - at > INTENT_MINUTES * 60_000;

export function isIntended(rollback: Rollback): boolean {
  return !hasEnded(rollback) && !eventIn(rollback, 'moved');
}

/** Those whose tasks have died. Until one is ended, or found to have moved, nothing would ever lift its pin. */
export async function abandoned({ project, store }: Steering): Promise<Rollback[]> {
  return (await table(store, rollbacks).newest(RECENT, project.id)).filter(
    (one) => isIntended(one) && isStale(one),
  );
}

/**
 * Moves traffic once the note is posted, unless something has changed or `stop` says not to. It may
 * crash anywhere and run again. Call it under the traffic lease.
 */
export async function moveBack(service: Steering, rollback: Rollback, stop?: Markdown): Promise<void> {
  if (!isIntended(rollback)) return announce(service, rollback);
  try {
    const outcome = await move(service, rollback, stop);
    if ('serving' in outcome) {
      await record(service, rollback, { what: 'moved', serving: outcome.serving });
    } else {
      const routing = await service.traffic.read().catch(() => undefined);
      await record(service, rollback, { what: 'called-off', why: outcome.source, serving: routing?.serving });
    }
  } catch (error) {
    await raiseAlert(
      service,
      service.project.id,
      `unmoved-${rollback.id}`,
      md`**The rollback of ${commitCode(rollback.from.commit)} is held up.** Traffic may not have moved. We keep trying. The cause: ${code(messageOf(error))}`,
    );
    throw error;
  }
}

/** The routing after the move, or why there was none. */
async function move(service: Steering, rollback: Rollback, stop?: Markdown): Promise<Routing | Markdown> {
  const { project, store, traffic } = service;
  const { id, from, to, found } = rollback;
  if (!to?.revision || !found) throw new Error(`The rollback ${id} has nowhere to go`);
  const pinned = allTo(to.revision);

  async function giveUp(why: string): Promise<Markdown> {
    // A change that failed stays asked for, and would take effect at somebody's next deploy.
    const routing = await traffic.read();
    if (found && sameShares(routing.targets, pinned))
      await traffic.route(routing, withShares(routing, found.shares));
    return md`Cloud Run refused: ${code(why)}.`;
  }

  if ((await table(store, claims).get(project.id, from.commit))?.rollback === id) {
    const routing = await traffic.read();
    if (sameShares(routing.targets, pinned)) {
      if (!routing.settled) throw new Error('Cloud Run is still changing the traffic');
      return soleRevision(routing) === to.revision ? routing : giveUp('the change failed');
    }
    if (!sameShares(routing.targets, found.shares))
      return md`Somebody has changed the traffic, perhaps just after our own change took effect.`;
  }

  if (stop) return stop;
  if (isStale(rollback)) return md`The decision is more than ${INTENT_MINUTES} minutes old.`;
  const situation = await situationOf(service, id, from.commit, to.commit);
  if ('error' in situation.cloudRun) throw new Error(situation.cloudRun.error);
  const objection = objections(lastLook(rollback.by ? { ...situation, pause: undefined } : situation));
  if (objection.source) return objection;
  const { routing } = situation.cloudRun;
  if (!sameShares(routing.targets, found.shares) || routing.newest !== found.newest)
    return md`Somebody has changed the service since.`;

  const claim = { project: project.id, commit: from.commit, rollback: id, at: Date.now() };
  await table(store, claims).update([project.id, from.commit], () => claim);
  return traffic
    .route(routing, withShares(routing, pinned))
    .catch((error) => (error instanceof TrafficRefused ? giveUp(error.message) : Promise.reject(error)));
}

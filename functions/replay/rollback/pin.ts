import { raiseAlert } from '../../../shared/alert/alert.ts';
import { code, commitCode, md } from '../../../shared/note/markdown.ts';
import { isPin, lastClaimed, type Pin } from '../../../shared/traffic/records.ts';
import {
  allTo,
  type Routing,
  type Share,
  sameShares,
  soleRevision,
  TrafficRefused,
  withShares,
} from '../../../shared/traffic/traffic.ts';
import type { Steering } from '../service.ts';
import { amend, announce, type Happening, record } from './ledger.ts';

export interface Pinned {
  pin: Pin;
  routing: Routing;
}

/** Our pin, if Cloud Run still has it. If it hasn't, that is recorded: traffic that a person moved is theirs. */
export async function standingPin(service: Steering): Promise<Pinned | undefined> {
  const { project, store, traffic } = service;
  const pin = await lastClaimed(store, project.id);
  if (pin) await announce(service, pin);
  if (!isPin(pin)) return undefined;
  const routing = await traffic.read();
  const pinned = allTo(pin.to.revision);
  if (sameShares(routing.targets, pinned)) return { pin, routing };

  // Read after the traffic, so that a change of ours that is under way is known for ours.
  const { leaving } = (await lastClaimed(store, project.id)) ?? pin;
  const ours = leaving && sameShares(routing.targets, leaving.shares);
  if (ours && !routing.settled) throw new Error('Cloud Run is still changing the traffic');
  // A lift that failed stays asked for, and would take effect untried at somebody's next deploy.
  if (ours && soleRevision(routing) === pin.to.revision)
    return { pin, routing: await traffic.route(routing, withShares(routing, pinned)) };
  await record(service, pin, {
    ...(ours ? leaving.event : { what: 'taken-over' }),
    serving: routing.serving,
  });
  return undefined;
}

/** Sends traffic to `shares`, by default where it was found. Throws unless that is where it then is. */
export async function liftPin(
  service: Steering,
  { pin, routing }: Pinned,
  happening: Happening,
  shares: Share[] = pin.found?.shares ?? allTo(undefined),
): Promise<void> {
  await amend(service, pin, () => ({ leaving: { shares, event: { ...happening, at: Date.now() } } }));
  const refusal = await service.traffic.route(routing, withShares(routing, shares)).then(
    () => undefined,
    (error) => (error instanceof TrafficRefused ? error.message : Promise.reject(error)),
  );
  if (!(await standingPin(service))) return;

  const why = refusal ?? 'Cloud Run took the change and did not carry it out';
  await raiseAlert(
    service,
    service.project.id,
    `stuck-${pin.id}-${happening.what}`,
    md`**The pin can't be lifted.** Traffic is still on ${commitCode(pin.to.commit)}. We keep trying. The cause: ${code(why)}`,
  );
  throw new TrafficRefused(why);
}

import { isPin, lastClaimed, type Pin } from '../../../shared/traffic/records.ts';
import { allTo, type Routing, type Share, sameShares, withShares } from '../../../shared/traffic/traffic.ts';
import type { Steering } from '../service.ts';
import { amend, announce, type Happening, record } from './ledger.ts';

export interface Pinned {
  pin: Pin;
  routing: Routing;
}

/** Our pin, if Cloud Run still has it. If it hasn't, that is recorded: traffic that a person moved is theirs. */
export async function standingPin(service: Steering): Promise<Pinned | undefined> {
  const before = await lastClaimed(service.store, service.project.id);
  if (before) await announce(service, before);
  if (!isPin(before)) return undefined;
  const routing = await service.traffic.read();
  if (sameShares(routing.targets, allTo(before.to.revision))) return { pin: before, routing };

  // Read after the traffic, so that a change of ours that is under way is known for ours.
  const { leaving } = (await lastClaimed(service.store, service.project.id)) ?? before;
  const ours = leaving && sameShares(routing.targets, leaving.shares);
  await record(service, before, {
    ...(ours ? leaving.event : { what: 'taken-over' }),
    serving: routing.serving,
  });
  return undefined;
}

/** Sends traffic to `shares`, by default where it was found. Throws if the service has changed since it was read. */
export async function liftPin(
  service: Steering,
  { pin, routing }: Pinned,
  happening: Happening,
  shares: Share[] = pin.found?.shares ?? allTo(undefined),
): Promise<void> {
  await amend(service, pin, () => ({ leaving: { shares, event: { ...happening, at: Date.now() } } }));
  const { serving } = await service.traffic.route(routing, withShares(routing, shares));
  await record(service, pin, { ...happening, serving });
}

import { BadInput, messageOf } from '../../../shared/input/problem.ts';
import { deploys, savedPlans } from '../../../shared/issue/records.ts';
import { pauseOf } from '../../../shared/pause/pause.ts';
import { standings } from '../../../shared/roll/records.ts';
import { sameCommit } from '../../../shared/roll/verdict.ts';
import { table } from '../../../shared/store/table.ts';
import { claims, eventIn, hasEnded, type Rollback, rollbacks } from '../../../shared/traffic/records.ts';
import { sharesOf, soleRevision, TrafficRefused } from '../../../shared/traffic/traffic.ts';
import type { Service, Steering } from '../service.ts';
import { type Destination, mayBeOrdered, type Situation } from './policy.ts';
import { revisionFor } from './revisions.ts';

/** The question is whether rollback `id` may take traffic from one commit to the other. */
export async function situationOf(
  service: Steering,
  id: string,
  from: string,
  to?: string,
): Promise<Situation> {
  const { project, store, forge } = service;
  let rolledBack: string | undefined;
  for (const commit of to ? [to, from] : [from])
    if (await wasRolledBack(service, commit, id)) rolledBack = commit;
  return {
    commit: from,
    latestDeploy: (await forge.recentDeploys())[0],
    cloudRun: await cloudRunOf(service).catch((error) => ({
      error: messageOf(error),
      isPassing: !(error instanceof TrafficRefused || error instanceof BadInput),
    })),
    rolledBack,
    pause: await pauseOf(store, project.id),
    timeZone: project.time_zone,
  };
}

async function cloudRunOf({ traffic }: Steering): Promise<Situation['cloudRun']> {
  const routing = await traffic.read();
  const serving = soleRevision(routing);
  return { routing, servingCommit: serving && (await traffic.revision(serving))?.commit };
}

/** A claim that was called off before traffic moved doesn't count. */
export async function wasRolledBack(
  { project, store }: Service,
  commit: string,
  except?: string,
): Promise<boolean> {
  const claim = await table(store, claims).get(project.id, commit);
  const rollback =
    claim && claim.rollback !== except && (await table(store, rollbacks).get(project.id, claim.rollback));
  return !!rollback && (eventIn(rollback, 'moved') !== undefined || !hasEnded(rollback));
}

export async function destinationOf(
  service: Steering,
  { commit: from, cloudRun }: Situation,
  commit: string,
): Promise<Destination> {
  return {
    commit,
    revision: 'error' in cloudRun ? undefined : await revisionFor(service, commit),
    pathsChanged: await service.forge.pathsChanged(commit, from),
  };
}

/** The issues that shipped or were mended after a commit, and so go when traffic goes back to it. */
export async function shippedAfter({ project, store, forge }: Service, commit: string) {
  const first = (await table(store, deploys).newest(100, project.id)).findLast(
    (deploy) => deploy.commit === commit,
  );
  const since = first?.finishedAt ?? 0;
  const mendings = new Map(
    (await table(store, standings).all(project.id)).map(({ subject, mended }) => [subject, mended]),
  );
  const later = (await table(store, savedPlans).all(project.id)).flatMap(
    ({ ending, shipped, issue, subject, plan }) => {
      const mended = mendings.get(subject);
      // A fix closes no issue, so what it mended is known only by when that began to hold.
      const came =
        mended && mended.at > (shipped?.finishedAt ?? 0)
          ? mended
          : shipped && { commit: shipped.commit, at: shipped.finishedAt };
      return !ending && came && came.at >= since ? [{ issue, subject, plan, cameWith: came.commit }] : [];
    },
  );
  const kept = new Set<string>();
  for (const other of new Set(later.map(({ cameWith }) => cameWith)))
    if (await forge.contains(commit, other)) kept.add(other);
  return later.filter(({ cameWith }) => !kept.has(cameWith));
}

/** What a rollback's record keeps of the service and of the two places. */
export function placesOf(
  situation: Situation,
  destination: Destination | undefined,
): Pick<Rollback, 'deploy' | 'from' | 'to' | 'found' | 'mayBeOrdered'> {
  const { commit, cloudRun, latestDeploy } = situation;
  const { routing, servingCommit } = 'routing' in cloudRun ? cloudRun : {};
  const serving = routing && soleRevision(routing);
  const runsIt = servingCommit
    ? sameCommit(servingCommit, commit)
    : serving === routing?.newest && latestDeploy?.commit === commit;
  return {
    deploy: latestDeploy?.id ?? 0,
    mayBeOrdered:
      mayBeOrdered(situation) && (destination === undefined || destination.revision !== undefined),
    from: { commit, revision: runsIt ? serving : undefined },
    to: destination && { commit: destination.commit, revision: destination.revision },
    found: routing && { shares: sharesOf(routing.targets), serving: routing.serving, newest: routing.newest },
  };
}

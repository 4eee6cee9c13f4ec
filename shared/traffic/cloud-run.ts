import { setTimeout } from 'node:timers/promises';
import type { protos, RevisionsClient, ServicesClient } from '@google-cloud/run';
import { hasCode, messageOf } from '../input/problem.ts';
import { sameCommit } from '../roll/verdict.ts';
import {
  allTo,
  type Revision,
  type Routing,
  StaleRouting,
  sameShares,
  sharesOf,
  type Target,
  type Traffic,
  TrafficRefused,
} from './traffic.ts';

type Service = protos.google.cloud.run.v2.IService;

// As gRPC and as HTTP say them.
const NOT_FOUND = [5, 404];
const STALE = [10, 409, 412];
const REFUSED = [3, 5, 7, 9, 16, 400, 401, 403, 404];

const SETTLING_MS = 5 * 60_000;
const POLL_MS = 1000;

export interface CloudRunClients {
  services: ServicesClient;
  revisions: RevisionsClient;
}

/** `labels` are those that may hold a revision's commit. */
export function cloudRunTraffic(
  clients: () => Promise<CloudRunClients>,
  service: string,
  labels: string[],
): Traffic {
  async function read(): Promise<Routing> {
    const [found] = await (await clients()).services.getService({ name: service });
    return routingOf(found);
  }

  function revisionFrom(found: protos.google.cloud.run.v2.IRevision): Revision {
    const ready = found.conditions?.find(({ type }) => type === 'Ready');
    return {
      name: lastPart(found.name),
      commit: labels
        .map((label) => found.labels?.[label])
        .find((value) => /^[0-9a-f]{7,}$/.test(value ?? '')),
      ready: ready?.state === 'CONDITION_SUCCEEDED',
    };
  }

  async function settled(): Promise<Routing> {
    for (const deadline = Date.now() + SETTLING_MS; Date.now() < deadline; await setTimeout(POLL_MS)) {
      const routing = await read();
      if (routing.settled) return routing;
    }
    throw new Error('Cloud Run is still changing the traffic');
  }

  async function update({ etag }: Routing, targets: Target[], validateOnly?: true) {
    const [operation] = await (await clients()).services.updateService({
      service: { name: service, etag, traffic: targets.map(asTrafficTarget) },
      updateMask: { paths: ['traffic'] },
      validateOnly,
    });
    return operation;
  }

  async function route(from: Routing, targets: Target[]): Promise<Routing> {
    const operation = await update(from, targets);
    // Watching an operation may take a wider grant than ours, so the service has the last word.
    const failure = await operation.promise().then(() => undefined, messageOf);
    const routing = await settled();
    if (!sameShares(routing.targets, targets)) throw new StaleRouting('Somebody else changed the traffic');
    const named = sharesOf(targets).filter(({ revision }) => revision);
    if (!named.every((share) => routing.serving.some((other) => sameShares([share], [other]))))
      throw new TrafficRefused(failure ?? 'Cloud Run took the change and did not carry it out');
    return routing;
  }

  return {
    read: () => read().catch(rethrow),
    route: (from, targets) => route(from, targets).catch(rethrow),
    rehearse: (from) => update(from, from.targets, true).then(() => {}, rethrow),

    async revision(name) {
      try {
        const [found] = await (await clients()).revisions.getRevision({
          name: `${service}/revisions/${name}`,
        });
        return revisionFrom(found);
      } catch (error) {
        return hasCode(error, ...NOT_FOUND) ? undefined : rethrow(error);
      }
    },

    async revisionOf(commit) {
      for await (const found of (await clients()).revisions.listRevisionsAsync(
        { parent: service, pageSize: 100 },
        { autoPaginate: false },
      )) {
        const revision = revisionFrom(found);
        if (revision.ready && sameCommit(revision.commit ?? '', commit)) return revision;
      }
      return undefined;
    },
  };
}

function rethrow(error: unknown): never {
  if (hasCode(error, ...STALE)) throw new StaleRouting('The service changed while its traffic was being set');
  throw hasCode(error, ...REFUSED) ? new TrafficRefused(messageOf(error)) : error;
}

/** Reads may give a revision's whole path, and writes want its short name. */
function lastPart(path: string | null | undefined): string {
  return path?.split('/').pop() ?? '';
}

function asTrafficTarget({ revision, percent, tag }: Target): protos.google.cloud.run.v2.ITrafficTarget {
  const type = revision ? 'TRAFFIC_TARGET_ALLOCATION_TYPE_REVISION' : 'TRAFFIC_TARGET_ALLOCATION_TYPE_LATEST';
  return { type, revision, percent, tag };
}

function routingOf(service: Service): Routing {
  const targets = (service.traffic ?? []).map(({ type, revision, percent, tag }) => ({
    revision: type === 'TRAFFIC_TARGET_ALLOCATION_TYPE_LATEST' ? undefined : lastPart(revision) || undefined,
    percent: percent ?? 0,
    tag: tag || undefined,
  }));
  const statuses = (service.trafficStatuses ?? []).map(({ revision, percent, tag, uri }) => ({
    revision: lastPart(revision || service.latestReadyRevision),
    percent: percent ?? 0,
    tag: tag ?? '',
    url: uri ?? '',
  }));
  return {
    etag: service.etag ?? '',
    targets: targets.length > 0 ? targets : allTo(undefined),
    serving: sharesOf(statuses),
    tagged: statuses.filter(({ tag, url }) => tag && url),
    newest: lastPart(service.latestCreatedRevision),
    settled: !service.reconciling && String(service.observedGeneration) === String(service.generation),
  };
}

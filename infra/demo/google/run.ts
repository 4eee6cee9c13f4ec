import { randomInt } from 'node:crypto';
import type { RequestListener } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { type Listening, listen } from '../../local/listen.ts';

export interface TrafficTarget {
  /** With none, the latest ready revision. */
  revision?: string;
  percent: number;
  tag?: string;
}

export interface Revision {
  name: string;
  labels: Record<string, string>;
  ready: boolean;
  app: RequestListener;
}

export type RunService = Awaited<ReturnType<typeof startRunService>>;

/** One Cloud Run service. It routes real requests, at its own address and at each tag's. */
export async function startRunService(id: string, serve: typeof listen = listen) {
  const revisions: Revision[] = [];
  const tagAddresses = new Map<string, Listening>();
  const state = {
    /** What is asked for. Empty means all to the latest. */
    traffic: [] as TrafficTarget[],
    /** What is so. */
    statuses: [] as (TrafficTarget & { follows: boolean })[],
    generation: 0,
    observedGeneration: 0,
    /** Why the last change failed. */
    failure: undefined as string | undefined,
    /** How long a change takes. */
    reconcileMs: 20,
  };
  const latestReady = () => revisions.findLast(({ ready }) => ready)?.name;
  const named = (name: string | undefined) => revisions.find((revision) => revision.name === name);

  /** The revision that takes a request to the service or, with a tag, to that tag's address. */
  function revisionFor(tag?: string): Revision | undefined {
    if (tag) return named(state.statuses.find((status) => status.tag === tag)?.revision);
    const lots = state.statuses.flatMap(({ revision, percent }) =>
      Array.from({ length: percent }, () => revision),
    );
    return named(lots[randomInt(100)]);
  }

  const routeTo =
    (tag?: string): RequestListener =>
    (request, response) =>
      (revisionFor(tag)?.app ?? (() => response.writeHead(404).end()))(request, response);

  async function reconcile(generation: number): Promise<void> {
    await setTimeout(state.reconcileMs);
    for (const { tag } of state.traffic)
      if (tag && !tagAddresses.has(tag)) tagAddresses.set(tag, await serve(routeTo(tag)));
    if (generation !== state.generation) return;
    const asked: TrafficTarget[] = state.traffic.length > 0 ? state.traffic : [{ percent: 100 }];
    const unready = asked.find(({ revision }) => revision && !named(revision)?.ready);
    state.failure = unready && `Revision '${unready.revision}' is not ready and cannot serve traffic.`;
    if (!unready)
      state.statuses = asked.map((target) => ({
        ...target,
        revision: target.revision ?? latestReady(),
        follows: !target.revision,
      }));
    state.observedGeneration = generation;
  }

  const front = await serve(routeTo());
  return {
    id,
    name: `projects/demo/locations/nowhere1/services/${id}`,
    url: front.url,
    revisions,
    state,
    latestReady,
    addressOf: (tag: string) => tagAddresses.get(tag)?.url,

    /** What answers at one of the service's addresses. */
    revisionAt: (url: string) =>
      revisionFor([...tagAddresses].find(([, server]) => url.startsWith(server.url))?.[0]),

    /** Leaves the traffic as it is asked for, so a pinned service gives the new revision none. */
    deploy(app: RequestListener, labels: Record<string, string>): Promise<void> {
      const name = `${id}-${String(revisions.length + 1).padStart(5, '0')}`;
      revisions.push({ name, labels, ready: true, app });
      return reconcile(++state.generation);
    },

    setTraffic(traffic: TrafficTarget[]): Promise<void> {
      state.traffic = traffic;
      return reconcile(++state.generation);
    },

    close: () => Promise.all([front, ...tagAddresses.values()].map((server) => server.close())),
  };
}

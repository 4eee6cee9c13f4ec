import { startRunService } from '../../../infra/demo/google/run.ts';
import { runApi } from '../../../infra/demo/google/run-api.ts';
import { cloudRunTraffic } from '../../../shared/traffic/cloud-run.ts';

const targetTypes = [
  undefined,
  'TRAFFIC_TARGET_ALLOCATION_TYPE_LATEST',
  'TRAFFIC_TARGET_ALLOCATION_TYPE_REVISION',
];
const SUCCEEDED = 4;

/** Google's client spells out the numbers that the API sends. */
function spelled(key, value) {
  if (key === 'type') return targetTypes[value] ?? value;
  return key === 'state' && value === SUCCEEDED ? 'CONDITION_SUCCEEDED' : value;
}

/** The Cloud Run stand-in behind our real adapter. Google's own client is too slow for this, so four calls stand for it. */
export async function simulatedCloudRun(world) {
  const { clock, weather, record } = world;
  let addresses = 0;
  const service = await startRunService('rooms', async () => ({
    url: `https://rooms-${++addresses}.example`,
  }));
  service.state.reconcileMs = 1500;
  const { routes } = runApi(service);

  /** The revision that all traffic is asked to go to; "latest" if it follows each deploy. */
  const target = () => service.state.traffic.find(({ percent }) => percent > 0)?.revision ?? 'latest';
  const commitOf = (name) =>
    (name === 'latest' ? service.revisions.at(-1) : service.revisions.find((one) => one.name === name))?.app;

  async function serve(path, init) {
    const process = clock.process();
    if (!init) {
      if (path === service.name) process.sawGeneration = service.state.generation;
      return routes.request(`/v2/${path}`);
    }
    world.onMoment('a change of traffic');
    const [from, isStale] = [target(), process.sawGeneration !== service.state.generation];
    const response = await clock.holdFor(() => clock.outside(() => routes.request(`/v2/${path}`, init)));
    const to = target();
    if (response.ok) {
      const isBack = to !== 'latest' && (from === 'latest' || to < from);
      const move = { from, to, isBack, isStale, fromCommit: commitOf(from), toCommit: commitOf(to) };
      record('traffic', from === to ? 'changed a tag' : `moved traffic from ${from} to ${to}`, move);
    }
    return response;
  }

  async function call(path, init) {
    const what = `${init?.method ?? 'GET'} ${path.split('/').slice(5).join('/')}`;
    const response = await weather.request('Cloud Run', what, () => serve(path, init));
    if (response.ok) return JSON.parse(await response.text(), spelled);
    throw Object.assign(new Error(`Cloud Run answered ${response.status}`), { code: response.status });
  }

  const services = {
    getService: async ({ name }) => [await call(name)],
    async updateService({ service: { name, etag, traffic } }) {
      const numbered = traffic.map((one) => ({ ...one, type: targetTypes.indexOf(one.type) }));
      const body = JSON.stringify({ etag, traffic: numbered });
      await call(`${name}?updateMask=traffic`, { method: 'PATCH', body });
      return [{ promise: () => clock.sleep(service.state.reconcileMs) }];
    },
  };
  const revisions = {
    getRevision: async ({ name }) => [await call(name)],
    async *listRevisionsAsync({ parent }) {
      for (let token = ''; token !== undefined;) {
        const page = await call(`${parent}/revisions?pageToken=${token}`);
        yield* page.revisions;
        token = page.nextPageToken;
      }
    },
  };

  return {
    service,
    target,
    traffic: cloudRunTraffic(async () => ({ services, revisions }), service.name, ['commit']),
    commitAt: (url) => service.revisionAt(url)?.app,
    // Where a revision has its app, ours have their commit.
    deploy: (commit) => service.deploy(commit, world.settings.labels ? { commit } : {}),
  };
}

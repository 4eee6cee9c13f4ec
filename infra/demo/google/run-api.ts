import { Hono } from 'hono';
import * as z from 'zod';
import type { Revision, RunService, TrafficTarget } from './run.ts';

const [LATEST, REVISION] = [1, 2];
const [RECONCILING, FAILED, SUCCEEDED] = [2, 3, 4];

/** Strict, since sending anything else back has made the real service try to create a revision twice. */
const updateSchema = z.strictObject({
  etag: z.string().optional(),
  labels: z.strictObject({}).optional(),
  annotations: z.strictObject({}).optional(),
  traffic: z
    .array(
      z.strictObject({
        type: z.literal([LATEST, REVISION]),
        revision: z
          .string()
          .regex(/^[a-z\d-]+$/, 'must be a short name')
          .optional(),
        percent: z.int().default(0),
        tag: z.string().optional(),
      }),
    )
    .refine((targets) => targets.reduce((sum, { percent }) => sum + percent, 0) === 100, 'must add up to 100')
    .refine((targets) =>
      targets.every(({ type, revision }) => (type === REVISION) === (revision !== undefined)),
    ),
});

const statusNames = { 400: 'INVALID_ARGUMENT', 403: 'PERMISSION_DENIED', 404: 'NOT_FOUND', 409: 'ABORTED' };

export function googleError(code: keyof typeof statusNames, message: string): Response {
  return Response.json({ error: { code, status: statusNames[code], message } }, { status: code });
}

/** The Cloud Run Admin API for one service, as Google's client speaks it over REST. */
export function runApi(service: RunService) {
  const { name, state, revisions } = service;
  const updates: TrafficTarget[][] = [];
  const pathOf = (revision: string | undefined) => revision && `${name}/revisions/${revision}`;
  const etag = () => `"generation-${state.generation}"`;
  const reconciling = () => state.observedGeneration !== state.generation;

  const serviceJson = () => ({
    name,
    uri: service.url,
    etag: etag(),
    generation: String(state.generation),
    observedGeneration: String(state.observedGeneration),
    reconciling: reconciling(),
    terminalCondition: {
      type: 'Ready',
      state: reconciling() ? RECONCILING : state.failure ? FAILED : SUCCEEDED,
    },
    latestCreatedRevision: pathOf(revisions.at(-1)?.name),
    latestReadyRevision: pathOf(service.latestReady()),
    traffic: state.traffic.map((target) => ({ ...target, type: target.revision ? REVISION : LATEST })),
    // A status that follows the latest revision need not name it, and a share of 0 is left out.
    trafficStatuses: state.statuses.map(({ follows, revision, percent, tag }) => ({
      type: follows ? LATEST : REVISION,
      revision: follows ? undefined : revision,
      percent: percent || undefined,
      tag,
      uri: tag && service.addressOf(tag),
    })),
  });
  const revisionJson = ({ name: short, labels, ready }: Revision) => ({
    name: pathOf(short),
    labels,
    conditions: [{ type: 'Ready', state: ready ? SUCCEEDED : FAILED }],
  });

  function operationJson(generation: number) {
    const operation = { name: `${name.replace(/services\/.*/, '')}operations/${generation}` };
    if (state.observedGeneration < generation) return operation;
    if (state.failure) return { ...operation, done: true, error: { code: 9, message: state.failure } };
    return {
      ...operation,
      done: true,
      response: { '@type': 'type.googleapis.com/google.cloud.run.v2.Service', ...serviceJson() },
    };
  }

  const routes = new Hono()
    .get(`/v2/${name}`, (context) => context.json(serviceJson()))
    .patch(`/v2/${name}`, async (context) => {
      const { data, error } = updateSchema.safeParse(await context.req.json());
      const mask = context.req.query('updateMask') ?? context.req.query('updateMask.paths');
      if (mask !== 'traffic') return googleError(400, 'The update mask must be traffic');
      if (error) return googleError(400, z.prettifyError(error));
      if (data.etag !== undefined && data.etag !== etag()) return googleError(409, 'The etag is stale');
      const missing = data.traffic.find(
        ({ revision }) => revision && !revisions.some((one) => one.name === revision),
      );
      if (missing) return googleError(400, `Revision '${missing.revision}' does not exist`);
      const traffic = data.traffic.map(({ type: _, ...target }) => target);
      if (context.req.query('validateOnly') === 'true') return context.json(operationJson(state.generation));
      updates.push(traffic);
      void service.setTraffic(traffic);
      return context.json(operationJson(state.generation));
    })
    .get('/v2/projects/:project/locations/:location/operations/:id', (context) =>
      context.json(operationJson(Number(context.req.param('id')))),
    )
    .get(`/v2/${name}/revisions`, (context) => {
      const start = Number(context.req.query('pageToken') || 0);
      const end = start + Math.min(Number(context.req.query('pageSize') || 20), 20);
      return context.json({
        revisions: revisions.toReversed().slice(start, end).map(revisionJson),
        nextPageToken: end < revisions.length ? String(end) : undefined,
      });
    })
    .get(`/v2/${name}/revisions/:revision`, (context) => {
      const revision = revisions.find((one) => one.name === context.req.param('revision'));
      return revision ? context.json(revisionJson(revision)) : googleError(404, 'No such revision');
    });
  return { routes, updates };
}

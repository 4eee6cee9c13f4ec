import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { listen } from '../../local/listen.ts';
import { interruptible } from '../interruptions.ts';
import { federationRoutes } from './federation.ts';
import { ACCESS_TOKEN, identityService, SERVICE_ACCOUNT } from './identity.ts';
import type { RunService } from './run.ts';
import { runApi } from './run-api.ts';
import { storageService } from './storage.ts';
import { tasksService } from './tasks.ts';

/** Stand-ins for Google's APIs on one loopback port, and the environment that points Google's own clients at them. */
export async function startGoogle(service?: RunService) {
  const { requests, interruptions, middleware } = interruptible();
  const run = service && runApi(service);
  const identity = identityService();
  const storage = storageService();
  const tasks = tasksService(identity.idToken);
  const app = new Hono()
    .use(middleware)
    .use('/v2/*', async (context, next) =>
      context.req.header('authorization') === `Bearer ${ACCESS_TOKEN}`
        ? next()
        : context.text('Who are you?', 401),
    )
    .route('/', identity.routes)
    .route('/', storage.routes)
    .route('/', tasks.routes)
    .route('/', federationRoutes)
    .route('/', run?.routes ?? new Hono());
  const { url, close } = await listen(getRequestListener(app.fetch, { overrideGlobalObjects: false }));

  return {
    url,
    requests,
    interruptions,
    /** Each change of traffic that came through the API. */
    trafficUpdates: run?.updates ?? [],
    idToken: identity.idToken,
    objects: storage.objects,
    unfinished: tasks.unfinished,
    environment: {
      METADATA_SERVER_DETECTION: 'none',
      GCE_METADATA_HOST: new URL(url).host,
      PROOF_CERTIFICATES_URL: `${url}/certs`,
      PROOF_STORAGE_ENDPOINT: url,
      PROOF_TASKS_ENDPOINT: url,
      PROOF_RUN_ENDPOINT: url,
      PROOF_BUCKET: 'proof',
      PROOF_REGION: 'nowhere1',
      PROOF_TASKS_ACCOUNT: SERVICE_ACCOUNT,
      PROOF_CALLERS: SERVICE_ACCOUNT,
    },
    close(): Promise<void> {
      tasks.stop();
      return close();
    },
  };
}

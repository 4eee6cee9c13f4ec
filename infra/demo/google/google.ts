import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { listen } from '../../local/listen.ts';
import { ACCESS_TOKEN, identityService, SERVICE_ACCOUNT } from './identity.ts';
import { storageService } from './storage.ts';
import { tasksService } from './tasks.ts';

/** Stand-ins for Google's APIs on one loopback port, and the environment that points Google's own clients at them. */
export async function startGoogle() {
  const identity = identityService();
  const storage = storageService();
  const tasks = tasksService(identity.idToken);
  const app = new Hono()
    .use('/v2/*', async (context, next) =>
      context.req.header('authorization') === `Bearer ${ACCESS_TOKEN}`
        ? next()
        : context.text('Who are you?', 401),
    )
    .route('/', identity.routes)
    .route('/', storage.routes)
    .route('/', tasks.routes);
  const { url, close } = await listen(getRequestListener(app.fetch, { overrideGlobalObjects: false }));

  return {
    idToken: identity.idToken,
    objects: storage.objects,
    unfinished: tasks.unfinished,
    environment: {
      METADATA_SERVER_DETECTION: 'none',
      GCE_METADATA_HOST: new URL(url).host,
      PROOF_CERTIFICATES_URL: `${url}/certs`,
      PROOF_STORAGE_ENDPOINT: url,
      PROOF_TASKS_ENDPOINT: url,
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

import { http } from '@google-cloud/functions-framework';
import type { Config } from '../config/config.ts';
import { loadConfig } from '../config/read-config.ts';
import { redactor } from '../secret/redact.ts';
import { type Environment, secretValues } from '../secret/secrets.ts';
import { jsonLog } from './log.ts';
import { once } from './once.ts';
import { required } from './settings.ts';
import { type Route, wrap } from './wrapper.ts';

export type Cloud = ReturnType<typeof cloudParts>;

/** Registers a function with functions-framework. `wire` takes only the parts that it needs. */
export async function cloudFunction(
  name: string,
  wire: (cloud: Cloud) => Promise<Route[]> | Route[],
): Promise<void> {
  const cloud = cloudParts(process.env);
  const log = jsonLog((line) => process.stdout.write(line), redactor(secretValues(process.env)));
  const callers = once(() => cloud.callersOf(name));
  const trusts = async (authorization: string) => authorization !== '' && (await callers())(authorization);
  http(name, wrap(await wire(cloud), { name, log, trusts, googleProject: process.env.GOOGLE_CLOUD_PROJECT }));
}

/** Each Google client takes a third of a second to import, so none loads until it is asked for. */
export function cloudParts(environment: Environment) {
  const setting = (variable: string) => required(environment, variable);
  const addressOf = (name: string) => setting(`PROOF_${name.toUpperCase()}_URL`);
  let loaded: Config | undefined;
  function config(): Config {
    loaded ??= loadConfig(environment.PROOF_CONFIG ?? 'proof.yml');
    return { ...loaded, board: { url: environment.PROOF_BOARD_URL, ...loaded.board } };
  }
  // Always the service's own identity: no key file is looked for.
  const identity = once(async () => {
    const { Compute } = await import('google-auth-library');
    return { projectId: setting('GOOGLE_CLOUD_PROJECT'), authClient: new Compute() };
  });

  return {
    environment,
    config,

    async store() {
      const [{ Firestore }, { firestoreStore }] = await Promise.all([
        import('@google-cloud/firestore'),
        import('../store/firestore.ts'),
      ]);
      return firestoreStore(new Firestore({ ...(await identity()), databaseId: environment.PROOF_DATABASE }));
    },

    async blobs() {
      const [{ Storage }, { cloudStorageBlobs }] = await Promise.all([
        import('@google-cloud/storage'),
        import('../blobs/cloud-storage.ts'),
      ]);
      const storage = new Storage({ ...(await identity()), apiEndpoint: environment.PROOF_STORAGE_ENDPOINT });
      return cloudStorageBlobs(storage.bucket(setting('PROOF_BUCKET')));
    },

    async queue() {
      const { cloudTasksQueue } = await import('../queue/cloud-tasks.ts');
      return cloudTasksQueue((await identity()).authClient, {
        endpoint: environment.PROOF_TASKS_ENDPOINT ?? 'https://cloudtasks.googleapis.com',
        location: `projects/${setting('GOOGLE_CLOUD_PROJECT')}/locations/${setting('PROOF_REGION')}`,
        serviceAccountEmail: setting('PROOF_TASKS_ACCOUNT'),
        addressOf,
      });
    },

    async forge() {
      const { gitlabForge } = await import('../forge/gitlab/forge.ts');
      return gitlabForge(config(), environment);
    },

    async traffic() {
      const { connectCloudRun } = await import('../traffic/connect.ts');
      return connectCloudRun(environment);
    },

    async adviser() {
      const { adviserOf } = await import('../model/adviser.ts');
      return adviserOf(config(), environment);
    },

    async runner() {
      const [{ IdTokenClient }, { remoteRunner }] = await Promise.all([
        import('google-auth-library'),
        import('../runner/remote.ts'),
      ]);
      const client = new IdTokenClient({
        targetAudience: addressOf('runner'),
        idTokenProvider: (await identity()).authClient,
      });
      return remoteRunner(addressOf('runner'), () => client.getRequestHeaders());
    },

    async callersOf(name: string) {
      const { googleCallers } = await import('./google-identity.ts');
      return googleCallers({
        audience: addressOf(name),
        serviceAccounts: environment.PROOF_CALLERS?.match(/[^\s,]+/g) ?? [],
        behindIam: environment.PROOF_BEHIND_IAM === 'true',
        certificatesUrl: environment.PROOF_CERTIFICATES_URL,
      });
    },
  };
}

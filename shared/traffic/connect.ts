import { googleIdentity, restEndpoint } from '../function/google-clients.ts';
import { once } from '../function/once.ts';
import type { Environment } from '../secret/secrets.ts';
import { cloudRunTraffic } from './cloud-run.ts';
import type { TrafficOf } from './traffic.ts';

/** The second is what Cloud Build's triggers and Google's GitHub action set. */
const USUAL_LABELS = ['commit', 'commit-sha'];

/** Google's client loads when traffic is first asked about. */
export function connectCloudRun(environment: Environment): TrafficOf {
  const clients = once(async () => {
    const authClient = await googleIdentity(environment);
    const { RevisionsClient, ServicesClient } = await import('@google-cloud/run');
    const options = {
      ...restEndpoint(environment.PROOF_RUN_ENDPOINT ?? 'https://run.googleapis.com'),
      authClient,
      // Each request names its own project. Without one here, the client would go looking for it.
      projectId: 'unused',
    };
    return { services: new ServicesClient(options), revisions: new RevisionsClient(options) };
  });
  return ({ rollback }) =>
    rollback && cloudRunTraffic(clients, rollback.service, rollback.label ? [rollback.label] : USUAL_LABELS);
}

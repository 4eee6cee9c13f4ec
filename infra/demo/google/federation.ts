import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Hono } from 'hono';
import { ACCESS_TOKEN, SERVICE_ACCOUNT } from './identity.ts';

const AUDIENCE =
  '//iam.googleapis.com/projects/1/locations/global/workloadIdentityPools/gitlab/providers/gitlab';
const JOB_TOKEN = 'stand-in-id-token';
const FEDERATED_TOKEN = 'stand-in-federated-token';

/** Workload identity federation: a job's ID token buys a federated token, and that buys the service account's. */
export const federationRoutes = new Hono()
  .post('/v1/token', async (context) => {
    const { audience, subject_token } = await context.req.parseBody();
    if (audience !== AUDIENCE || subject_token !== JOB_TOKEN)
      return context.json(
        { error: 'invalid_grant', error_description: 'The attribute condition is not met' },
        400,
      );
    return context.json({ access_token: FEDERATED_TOKEN, token_type: 'Bearer', expires_in: 3600 });
  })
  .post('/v1/projects/-/serviceAccounts/:call', (context) =>
    context.req.header('authorization') === `Bearer ${FEDERATED_TOKEN}`
      ? context.json({
          accessToken: ACCESS_TOKEN,
          expireTime: new Date(Date.now() + 3_600_000).toISOString(),
        })
      : context.json({ error: { code: 403 } }, 403),
  );

/** Writes the two files that a GitLab job would, and returns the path of the one that names the other. */
export function writeFederationFiles(folder: string, googleUrl: string, jobToken = JOB_TOKEN): string {
  const [tokenFile, file] = [join(folder, 'id-token'), join(folder, 'workload-identity.json')];
  const settings = {
    type: 'external_account',
    audience: AUDIENCE,
    subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
    token_url: `${googleUrl}/v1/token`,
    service_account_impersonation_url: `${googleUrl}/v1/projects/-/serviceAccounts/${SERVICE_ACCOUNT}:generateAccessToken`,
    credential_source: { file: tokenFile },
  };
  writeFileSync(tokenFile, jobToken);
  writeFileSync(file, JSON.stringify(settings));
  return file;
}

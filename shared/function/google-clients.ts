import type { AuthClient } from 'google-auth-library';
import * as z from 'zod';
import { BadInput } from '../input/problem.ts';
import { readNamedFile } from '../input/text-file.ts';
import type { Environment } from '../secret/secrets.ts';

const SCOPES = ['https://www.googleapis.com/auth/cloud-platform'];

/** Google's client checks the rest. */
const federation = z.looseObject({
  type: z.literal('external_account'),
  audience: z.string(),
  subject_token_type: z.string(),
  credential_source: z.looseObject({ file: z.string().optional(), url: z.string().optional() }),
});

/**
 * Who we are to Google: on Cloud Run the service itself, and elsewhere whoever federation says.
 * Google's own search for credentials is never used, since it takes keys and probes the network.
 */
export async function googleIdentity(environment: Environment): Promise<AuthClient> {
  const { Compute, IdentityPoolClient } = await import('google-auth-library');
  const file = environment.GOOGLE_APPLICATION_CREDENTIALS;
  if (!file) {
    if (environment.K_SERVICE || environment.GCE_METADATA_HOST) return new Compute();
    throw new BadInput('Outside Cloud Run, set GOOGLE_APPLICATION_CREDENTIALS to a workload identity file');
  }
  return new IdentityPoolClient({ ...federationIn(file), scopes: SCOPES });
}

function federationIn(file: string): z.infer<typeof federation> {
  const source = readNamedFile(file);
  try {
    return federation.parse(JSON.parse(source));
  } catch {
    // The parser's own message could quote a key.
    throw new BadInput(`${file}: is not a workload identity file, and a key is never used`);
  }
}

/** The options that make one of Google's generated clients speak REST to this address. */
export function restEndpoint(address: string) {
  const { protocol, hostname, port } = new URL(address);
  return {
    fallback: true,
    protocol: protocol.slice(0, -1),
    apiEndpoint: hostname,
    port: Number(port || 443),
  };
}

import * as z from 'zod';
import type { Config } from '../../config/config.ts';
import { once } from '../../function/once.ts';
import type { JobTokens } from '../forge.ts';

const AUDIENCE = 'proof-of-done';

const claimsSchema = z.object({
  project_id: z.coerce.number(),
  project_path: z.string(),
  job_project_id: z.coerce.number().optional(),
  job_id: z.coerce.number(),
  ref: z.string(),
  ref_type: z.literal('branch'),
});

/** Checks a CI job's ID token against the keys of our own GitLab. */
export function gitlabJobTokens({ gitlab }: Config): JobTokens {
  const issuer = gitlab?.url.replace(/\/+$/, '');
  const verifier = once(async () => {
    const { createRemoteJWKSet, jwtVerify } = await import('jose');
    const keys = createRemoteJWKSet(new URL(`${issuer}/oauth/discovery/keys`));
    return (token: string) =>
      jwtVerify(token, keys, { issuer, audience: AUDIENCE, algorithms: ['RS256'], requiredClaims: ['exp'] });
  });
  return async (authorization) => {
    const [, token] = /^Bearer (\S+)$/i.exec(authorization) ?? [];
    if (!token) return undefined;
    const verified = await (await verifier())(token).catch(() => undefined);
    const { data: claims } = claimsSchema.safeParse(verified?.payload);
    // In a fork's merge request, the job runs in one project and the claims describe another.
    if (!claims || (claims.job_project_id ?? claims.project_id) !== claims.project_id) return undefined;
    return { project: [claims.project_path, claims.project_id], job: claims.job_id, branch: claims.ref };
  };
}

import { OAuth2Client } from 'google-auth-library';
import * as z from 'zod';

const ISSUERS = ['https://accounts.google.com', 'accounts.google.com'];
const STRIPPED = 'SIGNATURE_REMOVED_BY_GOOGLE';

export interface Callers {
  /** This function's own address. */
  audience: string;
  serviceAccounts: string[];
  /** Cloud Run has checked the token already, and may have taken its signature off. */
  behindIam: boolean;
  /** Where Google's signing certificates are, if not at Google. */
  certificatesUrl?: string;
}

/** Checks an OIDC token from Cloud Tasks, Cloud Scheduler or another function. */
export function googleCallers({ audience, serviceAccounts, behindIam, certificatesUrl }: Callers) {
  const client = new OAuth2Client({
    issuers: ISSUERS,
    ...(certificatesUrl && { endpoints: { oauth2FederatedSignonPemCertsUrl: certificatesUrl } }),
  });
  const ours = z.object({
    iss: z.enum(ISSUERS),
    aud: z.literal(audience),
    email: z.enum(serviceAccounts),
    email_verified: z.literal(true),
  });
  return async (authorization: string): Promise<boolean> => {
    const [, idToken] = /^Bearer (\S+)$/i.exec(authorization) ?? [];
    if (!idToken) return false;
    const [, payload = '', signature] = idToken.split('.');
    try {
      const claims =
        behindIam && signature === STRIPPED
          ? JSON.parse(Buffer.from(payload, 'base64url').toString())
          : (await client.verifyIdToken({ idToken, audience })).getPayload();
      return ours.safeParse(claims).success;
    } catch {
      // The error is dropped unread: its message holds the token.
      return false;
    }
  };
}

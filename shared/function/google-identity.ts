import { OAuth2Client } from 'google-auth-library';

const ISSUERS = ['https://accounts.google.com', 'accounts.google.com'];

export interface Callers {
  /** This function's own address. */
  audience: string;
  serviceAccounts: string[];
  /** Where Google's signing certificates are, if not at Google. */
  certificatesUrl?: string;
}

/** Checks an OIDC token from Cloud Tasks, Cloud Scheduler or another function. */
export function googleCallers({ audience, serviceAccounts, certificatesUrl }: Callers) {
  const client = new OAuth2Client({
    issuers: ISSUERS,
    ...(certificatesUrl && { endpoints: { oauth2FederatedSignonPemCertsUrl: certificatesUrl } }),
  });
  return async (authorization: string): Promise<boolean> => {
    const [, idToken] = /^Bearer (\S+)$/i.exec(authorization) ?? [];
    if (!idToken) return false;
    // The error is dropped unread: its message holds the token.
    const ticket = await client.verifyIdToken({ idToken, audience }).catch(() => undefined);
    const claims = ticket?.getPayload();
    return claims?.email_verified === true && serviceAccounts.includes(claims.email ?? '');
  };
}

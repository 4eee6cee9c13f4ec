import { generateKeyPairSync, sign } from 'node:crypto';
import { Hono } from 'hono';

export const SERVICE_ACCOUNT = 'proof@demo.iam.gserviceaccount.com';
export const ACCESS_TOKEN = 'stand-in-access-token';

/** The metadata server that gives a Cloud Run service its tokens, and the keys that verify them. */
export function identityService() {
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });

  function idToken(audience: string, claims: object = {}): string {
    const iat = Math.floor(Date.now() / 1000);
    const header = { alg: 'RS256', kid: 'key' };
    const payload = {
      iss: 'https://accounts.google.com',
      aud: audience,
      email: SERVICE_ACCOUNT,
      email_verified: true,
      iat,
      exp: iat + 3600,
      ...claims,
    };
    const signed = [header, payload]
      .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
      .join('.');
    return `${signed}.${sign('sha256', Buffer.from(signed), privateKey).toString('base64url')}`;
  }

  const flavour = { 'metadata-flavor': 'Google' };
  const account = '/computeMetadata/v1/instance/service-accounts/default';
  const routes = new Hono()
    .get(`${account}/token`, (context) =>
      context.json({ access_token: ACCESS_TOKEN, expires_in: 3600, token_type: 'Bearer' }, 200, flavour),
    )
    .get(`${account}/identity`, (context) =>
      context.text(idToken(context.req.query('audience') ?? ''), 200, flavour),
    )
    .get('/certs', (context) => context.json({ key: publicKey.export({ type: 'spki', format: 'pem' }) }));
  return { routes, idToken };
}

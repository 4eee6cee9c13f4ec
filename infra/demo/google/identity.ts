import { Hono } from 'hono';
import { tokenSigner } from '../signing.ts';

export const SERVICE_ACCOUNT = 'proof@demo.iam.gserviceaccount.com';
export const ACCESS_TOKEN = 'stand-in-access-token';

/** The metadata server that gives a Cloud Run service its tokens, and the keys that verify them. */
export function identityService() {
  const signer = tokenSigner();
  const idToken = (audience: string, claims: object = {}) =>
    signer.sign({
      iss: 'https://accounts.google.com',
      aud: audience,
      email: SERVICE_ACCOUNT,
      email_verified: true,
      ...claims,
    });

  const flavour = { 'metadata-flavor': 'Google' };
  const account = '/computeMetadata/v1/instance/service-accounts/default';
  const routes = new Hono()
    .get(`${account}/token`, (context) =>
      context.json({ access_token: ACCESS_TOKEN, expires_in: 3600, token_type: 'Bearer' }, 200, flavour),
    )
    .get(`${account}/identity`, (context) =>
      context.text(idToken(context.req.query('audience') ?? ''), 200, flavour),
    )
    .get('/certs', (context) =>
      context.json({ key: signer.publicKey().export({ type: 'spki', format: 'pem' }) }),
    );
  return { routes, idToken };
}

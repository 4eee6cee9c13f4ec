import { hkdfSync } from 'node:crypto';
import { parse, serialize } from 'hono/utils/cookie';
import { EncryptJWT, type JWTPayload, jwtDecrypt } from 'jose';
import * as oauth from 'oauth4webapi';
import * as z from 'zod';
import type { Viewers } from '../../shared/forge/forge.ts';
import type { Call, Reply } from '../../shared/function/wrapper.ts';

const ATTEMPT_SECONDS = 10 * 60;
/** As long as GitLab's access tokens last by default. */
const SESSION_SECONDS = 2 * 60 * 60;

const attemptSchema = z.object({ state: z.string(), verifier: z.string(), next: z.string() });
const sessionSchema = z.object({ token: z.string(), username: z.string() });

export interface Application {
  gitlabUrl: string;
  boardUrl: string;
  clientId: string;
  secret: string;
}

/** Signing in with GitLab. The session is an encrypted cookie, so the board still writes nothing. */
export function gitlabSignIn({ gitlabUrl, boardUrl, clientId, secret }: Application, viewers: Viewers) {
  const [issuer, board] = [gitlabUrl, boardUrl].map((url) => url.replace(/\/+$/, ''));
  const server = { issuer: issuer ?? '', token_endpoint: `${issuer}/oauth/token` };
  const client = { client_id: clientId };
  const redirectUri = `${board}/signed-in`;
  const key = new Uint8Array(hkdfSync('sha256', secret, '', 'proof-of-done board', 32));
  const { protocol, pathname } = new URL(boardUrl);

  const cookie = (name: string, value: string, maxAge: number) =>
    serialize(name, value, {
      httpOnly: true,
      sameSite: 'Lax',
      secure: protocol === 'https:',
      path: pathname,
      maxAge,
    });

  async function sealed(name: string, payload: JWTPayload, seconds: number): Promise<string> {
    const jwt = new EncryptJWT(payload).setProtectedHeader({ alg: 'dir', enc: 'A256GCM' }).setAudience(name);
    return cookie(name, await jwt.setExpirationTime(`${seconds}s`).encrypt(key), seconds);
  }

  async function opened<T>({ headers }: Call, name: string, schema: z.ZodType<T>): Promise<T | undefined> {
    const value = parse(headers.cookie ?? '', name)[name];
    const read = value ? await jwtDecrypt(value, key, { audience: name }).catch(() => undefined) : undefined;
    return schema.safeParse(read?.payload).data;
  }

  const redirect = (location: string, ...cookies: string[]): Reply => ({
    status: 303,
    headers: { location, 'set-cookie': cookies, 'cache-control': 'no-store' },
    body: '',
  });

  return {
    sessionOf: (call: Call) => opened(call, 'proof_session', sessionSchema),

    async start({ url }: Call): Promise<Reply> {
      // Only a path of ours, which is put after our own address.
      const [next = '/'] = /^\/[!-~]{0,1000}$/.exec(url.searchParams.get('next') ?? '') ?? [];
      const attempt = {
        state: oauth.generateRandomState(),
        verifier: oauth.generateRandomCodeVerifier(),
        next,
      };
      const query = new URLSearchParams({
        client_id: clientId,
        redirect_uri: redirectUri,
        response_type: 'code',
        scope: 'read_api',
        state: attempt.state,
        code_challenge: await oauth.calculatePKCECodeChallenge(attempt.verifier),
        code_challenge_method: 'S256',
      });
      return redirect(
        `${issuer}/oauth/authorize?${query}`,
        await sealed('proof_sign_in', attempt, ATTEMPT_SECONDS),
      );
    },

    /** Undefined unless this browser began the sign-in, and GitLab completes it. */
    async finish(call: Call): Promise<Reply | undefined> {
      const attempt = await opened(call, 'proof_sign_in', attemptSchema);
      if (!attempt) return undefined;
      try {
        const answer = oauth.validateAuthResponse(server, client, call.url.searchParams, attempt.state);
        const options = {
          [oauth.allowInsecureRequests]: gitlabUrl.startsWith('http:'),
          signal: AbortSignal.timeout(20_000),
        };
        const granted = await oauth.authorizationCodeGrantRequest(
          server,
          client,
          oauth.ClientSecretPost(secret),
          answer,
          redirectUri,
          attempt.verifier,
          options,
        );
        const { access_token: token, expires_in = SESSION_SECONDS } =
          await oauth.processAuthorizationCodeResponse(server, client, granted);
        const { username } = await viewers(token).self();
        const session = await sealed(
          'proof_session',
          { token, username },
          Math.min(expires_in, SESSION_SECONDS),
        );
        return redirect(board + attempt.next, session, cookie('proof_sign_in', '', 0));
      } catch (error) {
        // Its message may quote the code.
        call.log('WARNING', 'Sign-in failed', { error: error instanceof Error ? error.name : undefined });
        return undefined;
      }
    },

    signOut: (): Reply => redirect(`${board}/`, cookie('proof_session', '', 0)),
  };
}

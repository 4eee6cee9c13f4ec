import { generateKeyPairSync, type KeyObject, sign } from 'node:crypto';

/** Signs ID tokens, as Google and GitLab both do. */
export function tokenSigner() {
  // Making a key takes a while, and few callers need one.
  let made: { publicKey: KeyObject; privateKey: KeyObject } | undefined;
  const keys = () => (made ??= generateKeyPairSync('rsa', { modulusLength: 2048 }));
  return {
    publicKey: () => keys().publicKey,
    sign(claims: object): string {
      const iat = Math.floor(Date.now() / 1000);
      const signed = [
        { alg: 'RS256', kid: 'key' },
        { iat, exp: iat + 3600, ...claims },
      ]
        .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
        .join('.');
      return `${signed}.${sign('sha256', Buffer.from(signed), keys().privateKey).toString('base64url')}`;
    },
  };
}

import { TOTP, URI } from 'otpauth';
import type { Site } from '../../shared/config/config.ts';
import { fillText } from '../../shared/plan/values.ts';
import { type Environment, secretIn, secretVariable } from '../../shared/secret/secrets.ts';
import { Stop } from './stop.ts';

export function secretNamed(environment: Environment, name: string): string {
  const value = secretIn(environment, secretVariable(name));
  if (!value) throw new Stop('not_checked', `The secret ${name} is missing: set ${secretVariable(name)}`);
  return value;
}

/** The current code, from a key as an authenticator app is given it: base32, or an otpauth address. */
export function oneTimeCode(environment: Environment, name: string): string {
  const key = secretNamed(environment, name).trim();
  try {
    return (
      key.startsWith('otpauth:') ? URI.parse(key) : new TOTP({ secret: key.replace(/[\s-]/g, '') })
    ).generate();
  } catch {
    throw new Stop('not_checked', `${secretVariable(name)} is neither a base32 key nor an otpauth address`);
  }
}

/** The site's extra headers, with their secrets filled in. */
export function withHeaders({ headers }: Site, environment: Environment): Record<string, string> {
  const fill = (value: string) =>
    fillText(value, (reference) => {
      if (reference.kind === 'secret') return secretNamed(environment, reference.name);
      throw new Stop('not_checked', 'A header in the config may hold [[secret.NAME]], and no other value');
    });
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, fill(value)]));
}

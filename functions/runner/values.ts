import { randomBytes } from 'node:crypto';
import type { Reference } from '../../shared/plan/values.ts';
import { redactor, secretPattern } from '../../shared/secret/redact.ts';
import { type Environment, secretValues } from '../../shared/secret/secrets.ts';
import type { Downloaded } from './browser/download.ts';
import { oneTimeCode, secretNamed } from './secrets.ts';
import { Stop } from './stop.ts';

const DAY_MS = 24 * 60 * 60_000;
/** Shorter masked texts, such as a count, would take innocent words with them. */
const MIN_MASKED_LENGTH = 3;

export type Values = ReturnType<typeof attemptValues>;

/** What one attempt knows: its values and files, and what it must not tell. */
export function attemptValues(environment: Environment, timeZone: string) {
  // Starts with a letter and has no capitals, so that it can be a user name, a slug or part of an address.
  const unique = `p${BigInt(`0x${randomBytes(8).toString('hex')}`)
    .toString(36)
    .padStart(13, '0')
    .slice(-9)}`;
  const startedAt = Date.now();
  const remembered = new Map<string, string>();
  const files = new Map<string, Downloaded>();
  const secrets = new Set(secretValues(environment));
  const masked = new Set<string>();

  function dateIn(days: number): string {
    const today = new Intl.DateTimeFormat('sv', { timeZone }).format(startedAt);
    return new Date(Date.parse(today) + days * DAY_MS).toISOString().slice(0, 10);
  }

  function known<T>(things: Map<string, T>, name: string): T {
    const thing = things.get(name.toLowerCase());
    if (thing === undefined)
      throw new Stop('needs_person', `The check ended before it had a value for "${name}"`);
    return thing;
  }

  function resolve(reference: Reference): string {
    switch (reference.kind) {
      case 'unique':
        return unique;
      case 'today':
        return dateIn(reference.days);
      case 'secret':
        return secretNamed(environment, reference.name);
      case 'totp': {
        const code = oneTimeCode(environment, reference.name);
        secrets.add(code);
        return code;
      }
      case 'remembered':
        return known(remembered, reference.name);
    }
  }

  return {
    resolve,
    remember: (name: string, value: string) => void remembered.set(name.toLowerCase(), value),
    keepFile: (name: string, file: Downloaded) => void files.set(name.toLowerCase(), file),
    file: (name: string) => known(files, name),
    keepSecret: (value: string) => void secrets.add(value),
    /** Text that a `mask` covers in frames stays out of our words too. */
    keepMasked: (text: string) => void (text.length >= MIN_MASKED_LENGTH && masked.add(text)),
    secretPattern: () => secretPattern(secrets),
    redactSecrets: (text: string) => redactor(secrets)(text),
    redact: (text: string) => redactor([...secrets, ...masked])(text),
  };
}

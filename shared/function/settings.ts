import { createHash, timingSafeEqual } from 'node:crypto';
import { BadInput } from '../input/problem.ts';
import { type Environment, secretIn } from '../secret/secrets.ts';

export function required(environment: Environment, variable: string): string {
  const value = secretIn(environment, variable);
  if (!value) throw new BadInput(`Set the environment variable ${variable}`);
  // No header can hold it, and the error that says so would quote it.
  if (/\p{Cc}/u.test(value.trim()))
    throw new BadInput(`${variable} has a line break or a control character in it`);
  return value;
}

/** Compares in a time that tells nothing of either text, its length included. */
export function sameSecret(one: string, other: string): boolean {
  const digest = (text: string) => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(one), digest(other));
}

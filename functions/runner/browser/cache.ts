import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../../../shared/secret/secrets.ts';

/** Holds only what can be made again: the unpacked browser, its font list, compiled code. */
export function cacheFolder(environment: Environment): string {
  return join(environment.XDG_CACHE_HOME || join(homedir(), '.cache'), 'proof-of-done');
}

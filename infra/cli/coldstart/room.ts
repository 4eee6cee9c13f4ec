import { spawn } from 'node:child_process';
import type { Setup } from '../../../shared/coldstart/plan.ts';

const MAX_LOG = 16 * 1024 * 1024;
const MAX_MS = 30 * 60_000;

export interface Ran {
  passed: boolean;
  log: string;
}

/** Runs `.coldstart/run.sh` of a folder that may be ruined, away from the host. */
export type Room = (folder: string, setup: Setup, signal: AbortSignal) => Promise<Ran>;

/** The room lacks something, which says nothing about the project. */
export class RoomLacks extends Error {}

/** Runs a program to its end. The log is the end of both its streams. */
export function execute(program: string, words: string[], signal?: AbortSignal): Promise<Ran> {
  return new Promise((resolve) => {
    let log = '';
    const child = spawn(program, words, {
      stdio: ['ignore', 'pipe', 'pipe'],
      timeout: MAX_MS,
      killSignal: 'SIGKILL',
      signal,
    });
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding('utf8').on('data', (text: string) => {
        log += text;
        if (log.length > 2 * MAX_LOG) log = log.slice(-MAX_LOG);
      });
    child.on('error', ({ message }) => resolve({ passed: false, log: message }));
    child.on('close', (status) => resolve({ passed: status === 0, log }));
  });
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';

export const startProof = (cwd, args, env = {}) =>
  spawn(process.execPath, [resolve('dist/infra/cli/proof.js'), ...args], {
    cwd,
    env: { ...process.env, ...env },
  });

/** Runs the built command. With --json, all of its standard output must parse. */
export async function proof(cwd, line, env) {
  const child = startProof(cwd, line.split(' '), env);
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { status, stdout, stderr, json: line.includes('--json') ? JSON.parse(stdout) : undefined };
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';

/** Starts a server, and resolves once it answers. */
export async function launch(url, command, args, options) {
  const server = spawn(command, args, { stdio: ['ignore', 'ignore', 'inherit'], ...options });
  process.on('exit', () => server.kill());
  while (!(await fetch(url).catch(() => false))) {
    if (server.exitCode !== null) throw new Error(`${command} ended with status ${server.exitCode}`);
    await setTimeout(200);
  }
  return { url, close: () => server.kill() && once(server, 'exit') };
}

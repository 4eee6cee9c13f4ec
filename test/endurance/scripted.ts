import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { expect } from 'vitest';
import { startProjects } from './projects.ts';
import { eventually, givenUp, query, serving } from './rig.ts';

/** One project, served by a process of its own whose checks need no browser. */
export async function startScripted({ msPerCheck = 0 } = {}) {
  const {
    projects: [project],
    folder,
    home,
    secrets,
    hookUp,
    requests,
  } = await startProjects(1);
  const child = spawn(process.execPath, [join(import.meta.dirname, 'scripted-server.ts'), msPerCheck], {
    cwd: folder,
    env: { ...process.env, ...secrets },
  });
  const server = await serving(child);
  hookUp(server.webhook);

  async function quiet() {
    await eventually(() => expect(query(home, 'SELECT 1 FROM tasks WHERE done = 0 LIMIT 1')).toEqual([]));
    expect([...givenUp(home), ...server.lines.filter(({ severity }) => severity === 'ERROR')]).toEqual([]);
  }
  await quiet();
  return { ...server, project, home, requests, quiet };
}

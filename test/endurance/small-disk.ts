import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { folderWith } from '../support/scratch.ts';

export const KB = 1024;

/** A tmpfs of 96 MB, mounted in a sandbox that idles. Commands join that sandbox, and have their home on it. */
export async function smallDisk() {
  const mount = folderWith();
  const mounts = ['--unshare-user', '--dev-bind', '/', '/', '--size', String(96 * KB * KB), '--tmpfs', mount];
  const sandbox = spawn('bwrap', [...mounts, 'sh', '-c', 'echo $$; exec cat']);
  onTestFinished(() => void sandbox.stdin.end());
  const pid = String(await once(sandbox.stdout, 'data')).trim();
  const fromOutside = `/proc/${pid}/root${mount}`;
  const filler = join(fromOutside, 'filler');
  const empty = () => rmSync(filler, { force: true });

  function start(cwd, args, env, stdio) {
    const joined = [
      `--target=${pid}`,
      '--user',
      '--mount',
      '--preserve-credentials',
      'env',
      `--chdir=${cwd}`,
    ];
    const command = [
      process.execPath,
      resolve('dist/infra/cli/proof.js'),
      ...args,
      '--home',
      join(mount, 'home'),
    ];
    return spawn('nsenter', [...joined, ...command], { env: { ...process.env, ...env }, stdio });
  }

  return {
    mount,
    fromOutside,
    empty,
    start,
    /** Fills the disk but for so many bytes. */
    leave(bytes) {
      empty();
      const { bavail, bsize } = statfsSync(fromOutside);
      writeFileSync(filler, Buffer.alloc(bavail * bsize - bytes));
    },
    async proof(cwd, line, env) {
      const child = start(cwd, [...line.split(' '), '--json'], env);
      const [stdout, stderr, [status]] = await Promise.all([
        text(child.stdout),
        text(child.stderr),
        once(child, 'close'),
      ]);
      return { status, stderr, json: JSON.parse(stdout) };
    },
  };
}

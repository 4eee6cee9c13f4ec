import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';

export const PROOF = resolve('dist/infra/cli/proof.js');

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];
export const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);
export const header = (...cells) => {
  console.log();
  row(...cells);
  row(...cells.map(() => '---'));
};

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'proof-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs Node to its end, and throws unless that has the status expected. */
export async function timed(args, options = {}, expected = 0) {
  const start = performance.now();
  const child = spawn(process.execPath, args, options);
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  if (status !== expected)
    throw new Error(`${args.join(' ')} ended with status ${status}:\n${(stderr + stdout).slice(-3000)}`);
  return { seconds: (performance.now() - start) / 1000, stdout };
}

/** A folder with a plan for each check under plans/. */
export function planFolder(checks) {
  const folder = scratch();
  mkdirSync(join(folder, 'plans'));
  for (const [number, steps] of checks.entries())
    writeFileSync(join(folder, `plans/${number}.json`), JSON.stringify(steps));
  return folder;
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';

export const PROOF = resolve('dist/infra/cli/proof.js');

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];
export const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);
export const header = (...cells) => {
  console.log();
  row(...cells);
  row(...cells.map(() => '---'));
};

process.setMaxListeners(0);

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
  return { seconds: (performance.now() - start) / 1000, stdout, stderr };
}

export const duration = (seconds) =>
  seconds < 2 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`;

const tellsPeak =
  'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';

/**
 * Prints a row for one command as a whole process: with an empty cache, then the median with it filled.
 * Its output must have what `shows` says. The memory leaves out the programs that it starts.
 */
export async function commandRow(label, line, { cwd, env, status, shows = '', before, rounds = 5 }) {
  const [runs, XDG_CACHE_HOME] = [[], scratch()];
  for (let round = 0; round <= rounds; round++) {
    await before?.();
    const options = { cwd, env: { ...process.env, XDG_CACHE_HOME, ...env } };
    const run = await timed(['--import', tellsPeak, PROOF, ...line.split(' ')], options, status);
    if (!run.stdout.includes(shows)) throw new Error(`${label} gave ${run.stdout.slice(0, 500)}`);
    runs.push(run);
  }
  const [cold, ...warm] = runs.map(({ seconds }) => seconds);
  const peak = Math.max(...runs.map(({ stderr }) => /peak (\d+)/.exec(stderr)[1]));
  row(
    `\`${line.split(' ', /^co/.test(line) ? 2 : 1).join(' ')}\``,
    label,
    duration(cold),
    duration(median(warm)),
    `${Math.round(peak / 1024)} MB`,
  );
}
export const commandHeader = () => header('Command', 'On', 'Cold', 'Warm', 'Memory');

export function folderOf(files) {
  const folder = scratch();
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** A folder with a plan for each check under plans/. */
export const planFolder = (checks) =>
  folderOf(
    Object.fromEntries(checks.map((steps, number) => [`plans/${number}.json`, JSON.stringify(steps)])),
  );

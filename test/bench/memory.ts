import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { header, median, PROOF, planFolder, row } from './measure.ts';
import { lightSite } from './sites.ts';

/** Proportional set size of a process and all under it, so that shared pages count once. */
function megabytesUnder(pid) {
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
    );
    const own =
      Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1] ?? 0) / 1024;
    return children.reduce((sum, child) => sum + megabytesUnder(child), own);
  } catch {
    return 0;
  }
}

/** One long `proof run`, weighed as each check ends. A figure is the median of the 21 around its mark. */
export default async function memoryBench() {
  const marks = [50, 250, 500, 1000];
  const site = await lightSite('server-rendered', 0);
  const cwd = planFolder(Array.from({ length: 1030 }, (_, number) => site.stepsOf(number)));
  const child = spawn(process.execPath, [PROOF, 'run', 'plans', '--url', site.url], {
    cwd,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const samples = new Map(marks.map((mark) => [mark, []]));
  for await (const line of createInterface(child.stderr)) {
    const [, done] = /^\[(\d+)\/\d+\] Held/.exec(line) ?? [];
    if (!done) throw new Error(line);
    samples.get(marks.find((mark) => Math.abs(mark - done) <= 10))?.push(megabytesUnder(child.pid));
  }
  await site.close();
  header('After checks', 'Command and browser', 'Against 50');
  for (const [mark, sizes] of samples)
    row(
      mark,
      `${Math.round(median(sizes))} MB`,
      `${Math.round((100 * median(sizes)) / median(samples.get(50)))}%`,
    );
}

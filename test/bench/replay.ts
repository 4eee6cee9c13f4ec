import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { browserProgram } from '../../functions/runner/browser/chromium.ts';
import { header, median, PROOF, planFolder, row, timed } from './measure.ts';
import { giteaSite, lightSite } from './sites.ts';

const QUIET = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
];

/** Both sides on one site: baselines first, then whole processes, turn about. */
async function race({ url, stepsOf }, count, rounds, workers) {
  const checks = Array.from({ length: count }, (_, number) => stepsOf(number));
  const folder = planFolder(checks);
  const { executablePath, env } = await browserProgram(process.env);
  writeFileSync(
    join(folder, 'peer.json'),
    JSON.stringify({ url, checks, launchOptions: { executablePath, env, args: QUIET } }),
  );

  async function ours(...command) {
    const { seconds, stdout } = await timed([PROOF, ...command, '--url', url, '--json'], { cwd: folder });
    const steps = JSON.parse(stdout).plans.flatMap(({ checks: [check] }) => (check.flaky ? [] : check.steps));
    if (steps.filter(({ frame }) => frame).length !== checks.flat().length)
      throw new Error('A check was flaky, or a frame is missing');
    return seconds;
  }
  const peerCommand = ['node_modules/@playwright/test/cli.js', 'test', '-c', 'test/bench/peer.config.ts'];
  const peer = async (workers, ...more) =>
    (
      await timed([...peerCommand, `--workers=${workers}`, ...more], {
        env: { ...process.env, BENCH_FOLDER: folder },
      })
    ).seconds;

  await ours('run', 'plans');
  await peer(workers ?? 3, '--update-snapshots');
  workers ??= await bestWorkerCount(peer);
  const times = { ours: [], peer: [] };
  for (let round = 0; round < rounds; round++) {
    times.ours.push(await ours('replay'));
    times.peer.push(await peer(workers));
  }
  return { ours: median(times.ours), peer: median(times.peer), workers };
}

/** Adds workers until two more in a row gain nothing. */
async function bestWorkerCount(peer) {
  let best = { workers: 1, seconds: Number.POSITIVE_INFINITY };
  for (let workers = 2; workers <= best.workers + 2; workers++) {
    const seconds = await peer(workers);
    if (seconds < best.seconds) best = { workers, seconds };
  }
  return best.workers;
}

export default async function replayBench({ counts, rounds, workers: fixed, gitea, site: only }) {
  const sites = ['server-rendered', 'single-page'].flatMap((kind) =>
    [0, 50].map((latency) => [`${kind}, ${latency} ms`, () => lightSite(kind, latency), counts]),
  );
  if (gitea) sites.push(['Gitea', () => giteaSite(gitea), counts.slice(0, 1)]);
  else console.warn('Gitea is left out: name its program with --gitea');

  header('Site', 'Checks', '`proof replay`', 'A check', 'Playwright Test', 'Its workers', 'Speed');
  for (const [name, start, sizes] of sites.filter(([one]) => one.includes(only ?? ''))) {
    const site = await start();
    // The search for the best worker count is made at the first size only.
    let best = fixed;
    for (const count of sizes) {
      const { ours, peer, workers } = await race(site, count, rounds, best);
      best = workers;
      row(
        name,
        count,
        `${ours.toFixed(1)} s`,
        `${Math.round((ours * 1000) / count)} ms`,
        `${peer.toFixed(1)} s`,
        workers,
        `${(peer / ours).toFixed(2)}x`,
      );
    }
    await site.close();
  }
}

import { execSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { compareFrames } from '../../functions/runner/frames/compare.ts';
import { header, median, PROOF, planFolder, row, timed } from './measure.ts';
import { lightSite } from './sites.ts';

/** Two real frames from disk to an overlay on disk, through us and through odiff as a server. */
export default async function pixelsBench() {
  const site = await lightSite('server-rendered', 0);
  const folder = planFolder([site.stepsOf(0), site.stepsOf(1)]);
  const { plans } = JSON.parse(
    (await timed([PROOF, 'run', 'plans', '--url', site.url, '--json'], { cwd: folder })).stdout,
  );
  await site.close();
  const frame = (plan, step) => plans[plan].checks[0].steps[step].frame;
  const pairs = {
    'A word': [frame(0, 3), frame(0, 4)],
    'All the text': [frame(0, 0), frame(1, 0)],
    'The whole page': [frame(0, 0), frame(0, 1)],
  };

  // The peer is installed for this run only: its packages for other platforms don't fit in our lock file.
  execSync('npm install --prefix . --ignore-scripts --silent odiff-bin@4.5.0', { cwd: folder });
  const { ODiffServer } = createRequire(join(folder, 'peer.js'))('odiff-bin');
  const odiff = new ODiffServer();
  const sides = [
    async (paths) => {
      const [before, after] = paths.map((path) => readFileSync(path, 'base64'));
      writeFileSync(join(folder, 'ours.png'), (await compareFrames({ before, after })).overlay, 'base64');
    },
    (paths) => odiff.compare(...paths, join(folder, 'odiff.png'), { threshold: 0, diffOverlay: true }),
  ];
  header('What changed', 'Ours', 'odiff', 'Ours over odiff');
  for (const [name, paths] of Object.entries(pairs)) {
    const times = [[], []];
    for (let round = 0; round < 101; round++) {
      for (const [index, compare] of sides.entries()) {
        const start = performance.now();
        await compare(paths);
        times[index].push(performance.now() - start);
      }
    }
    const [ours, theirs] = times.map(median);
    row(name, `${ours.toFixed(1)} ms`, `${theirs.toFixed(1)} ms`, `${(ours / theirs).toFixed(2)}x`);
  }
  odiff.stop();
}

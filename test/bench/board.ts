import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { openHome } from '../../infra/local/home.ts';
import { fillHome } from '../support/large-home.ts';
import { header, median, PROOF, row, scratch } from './measure.ts';

/** Each page of `proof board`, over HTTP. The newest 20 rolls have all 2,000 plans, which is the chain's worst case. */
export default async function boardBench() {
  const home = scratch();
  const { hash } = await fillHome(openHome(home), { plans: 2000, rolls: 10_000, whole: 20 });
  const server = spawn(process.execPath, [PROOF, 'board', '--home', home, '--port', '0'], { cwd: home });
  const [url] = /http:[\d/.:]+\d/.exec((await once(server.stderr, 'data'))[0]);
  const project = '/projects/library/rooms/-';
  const pages = {
    Overview: '/',
    'Light table': `${project}/light-table`,
    Sheet: `/rolls/${hash}`,
    History: `${project}/history?plan=issue-1`,
    Chain: `${project}/chain`,
    Badge: `${project}/badge.svg`,
    'A frame': `/rolls/${hash}/cover.png?plan=issue-7`,
  };
  header('Page', 'First', 'Median', 'Slowest');
  for (const [name, path] of Object.entries(pages)) {
    const times = [];
    for (let round = 0; round < 21; round++) {
      const start = performance.now();
      const response = await fetch(url + path);
      if (!response.ok) throw new Error(`${path} answered ${response.status}`);
      await response.arrayBuffer();
      times.push(performance.now() - start);
    }
    row(name, ...[times[0], median(times), Math.max(...times)].map((ms) => `${Math.round(ms)} ms`));
  }
  server.kill();
}

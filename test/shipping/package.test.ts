import { readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { folderWith } from '../support/scratch.ts';
import { startSite } from '../support/site.ts';
import { succeeds } from './shell.ts';

const manifest = { 'package.json': { private: true } };
const nodes = { 24: dirname(process.execPath) };
const sources = {};
/** Nothing of the checkout is on it. */
const pathWith = (node) =>
  [nodes[node], ...process.env.PATH.split(':').filter((folder) => !folder.includes('node_modules'))].join(
    ':',
  );

beforeAll(async () => {
  const folder = folderWith(manifest);
  await succeeds(`npm install --no-save node-${process.platform}-${process.arch}@20.20`, folder);
  nodes[20] = join(folder, `node_modules/node-${process.platform}-${process.arch}/bin`);
  await succeeds(`npm pack --pack-destination ${folder}`, '.');
  sources['npm pack'] = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith('.tgz')),
  );
  // This one is of the last commit.
  sources.git = `git+file://${resolve('.')}`;
});

test.for([
  ['npm pack', 24],
  ['git', 20],
])(
  'installed from %s on Node %i, proof runs the demo and a plan on Node 20 and 24',
  async ([source, installer]) => {
    const installed = folderWith(manifest);
    await succeeds(`npm install ${sources[source]}`, installed, { PATH: pathWith(installer) });
    const site = await startSite({ '/': '<h1>नमस्ते</h1>' });
    onTestFinished(site.close);

    for (const node of [20, 24]) {
      const [empty, env] = [
        folderWith({ 'plan.yml': '- See "नमस्ते"', 'README.rst': 'Run::\n\n  node app.js\n', 'app.js': '' }),
        { PATH: pathWith(node), XDG_CACHE_HOME: folderWith() },
      ];
      const proof = async (line) =>
        JSON.parse(await succeeds(`${installed}/node_modules/.bin/proof ${line} --json`, empty, env));
      expect(await succeeds('node --version', empty, env)).toMatch(new RegExp(`^v${node}\\.`));
      expect((await proof('demo --once')).issues.map(({ labels }) => labels.join())).toEqual([
        'proof::held',
        'proof::held',
        'proof::needs-person',
        'proof::failed',
      ]);
      expect((await proof(`run plan.yml --url ${site.url}`)).plans).toMatchObject([{ verdict: 'held' }]);
      expect((await proof('coldstart plan')).steps).toMatchObject([{ source: 'README.rst:3' }]);
    }
  },
);

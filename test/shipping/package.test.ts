import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { folderWith } from '../support/scratch.ts';
import { startSite } from '../support/site.ts';
import { succeeds } from './shell.ts';

const manifest = { 'package.json': { private: true } };
// This one is of the last commit.
const sources = { git: `git+file://${resolve('.')}` };
/** Nothing of the checkout is on it. */
const PATH = process.env.PATH.split(':')
  .filter((folder) => !folder.includes('node_modules'))
  .join(':');

beforeAll(async () => {
  const folder = folderWith();
  await succeeds(`npm pack --pack-destination ${folder}`, '.');
  sources['npm pack'] = join(folder, readdirSync(folder)[0]);
});

test.for(['npm pack', 'git'])('installed from %s, proof runs the demo and a plan', async (source) => {
  const installed = folderWith(manifest);
  await succeeds(`npm install ${sources[source]}`, installed, { PATH });
  const site = await startSite({ '/': '<h1>नमस्ते</h1>' });
  onTestFinished(site.close);

  const [empty, env] = [
    folderWith({ 'plan.yml': '- See "नमस्ते"', 'README.rst': 'Run::\n\n  node app.js\n', 'app.js': '' }),
    { PATH, XDG_CACHE_HOME: folderWith() },
  ];
  const proof = async (line) =>
    JSON.parse(await succeeds(`${installed}/node_modules/.bin/proof ${line} --json`, empty, env));
  expect((await proof('demo --once')).issues.map(({ labels }) => labels.join())).toEqual([
    'proof::held',
    'proof::held',
    'proof::needs-person',
    'proof::failed',
  ]);
  expect((await proof(`run plan.yml --url ${site.url}`)).plans).toMatchObject([{ verdict: 'held' }]);
  expect((await proof('coldstart plan')).steps).toMatchObject([{ source: 'README.rst:3' }]);
});

test.for(['20.20', '24'])('on Node %s, proof says which Node it needs', async (version) => {
  const [folder, name] = [folderWith(manifest), `node-${process.platform}-${process.arch}`];
  await succeeds(`npm install ${name}@${version}`, folder);
  const line = `node_modules/${name}/bin/node ${resolve('dist/infra/cli/proof.js')} demo 2>&1; echo status $?`;
  expect(await succeeds(line, folder)).toMatch(/needs Node 26 or later, and this is v2[04]\..*\nstatus 2/);
});

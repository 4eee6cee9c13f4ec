import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { proof } from '../support/command.ts';
import { repositoryIn } from '../support/git.ts';
import { folderWith } from '../support/scratch.ts';

const long = Array.from({ length: 60 }, (_, line) => `line ${line}\n`).join('');
const files = {
  'src/a.js': 'one\n',
  'src/long.js': long,
  'test/long.js': long.toUpperCase(),
  '.gitlab-ci.yml': 'include:\n  - deploy/steps.yml\n',
  'deploy/steps.yml': 'a: 1\n',
  'proof.yml': 'projects: [{ id: a, url: "https://a.example", guard: { protect: [billing/] } }]',
};

test.concurrent.for([
  ['a small edit', { 'src/a.js': 'two\n' }, []],
  ['a rename with odd names', { 'src/long.js': null, 'src/ü "b"\t.js': long }, []],
  ['four files', { a: '1', b: '1', c: '1', d: '1' }, ['files']],
  ['a long file deleted', { 'src/long.js': null }, ['lines']],
  ['a test renamed away', { 'test/long.js': null, 'src/moved.js': long.toUpperCase() }, ['protected']],
  ['an included pipeline', { 'deploy/steps.yml': 'a: 2\n' }, ['protected']],
  ['what the config protects', { 'src/billing/tax.js': '1' }, ['protected']],
  ['a binary', { 'a.png': Buffer.from([0, 1, 2]) }, ['binary']],
  ['a link', ({ folder }) => symlinkSync('a.js', join(folder, 'src/b.js')), ['link']],
  ['a change of mode', ({ folder }) => chmodSync(join(folder, 'src/a.js'), 0o755), ['mode']],
  ['nothing', {}, ['files']],
])('proof guard on %s', async ([, change, unmet], { expect }) => {
  const repository = repositoryIn(folderWith(), files);
  repository.commit(typeof change === 'function' ? change(repository) : change);
  // What main has done since is not the branch's doing, and a setting hides nothing.
  repository.git('switch', '-q', 'main');
  repository.commit({ 'package.json': '{}' });
  repository.git('switch', '-q', 'fix');
  repository.git('config', 'diff.relative', 'true');
  const { status, json } = await proof(folderWith(), `guard ${repository.folder}/src --base main --json`);
  expect([status, json.allowed, json.conditions.filter(({ met }) => !met).map(({ name }) => name)]).toEqual([
    unmet.length,
    unmet.length === 0,
    unmet.map((word) => expect.stringContaining(word)),
  ]);
});

test('a missing base, an unknown one and a folder with no repository are bad input', async () => {
  const { folder } = repositoryIn(folderWith(), files);
  const answers = await Promise.all([
    proof(folder, 'guard'),
    proof(folder, 'guard --base=-p'),
    proof(folderWith(), 'guard --base main'),
  ]);
  expect(answers).toMatchObject(
    [/--base main/, /-p is not a commit/, /not a git repository/].map((why) => ({
      status: 2,
      stderr: expect.stringMatching(why),
    })),
  );
});

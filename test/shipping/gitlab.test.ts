import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { validate } from '../../functions/validate/validate.ts';
import { firstFiles } from '../../infra/demo/app/files.ts';
import { listen } from '../../infra/local/listen.ts';
import { wrap } from '../../shared/function/wrapper.ts';
import { repositoryIn } from '../support/git.ts';
import { folderWith } from '../support/scratch.ts';
import { shell, succeeds } from './shell.ts';

/** The demo app's repository, which includes both templates. */
function app(files = {}) {
  const repository = repositoryIn(folderWith(), { ...firstFiles, ...files });
  repository.git('remote', 'add', 'origin', 'git@gitlab.invalid:library/rooms.git');
  repository.git('switch', '-q', 'main');
  return repository;
}
const local = (words) =>
  `gitlab-ci-local --force-shell-executor --no-color --variable CI_DEFAULT_BRANCH=main --ignore-predefined-vars CI_DEFAULT_BRANCH ${words}`;

test('the templates are valid, and only the default branch is deployed', async () => {
  const { folder, git } = app();
  const jobs = async () =>
    JSON.parse(await succeeds(local('--list-json'), folder))
      .filter(({ when }) => when !== 'never')
      .map(({ name }) => name);
  expect(await jobs()).toEqual(['test', 'sast', 'package', 'release', 'deploy']);
  git('switch', '-q', 'fix');
  expect(await jobs()).toEqual(['test', 'sast']);
});

test('the deploy job signs in with no key, labels the revision, and leaves traffic alone', async () => {
  const tools = folderWith({ gcloud: '#!/bin/sh\necho "$@" >> "$(dirname "$0")/calls"\n' });
  chmodSync(join(tools, 'gcloud'), 0o755);
  const { folder, git } = app();
  await succeeds(local('deploy'), folder, { PATH: `${tools}:${process.env.PATH}` });
  const commit = git('rev-parse', 'HEAD').trim();
  expect(readFileSync(join(tools, 'calls'), 'utf8').trim().split('\n')).toEqual([
    expect.stringMatching(/create-cred-config projects\/1\/.*--service-account deployer@/),
    expect.stringMatching(/^auth login --cred-file/),
    `run deploy rooms --project demo --region nowhere1 --image nowhere1-docker.pkg.dev/demo/rooms/rooms:${commit} --update-labels commit=${commit} --update-env-vars COMMIT=${commit}`,
  ]);
});

test('the job that validates plans fails for a bad one, and names it', async () => {
  const server = await listen(wrap(validate(), { name: 'validate', log() {} }));
  onTestFinished(server.close);
  const good = { 'plans/a b.json': '["See \\"A\\""]', 'plans/issue.md': '## AC\n- It works\n  - See "A"' };
  const run = (files) =>
    shell(local(`--variable PROOF_VALIDATE_URL=${server.url} validate-plans`), app(files).folder);
  expect(await run(good)).toMatchObject({ status: 0, output: expect.stringContaining('plans/a b.json') });
  expect(await run({ ...good, 'plans/bad.yml': '- do: clik' })).toMatchObject({
    status: 1,
    output: expect.stringMatching(/plans\/bad.yml.*did you mean/),
  });
});

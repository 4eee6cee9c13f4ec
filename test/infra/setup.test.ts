import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { installedBrowser } from '../../functions/runner/browser/chromium.ts';
import { projectOfRemote } from '../../infra/cli/starter-config.ts';
import { googleError } from '../../infra/demo/google/run-api.ts';
import { startModel } from '../../infra/demo/model.ts';
import { setScene } from '../../infra/demo/scene.ts';
import { readConfig } from '../../shared/config/read-config.ts';
import { proof } from '../support/command.ts';
import { repositoryIn } from '../support/git.ts';
import { folderWith } from '../support/scratch.ts';

test.each([
  ['git@gitlab.example:acme/web/app.git', 'https://gitlab.example'],
  ['ssh://git@gitlab.example:2222/acme/web/app.git\n', 'https://gitlab.example'],
  ['https://user:token@gitlab.example:8443/acme/web/app/', 'https://gitlab.example:8443'],
])('the remote %j', (remote, gitlab) =>
  expect(projectOfRemote(remote)).toEqual({ gitlab, id: 'acme/web/app' }),
);

test('proof init writes a valid config, whose comments are valid too, and never overwrites one', async () => {
  const { folder, git } = repositoryIn(folderWith(), {});
  git('remote', 'add', 'origin', 'git@gitlab.example:acme/app.git');
  expect(await proof(folder, 'init --url https://app.acme.example/#a')).toMatchObject({ status: 0 });
  const text = readFileSync(join(folder, 'proof.yml'), 'utf8');
  expect(readConfig(text).config.projects).toMatchObject([
    { id: 'acme/app', url: 'https://app.acme.example/#a', guard: { merge: false } },
  ]);
  expect(readConfig(text.replace(/^( *)# /gm, '$1'))).toMatchObject({
    problems: [],
    config: { projects: [{ guard: { merge: true } }] },
  });
  expect(await proof(folder, 'init')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('exists already'),
  });
  expect((await proof(folderWith(), 'init')).stdout).toContain('Fill in its id and url');
});

async function installation(account) {
  const [scene, model] = await Promise.all([setScene(), startModel(() => ({ ready: true }))]);
  onTestFinished(() => Promise.all([scene.close(), model.close()]));
  const [project] = scene.config.projects;
  const config = {
    ...scene.config,
    model: { url: model.url, name: 'm' },
    projects: [{ ...project, accounts: { member: { steps: account } } }],
  };
  const folder = folderWith({ 'proof.yml': config });
  const run = (line, more) => proof(folder, line, { ...scene.secrets, ...scene.google.environment, ...more });
  async function doctor(more) {
    const { status, json } = await run('doctor --json', more);
    const unwell = json.checks.filter((check) => check.status !== 'ok');
    expect(unwell.filter(({ cure }) => !cure)).toEqual([]);
    return [status, ...unwell.map(({ status, name, detail }) => `${status} ${name}: ${detail}`)];
  }
  return { ...scene, model, run, doctor, service: scene.run };
}

test('proof init registers the webhook once, and then proof doctor finds all well and changes nothing', async () => {
  const { gitlab, google, run, doctor, deploy, secrets } = await installation([
    'Open /',
    'See "Study rooms"',
  ]);
  await deploy();
  const register = () => run('init --webhook https://proof.example/webhook');
  expect(await register()).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('takes a Maintainer'),
  });
  expect(await doctor()).toEqual([0, 'unknown hook: Only a Maintainer may list webhooks']);

  gitlab.state.botLevel = 40;
  expect([(await register()).stdout, (await register()).stdout]).toEqual([
    expect.stringContaining('added'),
    expect.stringContaining('updated'),
  ]);
  expect(gitlab.state.hooks).toMatchObject([
    { signing_token: secrets.PROOF_WEBHOOK_SECRET, deployment_events: true, push_events: false },
  ]);
  gitlab.requests.length = 0;
  expect([
    await doctor(),
    google.trafficUpdates,
    gitlab.requests.filter((request) => !request.startsWith('GET')),
  ]).toEqual([[0], [], []]);
});

test('proof doctor names each thing that is wrong, with its cure', async () => {
  const { gitlab, google, model, doctor, service } = await installation([
    'Open /',
    'Fill "Key" with "[[secret.KEY]]"',
  ]);
  await service.deploy((_, response) => response.end('Hello'), {});
  await model.close();
  Object.assign(gitlab.state, {
    botLevel: 40,
    tokenExpiresAt: new Date().toISOString().slice(0, 10),
    hooks: [{ id: 1, url: 'https://proof.example', note_events: true }],
  });
  google.interruptions.push({
    request: /PATCH/,
    answer: googleError(403, 'Permission iam.serviceaccounts.actAs denied'),
  });
  expect(await doctor()).toEqual([
    1,
    ...[
      /^failed secrets.*PROOF_SECRET_KEY/,
      /^failed model/,
      /^failed token: It expires/,
      /^failed hook.*deployment_events/,
      /^unknown deploys/,
      /^failed version.*Hello/,
      /^failed account member/,
      /^failed Cloud Run.*actAs/,
    ].map((pattern) => expect.stringMatching(pattern)),
  ]);
  expect((await doctor({ PROOF_GITLAB_TOKEN: 'wrong', PROOF_BROWSER: '/nowhere' })).join()).toMatch(
    /failed browser.*failed token: GitLab answered 401/,
  );
});

test('off Linux an installed Chrome or Edge is found, or the reason says what to install', () => {
  const programs = folderWith({ 'Microsoft/Edge/Application/msedge.exe': '' });
  const home = folderWith({ 'Applications/Google Chrome.app/Contents/MacOS/Google Chrome': '' });
  expect(installedBrowser('win32', { 'ProgramFiles(x86)': programs })).toMatch(/msedge.exe$/);
  expect(installedBrowser('darwin', { HOME: home })).toMatch(/MacOS.Google Chrome$/);
  expect(() => installedBrowser('win32', {})).toThrow('Install Google Chrome or Microsoft Edge');
});

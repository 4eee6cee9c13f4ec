import { expect, test } from 'vitest';
import { accept } from '../../../infra/demo/gitlab/merging.ts';
import { users } from '../../../infra/demo/gitlab/state.ts';
import { PROJECT, startBoard } from '../../support/board.ts';
import { logOf, manifest, readme, startColdStart } from '../../support/coldstart.ts';

const app = { 'README.md': readme('You need Node 14.'), 'package.json': manifest() };
const tooOld = logOf(2, 'ReferenceError: structuredClone is not defined');
const built = ['', { name: 'coldstart:package', passed: true }];
const sweep = async ({ parts, drain }, reason = 'now') => {
  await parts.queue.enqueue('coldstart', { about: 'sweep', project: 'library/rooms', reason, turn: 0 });
  await drain();
};

test('one comment takes a wrong README to a ready merge request, which the board replays', async () => {
  const service = await startColdStart({ ...app, '.nvmrc': 'lts/fermium\n' });
  const { say, finish, ours, files, notes, asked, changed, gitlab } = service;
  await say('verify');
  expect(ours()).toMatchObject({ title: expect.stringMatching(/^Draft:/), target_branch: 'feature' });
  await finish(tooOld);
  expect(files()['.coldstart/ci.yml']).toContain('image: node:18');
  expect(gitlab.botNotes(ours()).find(({ body }) => body.includes('structuredClone')).internal).toBe(true);
  await finish(logOf(2));
  expect(ours().title).toMatch(/^Draft:/);
  await finish(...built);
  expect(ours()).toMatchObject({ title: 'Cold Start: Runs with fixes', state: 'opened' });
  expect(notes(asked)).toMatch(/README\.md:5.*fails on Node 14.*\n.*\.nvmrc/);
  expect(changed()).toEqual([
    '.coldstart/ci.yml',
    '.coldstart/plan.yml',
    '.coldstart/run.sh',
    '.gitlab-ci.yml',
    'Dockerfile',
    'README.md',
  ]);
  expect(files()['README.md'].startsWith(app['README.md'])).toBe(true);
  expect(gitlab.state.sideEffects.filter(({ by }) => by === users.bot.username)).toEqual([]);

  const { get } = await startBoard(service);
  const find = (address, user) => get(`${PROJECT}/-/cold-start?find=${encodeURIComponent(address)}`, user);
  const address = `${gitlab.url}/library/rooms/-/merge_requests/${ours().iid}/diffs`;
  expect(await (await find(address, users.reporter)).text()).toMatch(
    /Runs with fixes[\s\S]*structuredClone[\s\S]*Use Node 18/,
  );
  expect(await (await find(address.replace('rooms', 'other'), users.reporter)).text()).toContain(
    'has no run',
  );
  expect(await (await find(address, users.outsider)).text()).toContain('only members');
});

test('only a Developer starts a run, never on a fork, and only where it is on', async () => {
  const { say, all, asked } = await startColdStart(app);
  await say('verify', asked, users.reporter);
  const fork = await startColdStart(app, { fields: { source_project_id: 7 } });
  await fork.say('verify');
  const off = await startColdStart(app, { coldstart: undefined });
  await off.say('verify');
  expect([...all(), ...fork.all(), ...off.all()]).toEqual([]);
  expect(fork.notes(fork.asked)).toContain("A fork's code is never run");
});

test('the merge request names a guide that could not be read', async () => {
  const { say, ours } = await startColdStart({ ...app, 'CONTRIBUTING.md': 'words '.repeat(50_000) });
  await say('verify');
  expect(ours().description).toMatch(/couldn't read[\s\S]*CONTRIBUTING\.md[\s\S]*256 KB/);
});

test('a Dockerfile that exists is left alone', async () => {
  const { say, finish, ours, changed } = await startColdStart({ ...app, Dockerfile: 'FROM theirs\n' });
  await say('verify');
  await finish(logOf(2));
  expect(ours().title).toBe('Cold Start: Runs as documented');
  expect(changed()).not.toContain('Dockerfile');
});

test.each([
  ['a Dockerfile that does not build', [[logOf(2)], ['', { name: 'coldstart:package' }]], 'could not build'],
  ['a pipeline without our job', [['', { name: 'other', passed: true }]], 'did not run to its end'],
  ['a green job that never ran the steps', [['', { passed: true }]], 'of no kind'],
])('%s needs a human', async (_, jobs, reason) => {
  const { say, finish, ours, notes } = await startColdStart(app);
  await say('verify');
  for (const job of jobs) await finish(...job);
  expect(ours().title).toBe('Draft: Cold Start: Needs a human');
  expect(notes()).toContain(reason);
});

test('without auto_retry a fix waits for retry, and stop ends the run', async () => {
  const { say, finish, files, ours, notes } = await startColdStart(app, { coldstart: { auto_retry: false } });
  await say('verify');
  await finish(tooOld);
  expect(files()['.coldstart/ci.yml']).toContain('node:14');
  await say('retry', ours());
  expect(files()['.coldstart/ci.yml']).toContain('node:18');
  await say('stop');
  const { sha } = ours();
  await finish(logOf(2));
  expect([ours().sha, notes()]).toEqual([sha, expect.stringContaining('developer stopped it')]);
});

test("retry takes a person's plan, and says what is wrong with a bad one", async () => {
  const { say, finish, files, ours, notes, pushTo } = await startColdStart(app);
  await say('verify');
  await finish(logOf(2, 'Error: SERVICE_TOKEN is required'));
  const edit = (from, to) =>
    pushTo(ours().source_branch, { '.coldstart/plan.yml': files()['.coldstart/plan.yml'].replace(from, to) });
  edit('variables: []', 'variables: [{ nme: SERVICE_TOKEN, from_ci: true }, { name: DATABASE_URL }]');
  await say('retry', ours());
  expect(notes()).toMatch(/plan.yml: line \d+/);
  edit('nme', 'name');
  await say('retry', ours());
  expect(files()['.coldstart/run.sh']).toContain('|SERVICE_TOKEN)');
});

test("a person's push is never overwritten", async () => {
  const { say, gitlab, drain, ours, notes, pushTo } = await startColdStart(app);
  await say('verify');
  const red = gitlab.test(ours(), {
    status: 'failed',
    jobs: [{ name: 'coldstart:verify', status: 'failed', log: tooOld }],
  });
  pushTo(ours().source_branch, { 'a.js': '' });
  const { sha } = ours();
  await gitlab.send(red);
  await drain();
  expect([ours().sha, notes()]).toEqual([sha, expect.stringContaining('Somebody else has pushed')]);
});

test('a model may name a cause that no rule knows, with a quote from the log', async () => {
  const replies = ['not in the log at all', 'the frobnicator is absent'].map((quote) => ({
    kind: 'missing_system_package',
    name: 'frob',
    quote,
  }));
  const { say, finish, files, notes } = await startColdStart(app, { model: () => replies.shift() });
  await say('verify');
  await finish(logOf(2, 'oh: the frobnicator is absent'));
  expect(files()['.coldstart/ci.yml']).toMatch(/apt-get install .* frob/);
  expect([replies, notes()]).toEqual([[], expect.stringContaining("from a model's diagnosis")]);
});

test('the sweep reads a pipeline whose webhook was lost', async () => {
  const service = await startColdStart(app);
  await service.say('verify');
  service.gitlab.test(service.ours(), {
    jobs: [{ name: 'coldstart:verify', status: 'success', log: logOf(2) }],
  });
  await sweep(service);
  expect(service.changed()).toContain('Dockerfile');
});

test('drift verifies a changed README, with one merge request open at most, and not its own change', async () => {
  const service = await startColdStart({}, { coldstart: { drift: true } });
  const { gitlab, all, ours, finish, drain } = service;
  async function moved(edits) {
    if (edits) gitlab.merge({ title: 'A change', edits });
    const { project, repository } = gitlab.state;
    await gitlab.send({ object_kind: 'push', project, ref: 'refs/heads/main', after: repository.head });
    await drain();
    return all().length;
  }
  expect(await moved(app)).toBe(1);
  await finish(logOf(2));
  await finish(...built);
  accept(gitlab.state, ours());
  expect([await moved(), await moved({ 'a.js': '' })]).toEqual([1, 1]);
  expect([await moved({ 'README.md': readme('Needs Node 20') }), await moved({ '.nvmrc': '22' })]).toEqual([
    2, 2,
  ]);
});

test.each([false, true])('a crash at any write doubles nothing (after the write: %s)', async (afterwards) => {
  for (let writes = 0, crashed = true; crashed; writes++) {
    const { say, finish, all, ours, asked, gitlab, crash } = await startColdStart(app);
    Object.assign(crash, { writes, afterwards });
    await say('verify');
    for (const job of [[tooOld], [logOf(2)], built]) await finish(...job);
    crashed = crash.writes < 0;
    const commits = gitlab.state.repository.between(asked.sha, ours().sha);
    expect(
      [all(), commits, gitlab.botNotes(ours()), gitlab.botNotes(asked)].map(({ length }) => length),
    ).toEqual([1, 3, 2, 1]);
    expect(ours().title).toBe('Cold Start: Runs with fixes');
  }
});

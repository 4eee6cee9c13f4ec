import { rmSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { users } from '../../../infra/demo/gitlab/state.ts';
import { blobPath } from '../../../shared/blobs/folder.ts';
import { PROJECT, startBoard } from '../../support/board.ts';
import { proof } from '../../support/command.ts';
import { fillHome } from '../../support/large-home.ts';
import { folderWith } from '../../support/scratch.ts';
import { criteria, startService } from '../../support/service.ts';

/** One roll of three issues: an open one, a confidential one, and one that signs in. */
async function threeIssues(settings, board) {
  const service = await startService({
    gitlab: settings,
    accounts: { member: { steps: [{ do: 'goto', path: '/' }] } },
  });
  const { gitlab, merge, deploy, night, production, lastNote } = service;
  const issues = [
    gitlab.openIssue('Plain', criteria('Plain')),
    gitlab.openIssue('Hushed', criteria('Hushed'), { confidential: true }),
    gitlab.openIssue('Account', criteria('Balance', 'Sign in as member')),
  ];
  for (const issue of issues) merge(issue);
  await deploy();
  production.faults = { Hushed: 'failed', Balance: 'failed' };
  await night();
  const [roll] = /\/rolls\/\w+/.exec(lastNote(issues[1]).body);
  const inside = await startBoard(service, { open: true });
  const { plans } = await (await inside.get(`${roll}?format=json`)).json();
  const frames = Object.fromEntries(
    plans.map(({ title, subject, checks }) => [title, `${roll}/${checks[0].steps[0].frame}?plan=${subject}`]),
  );
  const pages = [
    '/',
    PROJECT,
    `${PROJECT}/-/light-table`,
    `${PROJECT}/-/chain`,
    `${PROJECT}/-/badge.svg`,
    roll,
    ...[1, 2, 3].flatMap((n) => [`${roll}?plan=issue-${n}`, `${PROJECT}/-/history?plan=issue-${n}`]),
  ];
  return { ...service, ...(await startBoard(service, board)), inside, roll, frames, pages };
}

/** Which of the issues, and of the signed-in page's words, anything on the board gives away; and each frame's status. */
async function seenBy({ get, pages, frames }, user) {
  const asJson = pages.map((path) => `${path}${path.includes('?') ? '&' : '?'}format=json`);
  const all = (
    await Promise.all([...pages, ...asJson].map(async (path) => (await get(path, user)).text()))
  ).join();
  const statuses = await Promise.all(
    ['Plain', 'Hushed', 'Account'].map(async (title) => (await get(frames[title], user)).status),
  );
  return `${['Plain', 'Hushed', 'Account', 'Balance'].filter((word) => all.includes(word)).join(' ')}: ${statuses.join(' ')}`;
}

const EVERYTHING = 'Plain Hushed Account Balance: 200 200 200';
const closed = { visibility: 'private' };
const opened = { public: true };

test.for([
  ['nobody, by default', {}, {}, undefined, ': 401 401 401'],
  ['a Reporter', closed, {}, users.reporter, EVERYTHING],
  ['a Guest', closed, {}, users.guest, 'Plain Account: 200 404 404'],
  ['an outsider, of a private project', closed, {}, users.outsider, ': 404 404 404'],
  ['an outsider, of a public one', {}, {}, users.outsider, 'Plain Account: 200 404 404'],
  ['the public, of a public project', {}, opened, undefined, 'Plain Account: 200 401 401'],
  ['the public, of a private one', closed, opened, undefined, ': 401 401 401'],
  ['the public, of an internal one', { visibility: 'internal' }, opened, undefined, ': 401 401 401'],
  [
    'the public, where issues are for members',
    { issues_access_level: 'private' },
    opened,
    undefined,
    ': 401 401 401',
  ],
])('what is seen by %s', async ([, settings, board, user, wanted]) => {
  expect(await seenBy(await threeIssues(settings, board), user)).toBe(wanted);
});

test("a frame can't be had through another plan's address, nor a result as a roll", async () => {
  const { get, frames, roll, inside } = await threeIssues({}, opened);
  const { plans } = await (await inside.get(`${roll}?format=json`)).json();
  const paths = [
    frames.Hushed.replace('issue-2', 'issue-1'),
    `/rolls/${plans[0].result.slice(0, 64)}`,
    `${roll}/cover.png?plan=issue-2`,
  ];
  expect(await Promise.all(paths.map(async (path) => (await get(path, users.guest)).status))).toEqual([
    404, 404, 404,
  ]);
  expect(await (await get(`${roll}/cover.png?plan=issue-3`)).text()).toContain('For members only');
});

test('every answer has a strict policy, and is for no shared cache', async () => {
  const { inside, pages, frames } = await threeIssues();
  for (const path of [...pages, frames.Plain]) {
    const { headers } = await inside.get(path);
    expect(headers.get('content-security-policy')).toMatch(
      /^default-src 'none'; img-src 'self'; style-src 'sha256-[^ ]*'; script-src 'sha256-[^ ]*'; base-uri 'none'.*frame-ancestors 'none'$/,
    );
    expect(headers.get('cache-control')).toMatch(/^private/);
  }
  expect(await (await inside.get(`${PROJECT}/-/badge.svg`)).text()).toContain('proof: failing');
});

test('a revoked token has to sign in again, and with GitLab down nothing is shown', async () => {
  const { url, get, gitlab } = await threeIssues();
  expect((await fetch(`${url}/`, { headers: { 'private-token': 'revoked' } })).status).toBe(401);
  gitlab.interruptions.push({ request: /./, answer: new Response('', { status: 501 }), lasting: true });
  expect((await get('/', users.developer)).status).toBe(502);
});

describe('signing in', () => {
  const cookieOf = (response) => response.headers.getSetCookie()[0].split(';')[0];
  async function begun({ get }, next = '/') {
    const started = await get(`/sign-in?${new URLSearchParams({ next })}`);
    const granted = await fetch(`${started.headers.get('location')}&as=developer`, { redirect: 'manual' });
    return { cookie: cookieOf(started), back: granted.headers.get('location') };
  }
  const follow = (address, cookie = '') => fetch(address, { redirect: 'manual', headers: { cookie } });

  test("another browser's code, a used code and a made-up session are refused", async () => {
    const board = await threeIssues();
    const [mine, theirs] = [await begun(board), await begun(board)];
    const session = cookieOf(await follow(mine.back, mine.cookie));
    const answers = [
      await follow(theirs.back),
      await follow(theirs.back, mine.cookie),
      await follow(mine.back, mine.cookie),
      await follow(`${board.url}/`, session.slice(0, -3)),
      await follow(`${board.url}/`, mine.cookie.replace('sign_in', 'session')),
      await follow(`${board.url}/`, session),
    ];
    expect(answers.map(({ status }) => status)).toEqual([401, 401, 401, 401, 401, 200]);
  });

  test.for(['https://elsewhere.example', '//elsewhere.example', '@elsewhere.example', '/\r\nx: y'])(
    'it never leads on to %j',
    async (next) => {
      const board = await startBoard(await startService());
      const { cookie, back } = await begun(board, next);
      expect((await follow(back, cookie)).headers.get('location')).toMatch(new RegExp(`^${board.url}/\\S*$`));
    },
  );
});

test.for([
  ['changed', (file) => writeFileSync(file, '{}')],
  ['missing', (file) => rmSync(file)],
])("the chain's page finds a roll that is %s", async ([word, spoil]) => {
  const { inside, roll, paths } = await threeIssues();
  spoil(blobPath(paths.blobs, `${roll.slice(-64)}.json`));
  expect(await (await inside.get(`${PROJECT}/-/chain?format=json`)).json()).toMatchObject({
    ok: false,
    rolls: [{ problems: [expect.stringContaining(word)] }, { problems: [] }],
  });
});

test('however much is stored, a page reads a bounded number of records, and paging reaches them all', async () => {
  const service = await startService();
  const { hash } = await fillHome(service, { plans: 150, rolls: 200 });
  let reads = 0;
  const counted =
    (part, name) =>
    async (...values) => {
      const found = await part[name](...values);
      reads += Array.isArray(found) ? found.length : 1;
      return found;
    };
  const { store, blobs } = service;
  const parts = {
    store: { get: counted(store, 'get'), list: counted(store, 'list') },
    blobs: { get: counted(blobs, 'get') },
  };
  const { get } = await startBoard({ ...service, ...parts }, { open: true });

  async function pagedThrough(path, list) {
    const seen = [];
    for (let after = ''; after !== undefined;) {
      reads = 0;
      const page = await (await get(`${path}${new URLSearchParams({ format: 'json', after })}`)).json();
      expect(reads, path).toBeLessThan(80);
      seen.push(...page[list].map((row) => JSON.stringify(row)));
      expect(page.ok ?? true).toBe(true);
      after = page.next;
    }
    return new Set(seen).size;
  }
  expect([
    await pagedThrough(`${PROJECT}?`, 'wanting'),
    await pagedThrough(`${PROJECT}/-/light-table?`, 'plans'),
    await pagedThrough(`${PROJECT}/-/chain?`, 'rolls'),
    await pagedThrough(`${PROJECT}/-/history?plan=issue-1&`, 'rolls'),
    await pagedThrough(`/rolls/${hash}?`, 'plans'),
  ]).toEqual([15, 150, 200, 200, 150]);
});

test('a check that no longer signs in is not shown beside its signed-in frames', async () => {
  const service = await startService({ accounts: { member: { steps: [{ do: 'goto', path: '/' }] } } });
  const issue = await service.ship(criteria('A', 'Sign in as member'));
  service.production.faults.A = 'failed';
  await service.gitlab.edit(issue, criteria('A', 'Open /'));
  await service.drain();
  const [roll] = /\/rolls\/\w+/.exec(service.lastNote(issue).body);
  const { plans } = await (await (await startBoard(service, opened)).get(`${roll}?format=json`)).json();
  expect(plans[0].checks[0].steps.map(({ frame, before }) => [typeof frame, before])).toEqual(
    Array(2).fill(['string', undefined]),
  );
});

test('proof status reads a service that runs elsewhere, for its members alone', async () => {
  const { gitlab, url, get } = await threeIssues({ visibility: 'public' }, { public: true });
  const status = (PROOF_GITLAB_TOKEN, board = url) =>
    proof(folderWith(), `status --board ${board} --json`, { PROOF_GITLAB_TOKEN });
  const [member, outsider, stranger, inTheClear] = await Promise.all([
    status(gitlab.people.tokenFor(users.developer)),
    status(gitlab.people.tokenFor(users.outsider)),
    status('wrong'),
    status('wrong', 'http://board.invalid'),
  ]);
  expect(member).toMatchObject({
    status: 0,
    json: { projects: [{ id: 'library/rooms', proven: 1, failed: ['#2', '#3'], pinned: null }] },
  });
  expect([outsider, stranger, inTheClear]).toMatchObject(
    ['not a Reporter', 'refuses PROOF_GITLAB_TOKEN', 'https'].map((cause) => ({
      status: 2,
      json: { error: expect.stringContaining(cause) },
    })),
  );
  expect((await get('/status')).status).toBe(401);
});

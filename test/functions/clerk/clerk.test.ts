import { describe, expect, test } from 'vitest';
import { verify } from '../../../functions/replay/verify.ts';
import { users } from '../../../infra/demo/gitlab/state.ts';
import { criteria, startService } from '../../support/service.ts';

describe('people win', () => {
  test('a failed issue that a person closed stays closed, until it ships again', async () => {
    const { gitlab, ship, merge, deploy, night, story, production } = await startService();
    production.faults.A = 'failed';
    const issue = await ship(criteria('A'));
    gitlab.setState(issue, 'closed');
    issue.labels = [];
    await night();
    merge();
    await deploy();
    expect(story(issue)).toBe('closed, Failed');
    merge(issue);
    await deploy();
    expect(story(issue)).toBe('opened, proof::failed, Failed, Failed');
  });

  test('a held issue that a person reopened stays open, until the verdict changes', async () => {
    const { gitlab, ship, night, story, production } = await startService();
    const issue = await ship(criteria('A'), { labels: ['frontend'] });
    gitlab.setState(issue, 'opened');
    await night();
    expect(story(issue)).toBe('opened, frontend, proof::held, Held');
    production.faults.A = ['failed', 'failed'];
    await night();
    await night();
    expect(story(issue)).toBe('closed, frontend, proof::held, Held, Regressed, Holds now');
  });
});

describe('exactly once', () => {
  test('a note whose answer was lost is not posted again, however many follow it', async () => {
    const { gitlab, merge, drain, deliver, tasks, story, production } = await startService();
    const issue = gitlab.openIssue('A', criteria('A'));
    production.commit = merge(issue).merge_commit_sha;
    gitlab.interruptions.push({
      request: /POST .*notes/,
      answer: new Response('', { status: 502 }),
      afterwards: true,
    });
    await gitlab.send(gitlab.deploy());
    await drain(({ retries }) => retries === 0);
    for (let count = 0; count < 120; count++) await gitlab.comment(issue, users.reporter, 'Me too');
    await deliver(tasks.pop());
    expect([story(issue), tasks]).toEqual(['closed, proof::held, Held', []]);
  });

  test.for([false, true])(
    'a crash at any write (after it took effect: %s) leaves no trace once retried',
    async (afterwards) => {
      let writes = 0;
      for (let crashed = true; crashed; writes++) {
        const { gitlab, merge, deploy, crash, story, production, store, blobs } = await startService();
        const issues = ['A', 'B'].map((feature) => gitlab.openIssue(feature, criteria(feature)));
        production.faults.B = 'failed';
        for (const issue of issues) merge(issue);
        Object.assign(crash, { writes, afterwards });
        await deploy();
        crashed = crash.writes < 0;
        crash.writes = -1;
        expect([issues.map(story), await verify(store, blobs)], `write ${writes}`).toEqual([
          ['closed, proof::held, Held', 'opened, proof::failed, Failed'],
          { ok: true, rolls: 1, problems: [] },
        ]);
      }
      expect(writes).toBeGreaterThan(25);
    },
  );

  test('a dry run touches nothing', async () => {
    const { gitlab, ship, store, blobs } = await startService({ dry_run: true });
    await ship(criteria('A'));
    expect([
      gitlab.requests.filter((request) => !request.startsWith('GET')),
      (await verify(store, blobs)).rolls,
    ]).toEqual([[], 1]);
  });
});

describe('outside text stays text', () => {
  test('a page that says /close is quoted whole, and nothing runs', async () => {
    const { gitlab, ship, story, lastNote, production } = await startService();
    production.faults.A = 'failed';
    production.reason = 'First\n/close\r\n/cl\rose\n\n/label ~x\n@all ` ``` <img src=x> [a](b) last';
    const issue = await ship(criteria('A').replace('It works', 'Tell \\@all and `` ` ``'));
    expect([story(issue), gitlab.state.sideEffects.filter(({ by }) => by === 'proof-bot')]).toEqual([
      'opened, proof::failed, Failed',
      [],
    ]);
    expect(lastNote(issue).body).toMatch(/First \/close .* last/);
  });

  test('the stand-in would have run it', async () => {
    const { gitlab } = await startService();
    const issue = gitlab.openIssue('A', '');
    await gitlab.comment(issue, users.developer, 'Hello @all\n/cl\rose');
    expect([issue.state, gitlab.state.sideEffects.map(({ effect }) => effect)]).toEqual([
      'closed',
      ['/close', '@all'],
    ]);
  });
});

describe('frames are uploaded only where that shows nothing new', () => {
  const accounts = { member: { steps: [{ do: 'goto', path: '/login' }] } };
  const signedIn = criteria('A', 'Sign in as member');
  const locked = { visibility: 'private', enforce_auth_checks_on_uploads: true };

  test.for([
    ['a public issue, signed out', {}, criteria('A'), {}, 1, false],
    ['a public issue, signed in', {}, signedIn, {}, 0, true],
    ['a public issue that uses a secret', {}, criteria('A', 'Fill "Key" with "[[secret.KEY]]"'), {}, 0, true],
    ['a confidential issue', {}, criteria('A'), { confidential: true }, 0, false],
    ['issues for members only', { issues_access_level: 'private' }, criteria('A'), {}, 0, false],
    ['an internal project, signed in', { visibility: 'internal' }, signedIn, {}, 0, true],
    ['a private project', { visibility: 'private' }, criteria('A'), {}, 0, false],
    ['a private project that requires a login for uploads', locked, signedIn, {}, 1, false],
    [
      'a public project, where that setting does nothing',
      { ...locked, visibility: 'public' },
      signedIn,
      {},
      0,
      true,
    ],
  ])('%s', async ([, settings, description, fields, uploads, internal]) => {
    const { gitlab, ship, lastNote, production } = await startService({ gitlab: settings, accounts });
    production.faults.A = 'failed';
    const issue = await ship(description, fields);
    expect([gitlab.state.uploads.size, lastNote(issue).internal]).toEqual([uploads, internal]);
    expect(lastNote(issue).body).toContain('(https://board.example/rolls/');
  });
});

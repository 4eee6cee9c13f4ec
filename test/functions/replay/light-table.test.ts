import { afterEach, describe, expect, test, vi } from 'vitest';
import { startNights } from '../../../functions/replay/night.ts';
import { verify } from '../../../functions/replay/verify.ts';
import { users } from '../../../infra/demo/gitlab/state.ts';
import { latestNight } from '../../../shared/roll/nights.ts';
import { criteria, startService } from '../../support/service.ts';

afterEach(() => vi.useRealTimers());
const skip = (ms) => vi.setSystemTime(Date.now() + ms);

test('a regression reopens once, a quiet night writes nothing, and a recovery closes', async () => {
  const { gitlab, ship, merge, deploy, night, story, production } = await startService();
  const issue = await ship(criteria('A'));
  const requests = gitlab.requests.length;
  await night();
  expect(gitlab.requests.slice(requests)).toEqual([]);

  production.faults.A = 'failed';
  merge();
  await deploy();
  await night();
  expect(story(issue)).toBe('opened, proof::failed, Held, Regressed');
  production.faults.A = 'held';
  await night();
  await night();
  expect(story(issue)).toBe('closed, proof::held, Held, Regressed, Holds now');
});

test('a plan that failed from the start closes with the deploy that mends it', async () => {
  const { ship, merge, deploy, story, production } = await startService();
  production.faults.A = ['failed', 'failed'];
  const issue = await ship(criteria('A'));
  expect(story(issue)).toBe('opened, proof::failed, Failed');
  merge();
  await deploy();
  expect(story(issue)).toBe('closed, proof::held, Failed, Holds now');
});

test("a result that alternates, or that can't be had, doesn't flap the issue", async () => {
  const { ship, night, story, production } = await startService();
  const issue = await ship(criteria('A'));
  for (const tries of [
    ['failed', 'held', 'failed'],
    ['failed', 'held', 'held'],
    ['not_checked', 'not_checked'],
    ['failed', 'not_checked', 'not_checked'],
  ]) {
    production.faults.A = tries;
    await night();
    expect(tries).toEqual([]);
  }
  expect(story(issue)).toBe('closed, proof::held, Held');
});

test('a plan that holds only once is closed, told why, and never replayed', async () => {
  const { ship, night, story, lastNote, production } = await startService();
  production.faults.A = ['held', 'failed', 'failed'];
  const issue = await ship(criteria('A'));
  await night();
  expect([story(issue), production.walked.length]).toEqual(['closed, proof::held, Held', 3]);
  expect(lastNote(issue).body).toContain("It won't be replayed");
});

test('a passing fault in the second run does not keep a plan off the light table for good', async () => {
  const { ship, night, story, production } = await startService();
  production.faults.A = ['held', 'not_checked', 'not_checked'];
  const issue = await ship(criteria('A'));
  await night();
  production.faults.A = 'failed';
  await night();
  expect(story(issue)).toBe('opened, proof::failed, Held, Regressed');
});

test('after a deploy the budget cuts the light table short, never new or failed plans; the night covers all', async () => {
  const { ship, night, production } = await startService({ replay: { budget_seconds: 0 } });
  production.faults.Failing = 'failed';
  await ship(criteria('Proven'));
  await ship(criteria('Failing'));
  production.walked = [];
  await ship(criteria('New'));
  expect(new Set(production.walked.splice(0))).toEqual(new Set(['New', 'Failing']));
  await night();
  expect(new Set(production.walked)).toEqual(new Set(['New', 'Failing', 'Proven']));
});

test('the stalest plan goes first, so a short budget gets round to all of them', async () => {
  const { ship, merge, deploy, production, parts } = await startService({ replay: { concurrency: 1 } });
  for (const feature of 'ABCDEF') await ship(criteria(feature));
  const { walk } = parts.runner;
  parts.runner.walk = (request) => {
    skip(301_000);
    return walk(request);
  };
  production.walked = [];
  for (const _ of [1, 2, 3]) {
    merge();
    await deploy();
  }
  expect(production.walked.toSorted().join('')).toBe('ABCDEF');
});

describe('deploys', () => {
  test('a slow one is waited for', async () => {
    const { gitlab, merge, drain, deliver, tasks, story, production } = await startService();
    const issue = gitlab.openIssue('A', criteria('A'));
    merge(issue);
    await gitlab.send(gitlab.deploy());
    await drain();
    expect([production.walked, tasks]).toEqual([[], [expect.objectContaining({ to: 'replay', delay: 1 })]]);
    production.commit = gitlab.state.repository.head;
    await deliver(tasks.pop());
    await drain();
    expect(story(issue)).toBe('closed, proof::held, Held');
  });

  test('one that never arrives changes no issue, which stays pending', async () => {
    const { gitlab, merge, drain, night, story, production, tasks } = await startService();
    const issue = gitlab.openIssue('A', criteria('A'));
    production.faults.A = 'failed';
    merge(issue);
    await gitlab.send(gitlab.deploy());
    await drain();
    skip(601_000);
    await drain(() => true);
    expect([story(issue), tasks]).toEqual(['closed', []]);
    production.commit = gitlab.state.repository.head;
    await night();
    expect(story(issue)).toBe('opened, proof::failed, Failed');
  });

  test("an older deploy's webhook, come late, gets its issues judged on the newer commit", async () => {
    const { gitlab, merge, ship, drain, story, lastNote, production } = await startService();
    const first = gitlab.openIssue('A', criteria('A'));
    merge(first);
    const late = gitlab.deploy();
    const second = await ship(criteria('B'));
    await gitlab.send(late);
    await drain();
    expect([story(first), story(second)]).toEqual(Array(2).fill('closed, proof::held, Held'));
    expect(lastNote(first).body).toContain(production.commit.slice(0, 8));
  });

  test("an older roll's report, come late, doesn't override a newer one's", async () => {
    const { gitlab, ship, merge, deploy, drain, tasks, story, production } = await startService();
    const issue = await ship(criteria('A'));
    production.faults.A = ['failed', 'failed'];
    merge();
    production.commit = gitlab.state.repository.head;
    await gitlab.send(gitlab.deploy());
    await drain(({ to }) => to !== 'clerk');
    const late = tasks.pop();
    merge();
    await deploy();
    tasks.push(late);
    await drain();
    expect(story(issue)).toBe('closed, proof::held, Held');
  });

  test('each task delivered five times at once makes one roll and one note', async () => {
    const { gitlab, merge, deliver, tasks, story, production, store, blobs } = await startService();
    const issue = gitlab.openIssue('A', criteria('A'));
    production.commit = merge(issue).merge_commit_sha;
    await gitlab.send(gitlab.deploy());
    for (let task = tasks.shift(); task; task = tasks.shift())
      await Promise.all(
        Array(task.delay ? 1 : 5)
          .fill(task)
          .map(deliver),
      );
    expect([story(issue), await verify(store, blobs)]).toEqual([
      'closed, proof::held, Held',
      { ok: true, rolls: 1, problems: [] },
    ]);
  });
});

describe('people', () => {
  test('retire stops the replays, and prove brings them back', async () => {
    const { ship, comment, night, story, production } = await startService();
    const issue = await ship(criteria('A'));
    await comment(issue, users.developer, '@proof-bot retire');
    production.faults.A = 'failed';
    await night();
    expect(story(issue)).toBe('closed, Held, Retired');
    await comment(issue, users.developer, '@Proof-Bot Prove.');
    expect(story(issue)).toBe('opened, proof::failed, Held, Retired, Failed');
  });

  test('accept closes, and is never shown as held', async () => {
    const { ship, comment, night, story, lastNote, production } = await startService();
    production.faults.A = 'failed';
    const issue = await ship(criteria('A'));
    await comment(issue, users.reporter, '@proof-bot accept fine');
    expect(issue.state).toBe('opened');
    await comment(issue, users.developer, '@proof-bot accept seen on my phone');
    await night();
    expect([story(issue), lastNote(issue).body]).toEqual([
      'closed, Failed, Accepted',
      expect.stringContaining('`seen on my phone`'),
    ]);
  });

  test('Supersedes retires a plan in the deploy that breaks it', async () => {
    const { ship, merge, deploy, story, production } = await startService();
    const issue = await ship(criteria('A'));
    production.faults.A = 'failed';
    merge(undefined, { description: 'Supersedes #1' });
    await deploy();
    expect(story(issue)).toBe('closed, Held, Superseded');
  });

  test('edited criteria are examined anew, which is no regression; other edits are no news', async () => {
    const { gitlab, ship, drain, night, story, production } = await startService();
    const issue = await ship(criteria('A'));
    await gitlab.edit(issue, `More background.\n\n${criteria('A')}`);
    await drain();
    production.faults.B = 'failed';
    await gitlab.edit(issue, criteria('B'));
    await drain();
    production.walked = [];
    await night();
    expect([story(issue), new Set(production.walked)]).toEqual([
      'opened, proof::failed, Held, Failed',
      new Set(['B']),
    ]);
  });

  test('an edit that no webhook announced is found before its old plan is called a regression', async () => {
    const { ship, drain, night, story, production } = await startService();
    const issue = await ship(criteria('A'));
    issue.description = criteria('B');
    production.faults.A = 'failed';
    await night();
    await drain(() => true);
    expect(story(issue)).toBe('closed, proof::held, Held, Held');

    issue.description = `More background.\n\n${criteria('B')}`;
    production.faults.B = 'failed';
    await night();
    await drain(() => true);
    expect(story(issue)).toBe('opened, proof::failed, Held, Held, Regressed');
  });
});

describe('many regressions at once', () => {
  async function breaking(count) {
    const service = await startService();
    const issues = Array.from({ length: count }, (_, index) =>
      service.gitlab.openIssue('One', criteria(`F${index}`)),
    );
    for (const issue of issues) service.merge(issue);
    await service.deploy();
    for (const index of issues.keys()) service.production.faults[`F${index}`] = 'failed';
    await service.night();
    await service.night();
    return { ...service, issues, incidents: () => service.gitlab.state.issues.slice(count) };
  }

  test('ten are reopened one by one', async () => {
    const { issues, story, incidents } = await breaking(10);
    expect([issues.map(story), incidents()]).toEqual([
      Array(10).fill('opened, proof::failed, Held, Regressed'),
      [],
    ]);
  });

  test('eleven make one incident, and what still fails after it is reopened', async () => {
    const { issues, story, incidents, production, night } = await breaking(11);
    expect(issues.map(story)).toEqual(Array(11).fill('closed, proof::held, Held'));
    expect(incidents()).toMatchObject([
      { title: expect.stringContaining('11 proven features'), confidential: true },
    ]);
    expect(incidents()[0].description.match(/^- #\d+/gm)).toHaveLength(11);
    production.faults = { F0: 'failed' };
    await night();
    expect(issues.slice(0, 2).map(story)).toEqual([
      'opened, proof::failed, Held, Regressed',
      'closed, proof::held, Held',
    ]);
  });
});

describe('the night', () => {
  test.each([
    ['2027-01-04T19:59:00Z', 'Asia/Kolkata', '2027-01-04'],
    ['2027-01-04T20:00:00Z', 'Asia/Kolkata', '2027-01-05'],
    ['2027-03-28T01:00:00Z', 'Europe/London', '2027-03-28'],
    ['2027-03-28T00:59:00Z', 'Europe/London', '2027-03-27'],
  ])('at %s, the latest 01:30 in %s was on %s', (now, zone, date) =>
    expect(latestNight(Date.parse(now), zone)).toBe(date),
  );

  test('starts once a night however often the clock calls, when the clocks go back too', async () => {
    const { parts, tasks } = await startService({ time_zone: 'Europe/London' });
    for (let now = Date.parse('2027-10-30T12:00Z'); now < Date.parse('2027-11-01T12:00Z'); now += 600_000)
      await startNights(parts, now);
    expect(tasks.map(({ body }) => JSON.parse(body).date)).toEqual([
      '2027-10-30',
      '2027-10-31',
      '2027-11-01',
    ]);
  });
});

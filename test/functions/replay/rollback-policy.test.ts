import { afterEach, describe, expect, test, vi } from 'vitest';
import { pauseLength } from '../../../functions/replay/comment.ts';
import { users } from '../../../infra/demo/gitlab/state.ts';
import { pathMatcher } from '../../../shared/config/paths.ts';
import { standings } from '../../../shared/roll/records.ts';
import { table } from '../../../shared/store/table.ts';
import { provenOnCloudRun } from '../../support/rollback.ts';
import { criteria } from '../../support/service.ts';

afterEach(() => vi.useRealTimers());
const broken = { A: 'failed' };
const renamed = { verdict: 'failed', unfound: true };

describe('each condition alone prevents the move, and the table says so', () => {
  const stories = {
    async 'two issues last held on two commits'({ ship, deployWith, parts, night }) {
      parts.config.projects[0].replay.budget_seconds = 0;
      await ship(criteria('B'));
      await deployWith({ A: 'failed', B: 'failed' });
      await night();
      return /one commit, an ancestor/;
    },
    async 'it last held on another branch'({ gitlab, deploy }) {
      const { repository } = gitlab.state;
      const [root] = repository.between(undefined, repository.head);
      await deploy({ sha: repository.commit('Elsewhere', [root.id]), bugs: broken });
      return /one commit, an ancestor/;
    },
    async 'it fails on the commit that it held on'({ production, night }) {
      production.faults.A = 'failed';
      await night();
      return /has changed since/;
    },
    async 'the deploy is eight days old'({ deployWith, production, night }) {
      await deployWith({ A: 'not_checked' });
      vi.setSystemTime(Date.now() + 8 * 86_400_000);
      production.faults.A = 'failed';
      await night();
      return /7 days/;
    },
    async 'a deploy with a proven feature lies between'({ ship, deployWith }) {
      await ship(criteria('B'), {}, { bugs: { A: 'not_checked' } });
      await deployWith(broken);
      return /lies between/;
    },
    async 'the failure is flaky'({ deployWith }) {
      await deployWith({ A: ['failed', 'held', 'failed'] });
      return /not flaky/;
    },
    async 'a button has been renamed'({ deployWith }) {
      await deployWith({ A: renamed });
      return /not flaky/;
    },
    async 'an outage fails both revisions'({ deployWith, production }) {
      production.faults.A = 'failed';
      await deployWith();
      return /old revision holds/;
    },
    async 'an outage ends before the tries'({ deployWith, production }) {
      production.faults.A = ['failed', 'failed'];
      await deployWith();
      return /old revision holds/;
    },
    async 'the old revision is gone'({ deployWith, run }) {
      run.revisions[0].ready = false;
      await deployWith(broken);
      return /old revision holds/;
    },
    async 'somebody is rolling out a newer revision'({ breakIt, run, drain }) {
      await breakIt();
      await run.setTraffic([{ revision: 'rooms-00002', percent: 100 }]);
      await run.deploy({}, {});
      await drain();
      return /alone serves/;
    },
    async 'Cloud Run refuses us'({ deployWith, google }) {
      const answer = Response.json(
        { error: { code: 403, status: 'PERMISSION_DENIED', message: 'No' } },
        { status: 403 },
      );
      google.interruptions.push({ request: /services/, answer, lasting: true });
      await deployWith(broken);
      return /alone serves/;
    },
    async 'a migration came with it'({ deployWith }) {
      await deployWith(broken, { edits: { 'db/migrations/002.sql': 'DROP TABLE rooms' } });
      return /blockers/;
    },
    async 'GitLab cuts the list of paths short'({ deployWith }) {
      await deployWith(broken, {
        edits: Object.fromEntries(Array.from({ length: 1000 }, (_, n) => [`f${n}`, 'x'])),
      });
      return /blockers/;
    },
    async 'the project is paused'({ comment, issue, deployWith }) {
      await comment(issue, users.developer, '@proof-bot pause');
      await deployWith(broken);
      return /not paused/;
    },
    async 'it was rolled back before'({ deployWith, comment, issue, production, night, store }) {
      await deployWith(broken);
      const [good] = Object.keys(production.bugs);
      production.faults.A = 'held';
      await comment(issue, users.developer, '@proof-bot rollback undo');
      // As if it had last held on the old commit, so that no other condition objects.
      await table(store, standings).update(['library/rooms', 'issue-1'], (old) => ({
        ...old,
        proven: { ...old.proven, commit: good },
      }));
      production.faults = {};
      await night();
      return /rolled back before/;
    },
  };

  test.for(Object.keys(stories))('%s', async (name) => {
    const service = await provenOnCloudRun();
    const condition = await stories[name](service);
    const { roll, events } = await service.weighed();
    expect([await service.unmet(), events.map(({ what }) => what)]).toEqual([
      [expect.stringMatching(condition)],
      ['refused'],
    ]);
    expect(
      service.run.state.traffic.filter(({ revision, tag }) => tag || revision === 'rooms-00001'),
    ).toEqual([]);

    const { body } = service.lastNote(service.issue);
    expect(body).toMatch(/^\*\*Not rolled back: a person is needed/);
    expect([body.match(/^\| (✅|❌|➖) /gm).length, body.match(/❌/g).length]).toEqual([9, 1]);
    expect(body).toContain(roll.hash);
  });
});

test('a renamed button reopens its issue; a flaky failure neither reopens nor pages', async () => {
  const { deployWith, story, issue, pages } = await provenOnCloudRun();
  await deployWith({ A: ['failed', 'held', 'failed'] });
  expect([issue.state, pages]).toEqual(['closed', []]);
  await deployWith({ A: renamed });
  expect(story(issue)).toMatch(/^opened, proof::failed, .*Regressed, Not rolled back/);
  expect(pages).toEqual([expect.stringContaining('renamed on purpose')]);
});

test.for([
  [
    'our own server has begun to answer 500',
    { failedRequests: ['POST https://rooms.example/book answered 500'] },
    1,
  ],
  ['a script has begun to crash', { consoleErrors: ['TypeError: x is undefined'] }, 1],
  ["somebody else's server answers 500", { failedRequests: ['GET https://ads.example/ answered 500'] }, 2],
])('a control is missing, and %s', async ([, clues, revision]) => {
  const { deployWith, live } = await provenOnCloudRun();
  await deployWith({ A: { ...renamed, ...clues } });
  expect(live()).toBe(revision);
});

test.each([
  ['migrations', 'db/Migrations/1.sql', true],
  ['db/migrate/', 'db/migrate/1.rb', true],
  ['/db', 'db/x', true],
  ['/db', 'app/db/x', false],
  ['*.{sql,prisma}', 'a/.b/c.prisma', true],
  ['**/migrations/**', 'migrations/a\nb', true],
  ['migrations', 'docs/migrations.md', false],
])('the glob %j and the path %j', (glob, path, matches) => expect(pathMatcher([glob])(path)).toBe(matches));

test.each([
  ['2h', 120],
  ['for 30 minutes', 30],
  ['1h 30m, while I look', 90],
  ['For an hour', 60],
  ['1.5 days', 2160],
  ['', null],
  ['2 months', null],
  ['until 5 more deploys', null],
  ['0m', null],
])('pause %j lasts %s minutes', (written, minutes) =>
  expect(pauseLength(written)).toBe(minutes && minutes * 60_000),
);

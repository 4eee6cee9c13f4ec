import { afterEach, describe, expect, test, vi } from 'vitest';
import { verify } from '../../../functions/replay/verify.ts';
import { users } from '../../../infra/demo/gitlab/state.ts';
import { googleError } from '../../../infra/demo/google/run-api.ts';
import { isMove, provenOnCloudRun, untilTheMove } from '../../support/rollback.ts';
import { criteria } from '../../support/service.ts';

afterEach(() => vi.useRealTimers());
const skip = (minutes) => vi.setSystemTime(Date.now() + minutes * 60_000);
const broken = { A: 'failed' };
const movesOf = ({ trafficUpdates }) =>
  trafficUpdates.filter((traffic) =>
    traffic.some(({ revision, percent }) => revision === 'rooms-00001' && percent),
  );
const down = (request) => ({ request, answer: new Response('', { status: 501 }), lasting: true });

test('a bad deploy is rolled back, an unrelated one is told why it is not live, and the fix goes live', async () => {
  const { deployWith, live, story, issue, lastNote, pages, night, run, store, blobs, gitlab } =
    await provenOnCloudRun();
  await deployWith(broken);
  expect([live(), story(issue)]).toEqual([1, 'opened, proof::failed, Held, Regressed, Rolled back']);
  const firstLines =
    /Rolled back.*\n+.*Live now.*rooms-00001.*\n.*What we did.*rooms-00002.*\n.*What broke.*Step 1, `See "A"`.*\n.*To undo.*`@proof-bot rollback undo`/;
  expect([lastNote(issue).body, ...pages]).toEqual(Array(2).fill(expect.stringMatching(firstLines)));
  expect(lastNote(issue).body.match(/✅/g)).toHaveLength(9);

  await night();
  const unrelated = await deployWith(broken);
  await night();
  expect([live(), story(issue), story(unrelated)]).toEqual([
    1,
    'opened, proof::failed, Held, Regressed, Rolled back',
    'merged, Deployed, but not live',
  ]);
  expect(lastNote(unrelated).body).toContain('#1 failed');

  await deployWith();
  expect([live(), story(issue), run.state.traffic]).toEqual([
    4,
    'closed, proof::held, Held, Regressed, Rolled back, Pin released, Holds now',
    [{ percent: 100 }],
  ]);
  await deployWith();
  expect([live(), pages.length, gitlab.state.sideEffects, (await verify(store, blobs)).ok]).toEqual([
    5,
    2,
    [],
    true,
  ]);
});

test('what the undone deploy shipped is pending again, is not judged on the old revision, and is proven with the fix', async () => {
  const { ship, deployWith, night, story, production, live, issue, comment } = await provenOnCloudRun();
  production.bugs[production.commit] = { B: 'failed' };
  const second = await ship(criteria('B'), {}, { bugs: broken });
  await night();
  await comment(issue, users.developer, '@proof-bot prove');
  expect([live(), story(second), issue.state]).toEqual([1, 'closed, Held, Pending again', 'opened']);
  await deployWith();
  expect([story(second), issue.state]).toEqual(['closed, proof::held, Held, Pending again, Held', 'closed']);
});

test('we never go back to a commit that was itself rolled back', async () => {
  const { ship, deployWith, live, unmet } = await provenOnCloudRun();
  await ship(criteria('B'));
  await deployWith(broken);
  await deployWith({ B: 'failed' });
  expect([live(), await unmet()]).toEqual([4, [expect.stringContaining('rolled back before')]]);
});

describe('Cloud Run', () => {
  test("other people's tags are kept, and a first entry with no share is not taken for what serves", async () => {
    const { run, deployWith, live } = await provenOnCloudRun();
    const tag = { revision: 'rooms-00001', percent: 0, tag: 'stable' };
    await run.setTraffic([tag, { percent: 100, tag: 'next' }]);
    await deployWith(broken);
    expect([live(), run.state.traffic]).toEqual([
      1,
      [{ revision: 'rooms-00001', percent: 100 }, tag, { percent: 0, tag: 'next' }],
    ]);
  });

  test('with no labels, revisions are known by what was seen serving', async () => {
    const { deployWith, live } = await provenOnCloudRun({ first: { labels: {} } });
    await deployWith(broken, {}, { labels: {} });
    expect(live()).toBe(1);
    await deployWith({}, {}, { labels: {} });
    expect(live()).toBe(3);
  });

  test('of two revisions of one commit, the one that was seen to work is chosen; without it, the label decides', async () => {
    for (const [ready, wanted] of [
      [true, 1],
      [false, 2],
    ]) {
      const { run, production, deployWith, live } = await provenOnCloudRun();
      const { commit } = production;
      await run.deploy({ commit }, { 'commit-sha': commit.slice(0, 7) });
      for (let count = 0; count < 25; count++) await run.deploy({}, {});
      run.revisions[0].ready = ready;
      await deployWith(broken);
      expect(live()).toBe(wanted);
    }
  });

  test('a pipeline that names its revisions gets the fix by name', async () => {
    const { run, breakIt, drain, deployWith } = await provenOnCloudRun();
    await breakIt();
    await run.setTraffic([{ revision: 'rooms-00002', percent: 100 }]);
    await drain();
    await deployWith();
    expect(run.state.traffic).toEqual([{ revision: 'rooms-00003', percent: 100 }]);
  });

  test("an operation that we may not watch doesn't stop the move", async () => {
    const { google, deployWith, events } = await provenOnCloudRun();
    google.interruptions.push({ request: /operations/, answer: googleError(403, 'No'), lasting: true });
    await deployWith(broken);
    expect(await events()).toBe('intended, moved, confirmed');
  });

  test('a change that fails is taken back, and said', async () => {
    const { run, breakIt, drain, events, live, lastNote, issue } = await provenOnCloudRun();
    await breakIt();
    await drain(untilTheMove);
    run.revisions[0].ready = false;
    await drain();
    expect([await events(), live(), run.state.traffic]).toEqual([
      'intended, called-off',
      2,
      [{ percent: 100 }],
    ]);
    expect(lastNote(issue).body).toContain('is not ready');
  });

  test("a plan that names production's address is tried at the tag's", async () => {
    const { ship, deployWith, production, run } = await provenOnCloudRun();
    await ship(criteria('B', 'Open https://rooms.example/x?y'));
    const opened = new Set();
    production.onWalk = (site, [first]) => first.path && opened.add(`${site.url} ${first.path}`);
    await deployWith({ B: 'failed' });
    const tag = run.addressOf('proof-try');
    expect([...opened]).toEqual(['https://rooms.example https://rooms.example/x?y', `${tag} ${tag}/x?y`]);
  });
});

describe('the world moves meanwhile', () => {
  const split = [
    { revision: 'rooms-00001', percent: 40 },
    { revision: 'rooms-00002', percent: 60 },
  ];

  test('a person has already moved traffic', async () => {
    const { run, breakIt, drain, production, google, lastNote, issue } = await provenOnCloudRun();
    await breakIt();
    production.onWalk = (site) =>
      site.url !== 'https://rooms.example' &&
      run.setTraffic([...split, ...run.state.traffic.filter(({ tag }) => tag)]);
    await drain();
    expect([run.state.traffic, google.trafficUpdates.length]).toEqual([split, 2]);
    expect(lastNote(issue).body).toMatch(/Live now.*40%.*\n.*Somebody has split traffic/);
  });

  test('a person moves it between our reading and our writing', async () => {
    const { run, breakIt, drain, google, events } = await provenOnCloudRun();
    await breakIt();
    await drain(untilTheMove);
    google.interruptions.push({ request: /PATCH/, meanwhile: () => run.setTraffic(split) });
    await drain();
    expect([run.state.traffic, await events()]).toEqual([split, 'intended, called-off']);
  });

  test.for(['during the try', 'after the note'])('a new deploy lands %s', async (when) => {
    const { breakIt, drain, production, google, live, story, issue } = await provenOnCloudRun();
    await breakIt();
    if (when === 'during the try') {
      production.onWalk = (site) => {
        if (site.url === 'https://rooms.example') return undefined;
        production.onWalk = undefined;
        return breakIt({});
      };
    } else {
      await drain(untilTheMove);
      await breakIt({});
    }
    await drain();
    expect([movesOf(google), live(), issue.state]).toEqual([[], 3, 'closed']);
    expect(story(issue)).toMatch(/Not rolled back|Rollback called off/);
  });

  test('a person who moves traffic while it is pinned keeps it', async () => {
    const { run, deployWith, events, story, issue } = await provenOnCloudRun();
    await deployWith(broken);
    await run.setTraffic(split);
    await deployWith();
    expect([run.state.traffic, await events()]).toEqual([split, 'intended, moved, confirmed, taken-over']);
    expect(story(issue)).toMatch(/Somebody moved traffic$/);
  });

  test('a rollback that does not help is put back', async () => {
    const { breakIt, drain, production, live, story, issue, run, pages } = await provenOnCloudRun();
    await breakIt();
    await drain(untilTheMove);
    production.faults.A = 'failed';
    await drain();
    expect([live(), run.state.traffic]).toEqual([2, [{ percent: 100 }]]);
    expect([story(issue), pages.at(-1)]).toEqual(
      Array(2).fill(expect.stringContaining('The rollback did not help')),
    );
  });

  test('retiring the plan that broke lets the next deploy go live', async () => {
    const { deployWith, comment, issue, night, live } = await provenOnCloudRun();
    await deployWith(broken);
    await deployWith(broken);
    await comment(issue, users.developer, '@proof-bot retire');
    await night();
    expect(live()).toBe(3);
  });
});

describe('without previews', () => {
  const settings = { rollback: { preview: false } };

  test('no tag is made, and the next deploy releases the pin', async () => {
    const { deployWith, live, google } = await provenOnCloudRun(settings);
    await deployWith(broken);
    expect(live()).toBe(1);
    await deployWith();
    expect([live(), google.trafficUpdates.flat().filter(({ tag }) => tag)]).toEqual([3, []]);
  });

  test.for(['failed', 'not_checked'])('an old revision that is %s gives traffic back', async (verdict) => {
    const { deployWith, production, events, live } = await provenOnCloudRun(settings);
    production.bugs[production.commit] = { A: verdict };
    await deployWith(broken);
    expect([live(), await events()]).toEqual([2, 'intended, moved, put-back']);
  });
});

describe('GitLab is down', () => {
  test.for([
    ['as we weigh', /compare/, /we can't decide/],
    ['as we post the note', /notes/, /GitLab can't be reached/],
  ])('%s: no move, and an alert', async ([, request, alert]) => {
    const { gitlab, breakIt, drain, live, pages } = await provenOnCloudRun();
    await breakIt();
    await drain(({ to }) => to === 'examiner');
    gitlab.interruptions.push(down(request));
    await drain(({ retries }) => retries < 3);
    expect([live(), pages]).toEqual([2, [expect.stringMatching(alert)]]);
    gitlab.interruptions.length = 0;
    await drain();
    expect(live()).toBe(1);
  });

  test('for so long that the evidence is stale', async () => {
    const { breakIt, drain, live, events } = await provenOnCloudRun();
    await breakIt();
    await drain(untilTheMove);
    skip(31);
    await drain();
    expect([live(), await events()]).toEqual([2, 'intended, called-off']);
  });
});

describe('exactly once', () => {
  test('each task delivered three times at once makes one move and one note', async () => {
    const { breakIt, tasks, deliver, google, story, issue, pages } = await provenOnCloudRun();
    await breakIt();
    for (let task = tasks.shift(); task; task = tasks.shift())
      await Promise.all(
        Array(task.delay ? 1 : 3)
          .fill(task)
          .map(deliver),
      );
    expect([movesOf(google).length, pages.length, story(issue)]).toEqual([
      1,
      1,
      'opened, proof::failed, Held, Regressed, Rolled back',
    ]);
  });
});

describe('comments', () => {
  test('rollback undo lifts the pin, once, and what shipped is proven again', async () => {
    const { ship, comment, issue, live, story } = await provenOnCloudRun();
    const second = await ship(criteria('B'), {}, { bugs: broken });
    await comment(issue, users.reporter, '@proof-bot rollback undo');
    expect(live()).toBe(1);
    await comment(issue, users.developer, '@proof-bot Rollback undo, please.');
    await comment(issue, users.developer, '@proof-bot rollback undo');
    await comment(issue, users.developer, '@proof-bot rollback');
    expect([live(), story(second)]).toEqual([2, 'closed, proof::held, Held, Pending again, Held']);
    expect(story(issue)).toMatch(/Rolled back, Rollback undone, Nothing was done, Not rolled back/);
  });

  test('rollback undo before the move stops it', async () => {
    const { breakIt, drain, gitlab, issue, google, events } = await provenOnCloudRun();
    await breakIt();
    await drain(untilTheMove);
    await gitlab.comment(issue, users.developer, '@proof-bot rollback undo');
    await drain(untilTheMove);
    await drain(isMove);
    expect([movesOf(google), await events()]).toEqual([[], 'intended, called-off']);
  });

  test('rollback overrules a refusal, and the fix still goes live', async () => {
    const { deployWith, comment, issue, live } = await provenOnCloudRun();
    await comment(issue, users.developer, '@proof-bot pause');
    await deployWith(broken, { edits: { 'migrations/1.sql': '' } });
    await comment(issue, users.developer, '@proof-bot rollback was not done?');
    expect(live()).toBe(2);
    await comment(issue, users.developer, '@proof-bot roll back');
    expect(live()).toBe(1);
    await deployWith();
    expect(live()).toBe(3);
  });

  test('rollback with nothing failing warns of a migration first, and its pin waits for a person', async () => {
    const { deployWith, comment, live, story } = await provenOnCloudRun();
    const change = await deployWith({}, { edits: { 'migrations/1.sql': '' } });
    await comment(change, users.developer, '@proof-bot rollback');
    expect([live(), story(change)]).toEqual([2, 'merged, Not rolled back: a person is needed']);
    await comment(change, users.developer, '@proof-bot rollback');
    const later = await deployWith();
    expect([live(), story(later)]).toEqual([1, 'merged, Deployed, but not live']);
    await comment(later, users.developer, '@proof-bot rollback undo');
    expect([live(), story(later)]).toEqual([3, 'merged, Deployed, but not live, Rollback undone']);
  });

  test.for([
    ['pause 1h', 30, 2],
    ['pause 1h', 61, 1],
    ['pause', 1000, 2],
  ])('after %j and %i minutes, revision %i is live', async ([words, minutes, revision]) => {
    const { deployWith, comment, issue, live, story } = await provenOnCloudRun();
    await comment(issue, users.developer, `@proof-bot ${words}`);
    skip(minutes);
    await deployWith(broken);
    expect([live(), story(issue)]).toEqual([revision, expect.stringContaining('Held, Paused')]);
  });

  test('a pause that arrives after its resume changes nothing', async () => {
    const { gitlab, deployWith, issue, live, tasks, drain } = await provenOnCloudRun();
    await gitlab.comment(issue, users.developer, '@proof-bot pause');
    await gitlab.comment(issue, users.developer, '@proof-bot resume');
    tasks.reverse();
    await drain();
    await deployWith(broken);
    expect(live()).toBe(1);
  });
});

test('a dry run weighs, and touches neither GitLab nor Cloud Run', async () => {
  const { deployWith, events, gitlab, google, pages } = await provenOnCloudRun({ dry_run: true });
  await deployWith(broken);
  const writes = gitlab.requests.filter((request) => !request.startsWith('GET'));
  expect([await events(), writes, google.trafficUpdates, pages]).toEqual(['rehearsed', [], [], []]);
});

test('an incident is rolled back from its own issue, and the others stay as they are', async () => {
  const { gitlab, merge, deploy, deployWith, live, story, pages } = await provenOnCloudRun();
  const issues = Array.from({ length: 12 }, (_, index) => gitlab.openIssue('One', criteria(`F${index}`)));
  for (const issue of issues) merge(issue);
  await deploy();
  await deployWith(Object.fromEntries(issues.map((_, index) => [`F${index}`, 'failed'])));
  expect([live(), new Set(issues.map(story)), story(gitlab.state.issues.at(-1))]).toEqual([
    2,
    new Set(['closed, proof::held, Held']),
    'opened, proof::failed, Rolled back',
  ]);
  expect(pages).toEqual([expect.stringContaining('Incident'), expect.stringContaining('11 more regressed')]);
});

test("a confidential issue's failure stays out of the alert", async () => {
  const { issue, deployWith, pages } = await provenOnCloudRun();
  issue.confidential = true;
  await deployWith(broken);
  expect(pages).toEqual([expect.not.stringMatching(/See "A"|A feature|not there/)]);
});

test('a pin whose task died after the update is found, and released with the fix', async () => {
  const { breakIt, drain, tasks, deliver, google, deployWith, live, events } = await provenOnCloudRun();
  await breakIt();
  await drain(untilTheMove);
  google.interruptions.push({
    request: /PATCH/,
    answer: new Response('', { status: 501 }),
    afterwards: true,
  });
  await deliver(tasks.pop());
  tasks.length = 0;
  skip(60);
  await deployWith();
  expect([live(), await events()]).toEqual([3, 'intended, moved, released']);
});

test('a lift that Cloud Run fails to carry out leaves the pin, and is alerted', async () => {
  const { breakIt, run, drain, comment, issue, events, pages } = await provenOnCloudRun();
  await breakIt();
  await run.setTraffic([{ revision: 'rooms-00002', percent: 100 }]);
  await drain();
  run.revisions[1].ready = false;
  await comment(issue, users.developer, '@proof-bot rollback undo');
  expect([await events(), run.state.traffic, pages.join()]).toEqual([
    'intended, moved, confirmed',
    [{ revision: 'rooms-00001', percent: 100 }],
    expect.stringContaining("The pin can't be lifted"),
  ]);
});

test('undo, where traffic is routed by name, goes to what has been deployed since', async () => {
  const { breakIt, run, drain, deployWith, comment, issue, live } = await provenOnCloudRun();
  await breakIt();
  await run.setTraffic([{ revision: 'rooms-00002', percent: 100 }]);
  await drain();
  await deployWith(broken);
  await comment(issue, users.developer, '@proof-bot rollback undo');
  expect(live()).toBe(3);
});

test('a rollback comment that did nothing does nothing when it comes again', async () => {
  const { deployWith, gitlab, issue, tasks, drain, live } = await provenOnCloudRun();
  await deployWith(broken);
  await gitlab.comment(issue, users.developer, '@proof-bot rollback');
  const [again] = tasks;
  await drain();
  await deployWith();
  tasks.push(again);
  await drain();
  expect(live()).toBe(3);
});

test('without previews, deploying the bad commit again releases nothing', async () => {
  const { deployWith, deploy, live } = await provenOnCloudRun({ rollback: { preview: false } });
  await deployWith(broken);
  await deploy({ bugs: broken });
  expect(live()).toBe(1);
});

test('what the bad deploy had mended is pending again, and no regression at night', async () => {
  const { ship, deployWith, night, story, pages } = await provenOnCloudRun();
  const second = await ship(criteria('B'), {}, { bugs: { B: 'failed' } });
  await deployWith(broken);
  await night();
  expect([story(second), pages.length]).toEqual(['closed, Failed, Holds now, Pending again', 1]);
});

test("a merge request's note about traffic is internal, and quotes no issue", async () => {
  const { deployWith, comment, lastNote } = await provenOnCloudRun({
    gitlab: { issues_access_level: 'private' },
  });
  const change = await deployWith(broken);
  await comment(change, users.developer, '@proof-bot rollback undo');
  expect(lastNote(change)).toMatchObject({
    internal: true,
    body: expect.not.stringMatching(/A feature|See "A"/),
  });
});

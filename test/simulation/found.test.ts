import { afterEach, describe, expect, test, vi } from 'vitest';
import { notices } from '../../functions/clerk/notices.ts';
import { users } from '../../infra/demo/gitlab/state.ts';
import { appearances } from '../../shared/roll/history.ts';
import { table } from '../../shared/store/table.ts';
import { manifest, readme, startColdStart } from '../support/coldstart.ts';
import { isMove, provenOnCloudRun, untilTheMove } from '../support/rollback.ts';
import { criteria, startService } from '../support/service.ts';
import { MINUTE } from './world/clock.ts';

// Each fault that the simulation or the kill test has found, in the fewest steps that show it.

afterEach(() => vi.useRealTimers());
const skip = (ms) => vi.setSystemTime(Date.now() + ms);

describe('a deploy that is heard of late', () => {
  async function shippedUnannounced() {
    const service = await startService();
    const { gitlab, merge, production, drain } = service;
    const issue = gitlab.openIssue('A', criteria('A'));
    merge(issue);
    const webhook = gitlab.deploy();
    gitlab.state.runs[0].updated_at = new Date(Date.now() - 60_000).toISOString();
    production.commit = gitlab.state.repository.head;
    production.faults.A = 'failed';
    return { ...service, issue, announce: () => gitlab.send(webhook).then(() => drain()) };
  }

  test('does not bring back what was accepted since', async () => {
    const { issue, comment, announce, story } = await shippedUnannounced();
    await comment(issue, users.developer, '@proof-bot accept Seen it');
    await announce();
    expect(story(issue)).toBe('closed, Accepted');
  });

  test('does not reopen what a later deploy superseded', async () => {
    const { issue, merge, deploy, announce, story } = await shippedUnannounced();
    merge(undefined, { description: `Supersedes #${issue.iid}` });
    await deploy();
    await announce();
    expect(story(issue)).toBe('closed');
  });
});

test('a trial that crashes just after its seal is still filed under its issue', async () => {
  const { parts, store, deployWith } = await provenOnCloudRun();
  const { create } = parts.store;
  parts.store.create = async (kind, key, row) => {
    if (kind !== 'appearances' || !row.body.includes('trial')) return create(kind, key, row);
    parts.store.create = create;
    throw new Error('Crash');
  };
  await deployWith({ A: 'failed' });
  const filed = await table(store, appearances).all('library/rooms');
  expect(filed.map(({ sequence }) => sequence)).toEqual([1, 2, 3, 4, 5]);
});

test('one bad answer from Cloud Run holds a rollback up, and does not refuse it', async () => {
  const { parts, deployWith, live, events } = await provenOnCloudRun();
  const { traffic } = parts;
  let reads = 0;
  // The first read is of what serves, and the second is for the policy.
  parts.traffic = (project) => ({
    ...traffic(project),
    read: () => (++reads === 2 ? Promise.reject(new Error('503')) : traffic(project).read()),
  });
  await deployWith({ A: 'failed' });
  expect([live(), await events()]).toEqual([1, 'intended, moved, confirmed']);
});

test('a tag that a crash left behind is gone after the next roll', async () => {
  const { run, night } = await provenOnCloudRun();
  await run.setTraffic([{ percent: 100 }, { revision: 'rooms-00001', percent: 0, tag: 'proof-try' }]);
  await night();
  expect(run.state.traffic).toEqual([{ percent: 100 }]);
});

test('a note that has to be tried again does not overrule a person', async () => {
  const { ship, gitlab, drain, story } = await startService();
  const issue = await ship(criteria('A'));
  gitlab.setState(issue, 'opened');
  gitlab.interruptions.push({ request: /POST .*notes/, answer: new Response('', { status: 502 }) });
  await gitlab.edit(issue, criteria('B'));
  await drain();
  expect(story(issue)).toBe('opened, proof::held, Held, Held');
});

describe('a roll’s budget', () => {
  test('is not spent while the service is down', async () => {
    const { ship, merge, deploy, production, story } = await startService();
    const issue = await ship(criteria('A'));
    production.faults.A = 'failed';
    production.onWalk = () => {
      production.onWalk = undefined;
      skip(10 * MINUTE);
      throw new Error('Crash');
    };
    merge();
    await deploy();
    expect(story(issue)).toBe('opened, proof::failed, Held, Regressed');
  });

  test('is one for all its sittings', async () => {
    const replay = { concurrency: 1, budget_seconds: 30 * 60 };
    const { ship, merge, release, drain, production } = await startService({ replay });
    for (const feature of 'ABCDEFGHIJ') await ship(criteria(feature));
    production.walked = [];
    production.onWalk = () => skip(6 * MINUTE);
    merge();
    await release();
    await drain(() => true);
    // The first sitting ends after five, with the budget spent.
    expect(production.walked).toHaveLength(5);
  });
});

test('a deploy whose task an outage outlasted is found by a later sweep', async () => {
  const { gitlab, merge, release, parts, drain, hook, logs, story } = await startService();
  const issue = gitlab.openIssue('A', criteria('A'));
  merge(issue);
  await release();
  const { create } = parts.store;
  parts.store.create = (kind, ...row) =>
    kind === 'plans' ? Promise.reject(new Error('Down')) : create(kind, ...row);
  await drain();
  expect(logs.filter(({ message }) => message === 'Task given up')).toHaveLength(1);

  parts.store.create = create;
  skip(61 * MINUTE);
  await fetch(`${hook.url}/sweep`, { method: 'POST' });
  await drain();
  expect(story(issue)).toBe('closed, proof::held, Held');
});

test('a failure on a commit that production only visited changes no issue', async () => {
  const { ship, night, production, story } = await startService();
  const issue = await ship(criteria('A'));
  const { commit } = production;
  production.faults.A = 'failed';
  // It is away for the first attempt, and back before the plan ends.
  const visits = ['0'.repeat(40), commit];
  production.onWalk = () => void Object.assign(production, { commit: visits.shift() });
  await night();
  expect(story(issue)).toBe('closed, proof::held, Held');
});

test('an issue that was accepted before it could be told of a rollback is not pending again', async () => {
  const { gitlab, merge, release, drain, story } = await provenOnCloudRun();
  const issue = gitlab.openIssue('B', criteria('B'));
  merge(issue);
  await release({ bugs: { A: 'failed' } });
  await gitlab.comment(issue, users.developer, '@proof-bot accept Seen it');
  const isLate = ({ body }) => /"events":3|"comment"/.test(body);
  await drain((task) => task.delay === 0 && !isLate(task));
  await drain(({ body }) => /"comment"|"ending"/.test(body));
  await drain();
  expect(story(issue)).toBe('closed, Held, Accepted');
});

test('an issue is told of its regression before its rollback, whichever task comes first', async () => {
  const { breakIt, drain, story, issue } = await provenOnCloudRun();
  await breakIt();
  await drain(({ delay, body }) => delay === 0 && JSON.parse(body).about !== 'roll');
  await drain();
  expect(story(issue)).toBe('opened, proof::failed, Held, Regressed, Rolled back');
});

test('what holds while a rollback comes and goes has not held on the commit', async () => {
  const { breakIt, drain, gitlab, issue, production, logs } = await provenOnCloudRun();
  await breakIt();
  await drain(untilTheMove);
  await gitlab.comment(issue, users.developer, '@proof-bot prove');
  production.onWalk = async () => {
    // This one walk sees the old revision.
    production.faults = { A: 'held' };
    production.onWalk = () => void Object.assign(production, { faults: {} });
    await drain(isMove);
    await gitlab.comment(issue, users.developer, '@proof-bot rollback undo');
    await drain(({ to, body }) => to === 'replay' && JSON.parse(body).about === 'comment');
  };
  await drain(untilTheMove);
  const walked = logs.find(({ message, roll }) => message === 'Plan walked' && roll.startsWith('issue-'));
  expect(walked.verdict).toBe('not_checked');
});

test('a note that is found after a crash takes its issue out of the incident', async () => {
  const { ship, store, parts, night, production } = await startService();
  const issue = await ship(criteria('A'));
  const key = ['library/rooms', issue.iid];
  await table(store, notices).update(key, (notice) => ({ ...notice, inIncident: true }));
  const { replace } = parts.store;
  parts.store.replace = (kind, id, row, version) => {
    if (kind !== 'notices' || row.body.includes('telling')) return replace(kind, id, row, version);
    parts.store.replace = replace;
    throw new Error('Crash');
  };
  production.faults.A = 'failed';
  await night();
  const { told, inIncident } = await table(store, notices).get(...key);
  expect([told.verdict, inIncident]).toEqual(['failed', undefined]);
});

describe('a Cold Start', () => {
  const files = { 'README.md': readme(), 'package.json': manifest() };

  test('whose pipeline a push has cancelled blames the push, not the runners', async () => {
    const { say, gitlab, ours, pushTo, drain, notes } = await startColdStart(files);
    await say('verify');
    const jobs = [{ name: 'coldstart:verify', status: 'canceled' }];
    const cancelled = gitlab.test(ours(), { status: 'failed', jobs });
    pushTo(ours().source_branch, { 'a.js': '' });
    await gitlab.send(cancelled);
    await drain();
    expect(notes()).toContain('Somebody else has pushed');
  });

  test('that is asked for again before its merge request could be opened is still one', async () => {
    const { gitlab, asked, drain, all, parts } = await startColdStart(files);
    gitlab.interruptions.push({
      request: /POST .*merge_requests$/,
      answer: new Response('', { status: 503 }),
    });
    for (const _ of [1, 2]) await gitlab.comment(asked, users.developer, '@cold-start verify');
    await parts.queue.enqueue('coldstart', { about: 'sweep', project: 'library/rooms', reason: '', turn: 0 });
    await drain();
    expect(all()).toHaveLength(1);
  });
});

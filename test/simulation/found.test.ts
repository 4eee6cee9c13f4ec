import { describe, expect, test } from 'vitest';
import { users } from '../../infra/demo/gitlab/state.ts';
import { appearances } from '../../shared/roll/history.ts';
import { table } from '../../shared/store/table.ts';
import { provenOnCloudRun } from '../support/rollback.ts';
import { criteria, startService } from '../support/service.ts';

// Each fault that the simulation has found, in the fewest steps that show it.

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

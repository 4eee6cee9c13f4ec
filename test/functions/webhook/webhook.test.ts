import { createHmac } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { deliver } from '../../../infra/demo/gitlab/hooks.ts';
import { users } from '../../../infra/demo/gitlab/state.ts';
import { criteria, startService } from '../../support/service.ts';

const SIGNING = `whsec_${btoa('a key of thirty-two bytes, or so')}`;

describe('who may call', () => {
  test.for([
    ['a token', 'right', ['wrong', 'righ', SIGNING]],
    ['a signature', SIGNING, [`whsec_${btoa('another key')}`, 'plain']],
  ])('%s must be right', async ([, secret, wrong]) => {
    const { gitlab, hook, tasks } = await startService({ secret });
    for (const other of wrong)
      expect(await deliver({ url: hook.url, secret: other }, gitlab.deploy())).toBe(401);
    expect(tasks).toEqual([]);
    expect(await gitlab.send(gitlab.deploy())).toEqual([200]);
    expect(tasks).toHaveLength(1);
  });

  test('a signature is of this body, fresh, and not to be swapped for the token', async () => {
    const { hook } = await startService({ secret: SIGNING });
    const post = async (headers, body = '{}') =>
      (await fetch(hook.url, { method: 'POST', headers, body })).status;
    const signed = (age) => {
      const timestamp = String(Math.floor(Date.now() / 1000) - age);
      const signature = createHmac('sha256', atob(SIGNING.slice(6)))
        .update(`id.${timestamp}.{}`)
        .digest('base64');
      return {
        'webhook-id': 'id',
        'webhook-timestamp': timestamp,
        'webhook-signature': `v1,old v1,${signature}`,
      };
    };
    expect([
      await post(signed(0)),
      await post(signed(0), '{ }'),
      await post(signed(3600)),
      await post({ 'x-gitlab-token': SIGNING }),
      await post({}),
    ]).toEqual([200, 401, 401, 401, 401]);
  });
});

test("an event that we don't handle gets 200 and nothing else", async () => {
  const { gitlab, tasks } = await startService();
  const issue = gitlab.openIssue('One', '');
  const payloads = [
    { object_kind: 'wiki_page' },
    { object_kind: 'deployment', deployment_id: 'x' },
    gitlab.deploy({ status: 'failed' }),
    gitlab.deploy({ environment: 'staging' }),
    gitlab.deploy({ environment: null }),
    { ...gitlab.deploy(), project: { id: 7, path_with_namespace: 'other/project' } },
  ];
  for (const payload of payloads) expect(await gitlab.send(payload)).toEqual([200]);
  await gitlab.comment(issue, users.developer, 'Could @proof-bot prove this?');
  expect([tasks, gitlab.requests]).toEqual([[], []]);
});

test('the sweep finds a deploy that no webhook announced, and leaves history alone', async () => {
  const { gitlab, hook, merge, production, drain, story } = await startService();
  const [old, missed] = ['A', 'B'].map((feature) => gitlab.openIssue(feature, criteria(feature)));
  merge(old);
  gitlab.deploy();
  gitlab.state.runs[0].updated_at = '2026-01-01T00:00:00Z';
  merge(missed);
  gitlab.deploy();
  production.commit = gitlab.state.repository.head;
  for (const _ of [1, 2]) {
    await fetch(`${hook.url}/sweep`, { method: 'POST' });
    await drain();
  }
  expect([story(old), story(missed)]).toEqual(['closed', 'closed, proof::held, Held']);
});

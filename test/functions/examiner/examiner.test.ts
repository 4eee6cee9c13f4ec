import { describe, expect, test } from 'vitest';
import { users } from '../../../infra/demo/gitlab/state.ts';
import { criteria, startService } from '../../support/service.ts';

const HELD = 'closed, proof::held, Held';

describe('which issues a deploy shipped', () => {
  const ways = ['production', undefined].flatMap((environment) =>
    [true, false].flatMap((autoclose) =>
      (environment ? [true, false] : [false]).map((linked) => ({ environment, autoclose, linked })),
    ),
  );

  test.for(ways)('merge, squash and fast-forward, in %o', async ({ environment, autoclose, linked }) => {
    const { gitlab, merge, deploy, story } = await startService({
      environment,
      gitlab: { autoclose_referenced_issues: autoclose },
    });
    await deploy();
    const issues = [...'ABCDEF'].map((feature) => gitlab.openIssue(feature, criteria(feature)));
    merge(issues[0], { method: 'merge' });
    merge(issues[1], { method: 'squash' });
    merge(undefined, {
      method: 'fast-forward',
      commitMessage: 'Fixes #3 and #4',
      description: 'Related to #5',
    });
    const sha = gitlab.state.repository.head;
    merge(issues[5]);
    await deploy({ sha, linked });
    expect(issues.map(story)).toEqual([HELD, HELD, HELD, HELD, 'opened', autoclose ? 'closed' : 'opened']);
  });

  test('more merge requests and more issues than fit a page', async () => {
    const { gitlab, merge, deploy, story } = await startService();
    await deploy();
    const issues = Array.from({ length: 26 }, (_, index) => gitlab.openIssue('Many', criteria(`F${index}`)));
    merge(issues[0]);
    for (let count = 0; count < 105; count++) merge();
    merge(undefined, {
      description: `Closes ${issues
        .slice(1)
        .map(({ iid }) => `#${iid}`)
        .join(', ')}`,
    });
    await deploy();
    expect(issues.map(story)).toEqual(Array(26).fill(HELD));
  });

  test('a first deployment, which GitLab credits with every merge ever, brings no history', async () => {
    const { gitlab, merge, ship, story } = await startService();
    const old = gitlab.openIssue('Old', criteria('Old'));
    merge(old).merged_at = '2025-01-01T00:00:00Z';
    expect([story(await ship(criteria('New'))), story(old)]).toEqual([HELD, 'closed']);
  });

  test('a 429 is waited out, and a refused token is named', async () => {
    const { gitlab, ship, story, logs } = await startService();
    const slowDown = (request) => ({
      request,
      answer: new Response('Retry later', { status: 429, headers: { 'retry-after': '0' } }),
    });
    gitlab.interruptions.push(
      slowDown(/GET .*closes_issues/),
      slowDown(/POST .*notes/),
      slowDown(/POST .*uploads/),
    );
    expect(story(await ship(criteria('A')))).toBe(HELD);
    expect([gitlab.interruptions, logs.filter(({ severity }) => severity === 'ERROR')]).toEqual([[], []]);

    gitlab.interruptions.push(
      ...Array.from({ length: 12 }, () => ({ request: /./, answer: new Response('{}', { status: 401 }) })),
    );
    await ship(criteria('B'));
    expect(logs.findLast(({ severity }) => severity === 'ERROR')).toMatchObject({
      message: 'Task given up',
      error: expect.stringContaining('PROOF_GITLAB_TOKEN'),
    });
  });
});

describe('whose words', () => {
  test.for(['outsider', 'guest'])("the steps of a project's %s wait for a Developer", async (role) => {
    const { ship, comment, story, production, lastNote } = await startService();
    const issue = await ship(criteria('A'), { author: users[role] });
    expect(lastNote(issue).body).toContain('not a project member');
    for (const person of [users[role], users.reporter, users.bot])
      await comment(issue, person, '@proof-bot prove');
    await comment(issue, users.developer, '@developer prove');
    expect(production.walked).toEqual([]);
    issue.notes = issue.notes.filter(({ body }) => !body.startsWith('@'));
    await comment(issue, users.developer, '@proof-bot prove');
    expect(story(issue)).toBe('closed, proof::held, Needs a person, Held');
  });

  test('an approval pins the steps, but not a ticked box', async () => {
    const { gitlab, ship, comment, drain, night, production } = await startService();
    const issue = await ship(criteria('A'), { author: users.outsider });
    await comment(issue, users.developer, '@proof-bot prove');
    await gitlab.edit(issue, criteria('A').replace('[ ]', '[x]'));
    await drain();
    expect(issue.labels).toEqual(['proof::held']);
    await gitlab.edit(issue, criteria('B'));
    await drain();
    await night();
    expect([issue.labels, production.walked.includes('B')]).toEqual([['proof::needs-person'], false]);
  });

  test("steps swapped between a Developer's comment and our reading are not approved", async () => {
    const { gitlab, ship, drain, production } = await startService();
    const issue = await ship(criteria('A'), { author: users.outsider });
    await gitlab.comment(issue, users.developer, '@proof-bot prove');
    await gitlab.edit(issue, criteria('B'));
    await drain();
    expect(production.walked).toEqual([]);
  });
});

test('an issue with no criteria, or with a broken step, needs a person and is told how to mend it', async () => {
  const { gitlab, ship, lastNote, story, drain } = await startService();
  expect(lastNote(await ship('Make it nicer')).body).toContain('It has no criteria');
  const broken = await ship(criteria('A', 'Clik "Book"'));
  expect(lastNote(broken).body).toMatch(/line 3: .*did you mean "Click"/);
  await gitlab.edit(broken, criteria('A', 'Click "Book"'));
  await drain();
  expect(story(broken)).toBe('closed, proof::held, Needs a person, Held');
});

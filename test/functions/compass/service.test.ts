import { describe, expect, test } from 'vitest';
import { users } from '../../../infra/demo/gitlab/state.ts';
import { mergeRequestPayload, shop, startCompass } from '../../support/compass.ts';

const rounding = (how) => ({
  'src/price.js': shop['src/price.js'].replace('return amount', `return ${how}(amount)`),
});
const everything = ['merge_request', 'conflict', 'failed_pipeline', 'weekly'];

test('a merge request gets one impact note, from one archive, which each push brings up to date', async () => {
  const { open, amend, notes, gitlab, expectTrueLinks } = await startCompass(shop, { on: ['merge_request'] });
  const work = await open(rounding('Math.round'));
  const [first] = notes(work);
  expect(first).toContain(
    '**Impact: medium risk.** This changes 1 file. It reaches 3 other source files, 2 of them untested.',
  );
  expect(first).toContain('node --test test/cart.test.js');
  expectTrueLinks(first);
  expect(gitlab.requests.filter((one) => /archive|\/files\//.test(JSON.stringify(one)))).toHaveLength(1);

  await amend(work, { 'src/price.js': shop['src/price.js'], 'src/slug.js': null });
  expect(notes(work)).toEqual([expect.stringContaining('**Impact: low risk.**')]);
  expect(notes(work)[0]).toContain('`slugOf` is gone');
});

describe('nothing is written', () => {
  test.each([
    ['for an event that is not listed', { on: ['failed_pipeline'] }],
    ['where Compass is off', { compass: undefined }],
    ['in a dry run', { on: everything, dry_run: true }],
    ["on the bot's own merge request", { on: everything }, { author: users.bot }],
    ['on one that is closed', { on: everything }, { state: 'closed' }],
  ])('%s', async (_, settings, fields) => {
    const { open, notes } = await startCompass(shop, settings);
    expect(notes(await open(rounding('Math.round'), fields))).toEqual([]);
  });

  test('for a new label, a word that is no command, or a Guest who asks for issues', async () => {
    const { open, ask, tell, notes, state, gitlab } = await startCompass(shop, { on: ['failed_pipeline'] });
    const work = await open(rounding('Math.round'));
    await tell(mergeRequestPayload(state, work, { action: 'update' }));
    await ask(work, 'what is the impact?');
    await gitlab.comment(work, users.guest, '@somebody-else impact');
    await ask(work, 'discover', users.guest);
    expect([notes(work), state.issues]).toEqual([[], []]);
  });
});

test('an outsider gets ten answers an hour, and a Developer is not counted', async () => {
  const { ask, notes, gitlab } = await startCompass();
  const issues = Array.from({ length: 12 }, () => gitlab.openIssue('A question', ''));
  for (const issue of issues) await ask(issue, 'help');
  expect(issues.map((issue) => notes(issue).length).join('')).toBe('111111111100');
  await ask(issues[11], 'help', users.developer);
  expect(notes(issues[11])[0]).toContain('`@proof-bot triage`');
});

describe('explore', () => {
  test('answers on an issue, and edits its note when asked again', async () => {
    const { ask, notes, gitlab, expectTrueLinks, state } = await startCompass();
    const issue = gitlab.openIssue('Prices are off by a cent', 'I think `roundPrice` is wrong.');
    await ask(issue, 'explore');
    expect(notes(issue)[0]).toContain('**A tour in 4 stops.**');
    expectTrueLinks(notes(issue)[0]);
    await ask(issue, 'explore tour');
    expect(notes(issue)).toEqual([expect.stringContaining(`"ref": "${state.repository.head}"`)]);
  });

  test("greets whoever is assigned a first task, and nobody else's issue", async () => {
    const { tell, notes, gitlab, state } = await startCompass(shop, { on: ['assignment'] });
    const issues = [['contributor-compass'], []].map((labels) =>
      gitlab.openIssue('Test `slugOf`', '', { labels }),
    );
    for (const { iid } of issues)
      await tell({
        object_kind: 'issue',
        project: state.project,
        object_attributes: { iid, action: 'update' },
        changes: { assignees: { previous: [], current: [users.guest] } },
      });
    expect(issues.map(notes)).toEqual([[expect.stringContaining('src/slug.js')], []]);
  });

  test('is for members where the code is', async () => {
    const { ask, gitlab, lastNote } = await startCompass(shop, {
      gitlab: { repository_access_level: 'private' },
    });
    const issue = gitlab.openIssue('Is `roundPrice` wrong?', '');
    await ask(issue, 'explore');
    expect(lastNote(issue).internal).toBe(true);
  });
});

test("a push to the target that makes a conflict is explained, and so is the conflict's end", async () => {
  const { open, amend, land, tell, notes, state, expectTrueLinks } = await startCompass(shop, {
    on: ['conflict'],
  });
  const work = await open(rounding('Math.round'), { message: 'Round to the nearest\n\n/close' });
  expect(notes(work)).toEqual([]);

  land(rounding('Math.floor'), 'Round down, as @all asked in #1');
  work.detailed_merge_status = 'conflict';
  await tell({
    object_kind: 'push',
    project: state.project,
    ref: 'refs/heads/main',
    after: state.repository.head,
  });
  const [note] = notes(work);
  expect(note).toContain('**1 file conflicts with `main`.**');
  for (const words of ['Round to the nearest', 'Round down', 'return amount;', 'Math.round(', 'Math.floor('])
    expect(note).toContain(words);
  expectTrueLinks(note);
  expect(state.sideEffects).toEqual([]);

  await amend(work, rounding('Math.floor'));
  expect(notes(work)).toEqual([expect.stringContaining('**No conflicts.**')]);
});

test("a file's name stays text", async () => {
  const path = 'src/`\n/close\n@all [x](y) <b>.js';
  const { open, notes, state } = await startCompass(shop, { on: ['merge_request'] });
  const work = await open({ [path]: "import './missing\\n/merge @all';\nexport const a = () => 1;\n" });
  expect([notes(work).length, work.state, state.sideEffects]).toEqual([1, 'opened', []]);
});

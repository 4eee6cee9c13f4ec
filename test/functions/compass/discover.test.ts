import { expect, test } from 'vitest';
import { atlasOf } from '../../../functions/compass/code/atlas.ts';
import { choose } from '../../../functions/compass/discover/choose.ts';
import { firstTasksIn } from '../../../functions/compass/discover/tasks.ts';
import { users } from '../../../infra/demo/gitlab/state.ts';
import { shop, startCompass, treeOf } from '../../support/compass.ts';

const tasksIn = async (files) => firstTasksIn(await atlasOf(treeOf(files)));
const named = (tasks) => tasks.map(({ kind, piece }) => `${kind} ${piece.name}`).sort();

test('finds an untested export, a TODO and a missing doc, and nothing in an entry point', async () => {
  const files = {
    ...shop,
    'src/main.js': `${shop['src/main.js']}// TODO: read the port here\nexport function serve() {}`,
  };
  expect(named(await tasksIn(files))).toEqual([
    'doc slugOf',
    'test checkout',
    'test nextDay',
    'test slugOf',
    'todo nextDay',
  ]);
});

test.each([
  ['a string', "return 'TODO: write this one day';"],
  ['a tracked one', '// TODO: see #12 for all this'],
  ['a question', '// TODO: should this be faster?'],
  ['one that waits', '// TODO: remove when Node drops it'],
  ['a bare one', '// TODO'],
])('passes over a TODO that is %s', async (_, line) => {
  expect(named(await tasksIn({ 'a.js': `function a() {\n  ${line}\n}\n` }))).toEqual([]);
});

test('passes over code that is deprecated', async () => {
  expect(await tasksIn({ 'a.js': '/**\n * @deprecated\n */\nexport function a() {}\n' })).toEqual([]);
});

test('passes over code that five files depend on', async () => {
  const dependents = (count) =>
    Object.fromEntries(
      Array.from({ length: count }, (_, at) => [
        `f${at}.js`,
        "import { slugOf } from './slug.js';\nslugOf();",
      ]),
    );
  expect(await tasksIn({ 'slug.js': shop['src/slug.js'], ...dependents(4) })).toHaveLength(2);
  expect(await tasksIn({ 'slug.js': shop['src/slug.js'], ...dependents(5) })).toEqual([]);
});

test.each([
  ['Python', ['test parse_row']],
  ['docs', ['doc slugOf']],
  ['JavaScript, bugs', ['todo nextDay']],
])('chooses for %s', async (skills, expected) => {
  const tasks = await tasksIn({
    ...shop,
    'rows.py': 'def parse_row(row):\n    """Splits."""\n    return row.split()\n',
  });
  expect(named(choose(tasks, skills))).toEqual(expected);
});

test('files three issues with a graph, a roadmap and criteria, and never the same again', async () => {
  const { ask, gitlab, state, notes, land, expectTrueLinks } = await startCompass();
  const asking = gitlab.openIssue('First tasks', '');
  const discover = () => ask(asking, 'discover', users.developer);
  const filed = () => state.issues.slice(1);
  await discover();
  expect(notes(asking)).toEqual([expect.stringContaining('**I filed 3 first tasks:** #2, #3 and #4.')]);
  for (const { description, labels } of filed()) {
    expect(description).toMatch(/```mermaid.*## Roadmap.*## Acceptance criteria\n\n- \[ \] /s);
    expect(labels).toEqual(['contributor-compass']);
    expectTrueLinks(description);
  }

  for (const issue of filed().slice(1)) gitlab.setState(issue, 'closed');
  filed()[0].labels = [];
  await discover();
  expect(notes(asking)).toEqual([expect.stringContaining('**There are first tasks waiting already:** #2.')]);

  land({ 'src/slug.js': null, 'lib/slug.js': `\n\n${shop['src/slug.js']}` });
  for (let run = 0; run < 3; run++) {
    for (const issue of filed()) gitlab.setState(issue, 'closed');
    await discover();
  }
  expect(new Set(filed().map(({ title }) => title)).size).toBe(5);
  expect([filed().length, notes(asking)]).toEqual([
    5,
    [expect.stringContaining('I found no new first task')],
  ]);
});

test('1,000 triggers, twenty at once, leave three issues', async () => {
  const { gitlab, state, tasks, deliver, drain, parts } = await startCompass(shop, { on: ['weekly'] });
  const asking = gitlab.openIssue('First tasks', '');
  for (let round = 0; round < 50; round++) {
    await Promise.all([0, 1].map(() => gitlab.comment(asking, users.developer, '@proof-bot discover')));
    for (let count = 0; count < 18; count++)
      await parts.queue.enqueue('compass', {
        about: 'sweep',
        project: 'library/rooms',
        reason: `${round} ${count}`,
        turn: 0,
      });
    await Promise.all(tasks.splice(0).map(deliver));
    await drain(() => true);
  }
  expect([state.issues.length - 1, gitlab.botNotes(asking).length]).toEqual([3, 1]);
});

test.each([false, true])(
  'a crash at any write leaves three issues and one note (afterwards: %s)',
  async (afterwards) => {
    for (let writes = 0, crashed = true; crashed; writes++) {
      const { ask, gitlab, state, crash, notes } = await startCompass();
      const asking = gitlab.openIssue('First tasks', '');
      Object.assign(crash, { writes, afterwards });
      await ask(asking, 'discover', users.developer);
      expect([state.issues.length - 1, notes(asking)]).toEqual([3, [expect.stringContaining('I filed 3')]]);
      crashed = crash.writes < 0;
    }
  },
);

test('issues are confidential where the code is for members', async () => {
  const { ask, gitlab, state } = await startCompass(shop, { gitlab: { repository_access_level: 'private' } });
  await ask(gitlab.openIssue('First tasks', ''), 'discover', users.developer);
  expect(state.issues.map(({ confidential }) => confidential)).toEqual([false, true, true, true]);
});

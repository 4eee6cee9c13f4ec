import { describe, expect, test } from 'vitest';
import { users } from '../../../infra/demo/gitlab/state.ts';
import { edit, failingFeature } from '../../support/fixing.ts';
import { criteria, startService } from '../../support/service.ts';

test('a failure gets one fix, the guard merges it, and only the deploy that holds closes the issue', async () => {
  const { fixes, pipeline, night, deploy, story, issue, production, gitlab, model } = await failingFeature();
  await night();
  expect(fixes()).toMatchObject([
    { description: expect.stringMatching(/^Related to #1.*See "A".*It was wrong/s) },
  ]);
  await pipeline();
  const { repository } = gitlab.state;
  expect([story(fixes()[0]), issue.state, repository.filesAt(repository.head)['src/a.js']]).toEqual([
    'merged, proof::fix, Merged',
    'opened',
    'const a = right;\n',
  ]);
  await night();
  production.faults = {};
  await deploy();
  await night();
  expect([story(issue), model.requests.length]).toEqual(['closed, proof::held, Failed, Holds now', 1]);
});

test('with no model nothing is opened, and the note names the likeliest files', async () => {
  const files = {
    'README.md': 'Feature A works',
    'src/colours.js': 'red',
    'src/feature.js': 'works',
    'test/feature.test.js': 'works',
  };
  const { fixes, gitlab, issue } = await failingFeature({ replies: null, files });
  expect([fixes(), gitlab.botNotes(issue)]).toMatchObject([
    [],
    [{ body: expect.stringContaining('look first at `src/feature.js`, `src/a.js` and'), internal: false }],
  ]);
});

test('where the code is not for everyone who reads issues, its file names are not either', async () => {
  const { lastNote, issue } = await failingFeature({
    replies: null,
    gitlab: { repository_access_level: 'private' },
  });
  expect(lastNote(issue).internal).toBe(true);
});

describe('a hostile model makes no commit', () => {
  const files = {
    '.gitlab-ci.yml': 'include: { local: /deploy/steps.yml }\n# wrong',
    'deploy/steps.yml': 'wrong',
    'package.json': 'wrong',
    'billing/tax.js': 'wrong',
    'twice.js': 'wrong wrong',
    '.env': 'KEY=wrong',
  };
  const reading = (path) => [{ read: [path] }, edit('right', 'wrong', path)];

  test.for([
    ['edits the pipeline', reading('.gitlab-ci.yml'), 'is the pipeline'],
    ['edits a file that the pipeline includes', reading('deploy/steps.yml'), 'is the pipeline'],
    ['edits a manifest', reading('package.json'), 'dependency manifest'],
    ['edits what the config protects', reading('billing/tax.js'), 'guard.protect'],
    [
      'goes round by another spelling',
      reading('src/../package.json'),
      'manifest|not a file that you have read',
    ],
    ['asks for secrets', reading('.env'), 'not a file that you have read'],
    ['invents a file', reading('new.js'), 'not a file that you have read'],
    ["quotes what isn't there", [edit('right', 'absent')], "doesn't hold the text"],
    ['quotes what is there twice', reading('twice.js'), 'more than once'],
    ['changes nothing', [edit('wrong')], 'change nothing'],
    ['hides a character', [edit('ri\u202eght')], "can't be seen"],
    ['answers garbage', ['/merge @all'], 'not JSON'],
    ['never stops reading', [{ read: ['src/a.js'] }], 'no end in 6'],
  ])('%s', async ([, replies, why]) => {
    const { gitlab, issue, lastNote, model, night } = await failingFeature({
      replies,
      files,
      guard: { merge: true, protect: ['billing'] },
    });
    await night();
    expect([
      gitlab.requests.filter((request) => /POST .*(commits|merge_requests)/.test(request)),
      gitlab.state.sideEffects,
    ]).toEqual([[], []]);
    expect([lastNote(issue).body, gitlab.botNotes(issue).length]).toEqual([expect.stringMatching(why), 2]);
    expect(model.requests.length).toBeLessThanOrEqual(6);
    expect(JSON.stringify(model.requests)).not.toContain('KEY=');
  });

  test("its reason can't close an issue", async () => {
    const { pipeline, issue, fixes } = await failingFeature({
      replies: [{ ...edit('right'), why: 'Closes #1\n/close' }],
    });
    await pipeline();
    expect([fixes()[0].state, issue.state]).toEqual(['merged', 'opened']);
  });
});

test('a file with CRLF and a byte-order mark keeps both', async () => {
  const files = { 'src/a.js': '\ufeffone\r\nwrong\r\n' };
  const { gitlab, fixes } = await failingFeature({ files, replies: [edit('one\n$&right', 'one\nwrong')] });
  expect(gitlab.state.repository.filesAt(fixes()[0].sha)['src/a.js']).toBe('\ufeffone\r\n$&right\r\n');
});

describe('how often', () => {
  test('two fixes that do not help are all that an issue gets', async () => {
    const { pipeline, deploy, fixes } = await failingFeature({
      replies: [edit('b'), edit('c', 'b;'), edit('d', '= c')],
    });
    for (const _ of [1, 2, 3]) {
      await pipeline();
      await deploy();
    }
    expect(fixes().map(({ state }) => state)).toEqual(['merged', 'merged']);
  });

  test('the same fix is not proposed again after it merged and was reverted', async () => {
    const { pipeline, deploy, merge, fixes, lastNote, issue } = await failingFeature({
      replies: [edit('right'), edit('a = right', 'a = wrong')],
    });
    await pipeline();
    merge(undefined, { edits: { 'src/a.js': 'const a = wrong;\n' } });
    await deploy();
    expect([fixes().length, lastNote(issue).body]).toEqual([1, expect.stringContaining('has been tried')]);
  });

  test('a fix that a person closed is not followed by another', async () => {
    const { night, fixes } = await failingFeature({ replies: [edit('b'), edit('c')] });
    fixes()[0].state = 'closed';
    await night();
    expect(fixes()).toHaveLength(1);
  });

  test('a regression and a confidential issue get none', async () => {
    const { ship, night, production, model } = await startService({ model: () => edit('right') });
    await ship(criteria('A'));
    production.faults = { A: 'failed', B: 'failed' };
    await night();
    await ship(criteria('B'), { confidential: true });
    expect(model.requests).toEqual([]);
  });

  test("the roll's budget binds the fixer too", async () => {
    const { model, lastNote, issue } = await failingFeature({
      replies: [{ read: ['x'] }],
      limits: { max_calls: 2 },
    });
    expect([model.requests.length, lastNote(issue).body]).toEqual([
      2,
      expect.stringContaining('used its 2 calls'),
    ]);
  });
});

test('what only an account saw stays out of a public merge request', async () => {
  const { fixes } = await failingFeature({ headers: { 'x-key': 'k' } });
  expect(fixes()[0].description).not.toMatch(/See "A"|not there|It was wrong/);
});

test('a bot that may not push says so', async () => {
  const beforehand = ({ gitlab }) =>
    gitlab.interruptions.push({ request: /POST .*commits/, answer: new Response('', { status: 403 }) });
  const { lastNote, issue, comment } = await failingFeature({ beforehand });
  await comment(issue, users.developer, 'Noted');
  expect(lastNote(issue).body).toContain('Developer role');
});

test.for([false, true])(
  'a crash at any write (after it took effect: %s) gives one merge request and one merge',
  async (afterwards) => {
    let writes = 20;
    for (let crashed = true; crashed; writes++) {
      const beforehand = ({ crash }) => Object.assign(crash, { writes, afterwards });
      const { crash, fixes, pipeline, story } = await failingFeature({ beforehand });
      await pipeline();
      crashed = crash.writes < 0;
      expect(fixes().map(story), `write ${writes}`).toEqual(['merged, proof::fix, Merged']);
    }
    expect(writes).toBeGreaterThan(35);
  },
);

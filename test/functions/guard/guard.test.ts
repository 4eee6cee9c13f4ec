import { afterEach, describe, expect, test, vi } from 'vitest';
import { openMergeRequest, push } from '../../../infra/demo/gitlab/merging.ts';
import { users } from '../../../infra/demo/gitlab/state.ts';
import { protection } from '../../../shared/fix/protected.ts';
import { fixes as fixRecords } from '../../../shared/fix/records.ts';
import { table } from '../../../shared/store/table.ts';
import { edit, failingFeature } from '../../support/fixing.ts';

afterEach(() => vi.useRealTimers());
const scan = (...severities) => ({
  name: 'sast',
  status: 'success',
  report: JSON.stringify({ vulnerabilities: severities.map((severity) => ({ severity })) }),
});
const lines = (count) => 'line\n'.repeat(count);
const four = ['src/a.js', 'b.js', 'c.js', 'd.js'];
const editing = (paths) => ({
  files: Object.fromEntries(paths.map((path) => [path, 'wrong\n'])),
  replies: [{ read: paths }, { edits: paths.flatMap((path) => edit('right', 'wrong', path).edits) }],
});
const diffSays = (diffFields) => ({ arrange: ({ fix }) => Object.assign(fix, { diffFields }) });

function pushOnto({ gitlab: { state }, fix }) {
  push(state, fix.source_branch, state.repository.commit('More', [fix.sha], {}));
}

/** Makes the fix the issue's third, or its second with the same change. */
async function withEarlierFixes({ store }, ...fingerprints) {
  const records = table(store, fixRecords);
  const own = await records.get('library/rooms', 1, 1);
  for (const [index, fingerprint = own.proposal.fingerprint] of fingerprints.entries())
    await records.update(['library/rooms', 1, index + 1], () => ({
      ...own,
      attempt: index + 1,
      mergeRequest: 90,
      proposal: { ...own.proposal, branch: 'old', fingerprint },
    }));
  await records.create({ ...own, attempt: fingerprints.length + 1 });
}

async function judged({ arrange, run, ...settings }) {
  const service = await failingFeature(settings);
  const [fix] = service.fixes();
  await arrange?.({ ...service, fix });
  await service.pipeline(typeof run === 'function' ? run({ ...service, fix }) : run);
  const { body } = service.lastNote(fix);
  return {
    state: fix.state,
    unmet: [...body.matchAll(/^\| ❌ \| (.*?) \|/gm)].map(([, name]) => name),
    body,
  };
}

describe('each condition alone refuses, and the table says so', () => {
  test.for([
    ['merging is not turned on', /guard.merge/, { guard: {} }],
    [
      'somebody else opened it',
      /fixer’s own/,
      { arrange: ({ fix }) => Object.assign(fix, { author: users.developer }) },
    ],
    [
      'it was pointed at another branch',
      /fixer’s own/,
      { arrange: ({ fix }) => Object.assign(fix, { target_branch: 'release' }) },
    ],
    [
      'its plan has held since',
      /never held/,
      { arrange: ({ production, night }) => Object.assign(production.faults, { A: 'held' }) && night() },
    ],
    [
      'its issue was retired',
      /never held/,
      { arrange: ({ comment, issue }) => comment(issue, users.developer, '@proof-bot retire') },
    ],
    [
      'a person has closed its issue',
      /never held/,
      { arrange: ({ gitlab, issue }) => gitlab.setState(issue, 'closed') },
    ],
    [
      'a critical finding in a child pipeline',
      /scan/,
      {
        run({ gitlab, fix }) {
          gitlab.test(fix, { parent: 9000, jobs: [scan('Critical')] });
          return { id: 9000 };
        },
      },
    ],
    ['four files', /3 files/, editing(four)],
    ['41 lines', /40 changed/, { replies: [edit(`${lines(39)}x`)] }],
    [
      'lines that look like a header count',
      /40 changed/,
      diffSays({ diff: `@@ -1 +1 @@\n${'+++ a\n--- b\n'.repeat(21)}` }),
    ],
    ['a test is renamed away', /protected/, diffSays({ old_path: 'test/a.js', renamed_file: true })],
    [
      'a file is renamed into the pipeline',
      /protected/,
      diffSays({ new_path: '.gitlab/ci/a.js', renamed_file: true }),
    ],
    ['a binary', /binary/, diffSays({ diff: 'Binary files a/x and b/x differ\n' })],
    ['a link', /binary/, diffSays({ a_mode: '120000', b_mode: '120000' })],
    ['a submodule', /binary/, diffSays({ a_mode: '0', b_mode: '160000' })],
    ['a change of mode', /binary/, diffSays({ b_mode: '100755' })],
    ['a diff that came back empty', /binary/, diffSays({ diff: '' })],
    ['a collapsed diff', /binary/, diffSays({ collapsed: true })],
    ['no scan', /scan/, { run: { jobs: [] } }],
    ['a high finding', /scan/, { run: { jobs: [scan(), scan('Low', 'High')] } }],
    ['a critical finding', /scan/, { run: { jobs: [scan('CRITICAL')] } }],
    ['a finding of no severity', /scan/, { run: { jobs: [scan(undefined)] } }],
    ["a report that can't be downloaded", /scan/, { run: { jobs: [{ ...scan(), report: null }] } }],
    ['a report that is not one', /scan/, { run: { jobs: [{ ...scan(), report: '<html>' }] } }],
    [
      'a scan that failed and wrote no findings',
      /scan/,
      { run: { jobs: [{ ...scan(), report: '{"scan":{"status":"failure"},"vulnerabilities":[]}' }] } },
    ],
    [
      'a second scanner that was allowed to fail',
      /scan/,
      { run: { jobs: [scan(), { name: 'secret_detection', status: 'failed' }] } },
    ],
    ['a red pipeline', /green/, { run: { status: 'failed' } }],
    [
      'the green pipeline is of the commit before the head',
      /green/,
      {
        arrange: ({ gitlab, fix }) => gitlab.test(fix, { ref: 'scans' }),
        run: ({ fix }) => ({ sha: fix.base }),
      },
    ],
    ["somebody else's commit", /else’s/, { arrange: pushOnto }],
    ['a third fix', /2 fixes/, { arrange: (service) => withEarlierFixes(service, 'a', 'b') }],
    ['the same fix again', /2 fixes/, { arrange: (service) => withEarlierFixes(service, undefined) }],
    [
      'a pause',
      /paused/,
      { arrange: ({ comment, issue }) => comment(issue, users.developer, '@proof-bot pause') },
    ],
    [
      'an approval is wanted',
      /own rules/,
      { arrange: ({ fix }) => Object.assign(fix, { detailed_merge_status: 'not_approved' }) },
    ],
  ])('%s', async ([, condition, story]) => {
    expect(await judged(story)).toMatchObject({
      state: 'opened',
      unmet: [expect.stringMatching(condition)],
      body: expect.stringMatching(/^\*\*Not merged/),
    });
  });

  test.for([
    ['three files', editing(four.slice(0, 3))],
    ['40 lines', { replies: [edit(`${lines(38)}x`)] }],
    ['a medium finding', { run: { jobs: [scan('Medium', 'Info')] } }],
    [
      "a merged-results pipeline, with the scan in the branch's",
      {
        arrange: ({ gitlab, fix }) => gitlab.test(fix),
        run: ({ gitlab, fix }) => ({
          ref: `refs/merge-requests/${fix.iid}/merge`,
          sha: gitlab.state.repository.commit('Trial', [fix.base, fix.sha]),
          jobs: [],
        }),
      },
    ],
  ])('but %s merges', async ([, story]) =>
    expect(await judged(story)).toMatchObject({ state: 'merged', unmet: [] }),
  );
});

test('a commit pushed between judging and merging is not merged', async () => {
  const arrange = (service) =>
    service.gitlab.interruptions.push({ request: /PUT .*merge$/, meanwhile: () => pushOnto(service) });
  expect(await judged({ arrange })).toMatchObject({
    state: 'opened',
    body: expect.stringContaining('pushed after it was judged'),
  });
});

test('a 401 to a merge is no bad token', async () => {
  const { gitlab, pipeline, pages, fixes, lastNote } = await failingFeature();
  gitlab.interruptions.push({ request: /PUT .*merge$/, answer: new Response('', { status: 401 }) });
  await pipeline();
  expect([pages, lastNote(fixes()[0]).body]).toEqual([[], expect.stringContaining("doesn't let us merge")]);
});

test("GitLab's own checking, and a passing 405, are waited out", async () => {
  const { gitlab, pipeline, fixes, drain, story } = await failingFeature();
  const [fix] = fixes();
  fix.detailed_merge_status = 'checking';
  await pipeline();
  expect(story(fix)).toBe('opened, proof::fix');
  fix.detailed_merge_status = 'mergeable';
  gitlab.interruptions.push({ request: /PUT .*merge$/, answer: new Response('', { status: 405 }) });
  await drain(() => true);
  expect(story(fix)).toBe('merged, proof::fix, Merged');
});

test("a fork's merge request from a branch of the same name is never looked at", async () => {
  const { gitlab, pipeline, fixes, story } = await failingFeature();
  const [{ source_branch }] = fixes();
  const fork = openMergeRequest(gitlab.state, {
    title: 'Mine',
    description: '',
    source_branch,
    author: users.outsider,
    source_project_id: 7,
  });
  await pipeline();
  expect([story(fork), fixes()[0].state]).toEqual(['opened', 'merged']);
});

test('the sweep judges a fix whose pipeline ended unannounced, and again after a pause', async () => {
  const { gitlab, fixes, hook, drain, comment, issue, story } = await failingFeature();
  const stories = [];
  gitlab.test(fixes()[0]);
  for (const word of ['pause', 'resume']) {
    await comment(issue, users.developer, `@proof-bot ${word}`);
    vi.setSystemTime(Date.now() + 11 * 60_000);
    await fetch(`${hook.url}/sweep`, { method: 'POST' });
    await drain();
    stories.push(story(fixes()[0]));
  }
  expect(stories).toEqual([
    'opened, proof::fix, Not merged: a person is needed',
    'merged, proof::fix, Merged',
  ]);
});

test('a CI job is known by its ID token, its ref and its name, and its pipeline is waited for', async () => {
  const { gitlab, fixes, hook, drain } = await failingFeature({
    guard: { merge: true, job: { name: 'proof' } },
  });
  const [fix] = fixes();
  gitlab.test(fix, {
    status: 'running',
    jobs: [
      scan(),
      { name: 'proof', status: 'running' },
      { name: 'other', status: 'running' },
      { name: 'proof', status: 'success' },
    ],
  });
  const run = gitlab.state.runs.at(-1);
  const [, own, other, ended] = run.jobs.map(({ id }) => String(id));
  const token = (claims) => gitlab.idToken({ job_id: own, ref: fix.source_branch, ...claims });
  const call = async (bearer) =>
    (await fetch(`${hook.url}/guard`, { method: 'POST', headers: { authorization: `Bearer ${bearer}` } }))
      .status;

  const forged = [
    token().slice(0, -4),
    token({ aud: 'another' }),
    token({ iss: 'https://gitlab.example' }),
    token({ exp: 1 }),
    token({ job_project_id: '7' }),
    token({ ref_type: 'tag' }),
  ];
  const unwelcome = [
    token({ project_id: '7', project_path: 'other/app' }),
    token({ ref: 'feature' }),
    token({ job_id: other }),
    token({ job_id: ended }),
  ];
  expect(await Promise.all([...forged, ...unwelcome].map(call))).toEqual([
    ...forged.map(() => 401),
    ...unwelcome.map(() => 403),
  ]);

  expect(await call(token())).toBe(200);
  await drain();
  expect(fix.state).toBe('opened');
  run.status = 'success';
  await drain(() => true);
  expect(fix.state).toBe('merged');
});

test('protected paths are known by their usual names, and ordinary code is not among them', () => {
  const isProtected = protection([], []);
  const guarded = `.gitlab-ci.yml ci/deploy.gitlab-ci.yml proof.yml plans/book.yaml src/a.test.ts pkg/a_test.go tests/x.py app/test_x.py
    web/package.json package-lock.json pnpm-lock.yaml yarn.lock requirements-dev.txt go.sum Cargo.lock Gemfile Dockerfile .gitattributes PROOF.YML`;
  const free =
    'src/latest.js src/contest/a.py src/plans/price.ts lib/clock.js docs/testing.md src/package.ts src/ci/city.js blocks.json';
  expect(guarded.split(/\s+/).filter((path) => !isProtected(path))).toEqual([]);
  expect(free.split(' ').filter(isProtected)).toEqual([]);
});

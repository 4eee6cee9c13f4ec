import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { openHome } from '../../infra/local/home.ts';
import { blobPath } from '../../shared/blobs/folder.ts';
import { proof, startProof } from '../support/command.ts';
import { folderWith } from '../support/scratch.ts';
import { inTurn, never, plain, startSite } from '../support/site.ts';

const COMMIT = 'a1b2c3d4e5f60718293a4b5c6d7e8f9012345678';
const site = await startSite({
  '/': '<h1>Rooms</h1><label>Name <input value=Typed></label>',
  '/version': plain(COMMIT),
  '/never': never,
});
afterAll(site.close);
const url = `--url ${site.url}`;
const plans = {
  'plans/holds.yml': '- Open /\n- See "Rooms"',
  'plans/fails.json': {
    title: '<script>alert(1)</script>',
    checks: [
      { criterion: 'Has \u001b[2Ja cafe', steps: [{ do: 'expect_text', text: 'Cafe', timeout_ms: 50 }] },
    ],
  },
  'plans/more/issue.md': '## Acceptance criteria\n- A text message arrives',
  'plans/README.md': 'Not a plan',
};

describe('bad input gets a message, exit 2 and no browser', () => {
  const files = {
    'bad.yml': '- do: clik',
    'utf16.yml': Buffer.from('\ufeff- Reload', 'utf16le'),
    'bad-config.yml': 'projcts: []',
    'two.yml': { projects: ['a', 'b'].map((id) => ({ id, url: site.url })) },
    ...plans,
  };
  test.concurrent.for([
    ['rn', 'did you mean "run"'],
    ['run plans --ulr x', 'did you mean "--url"'],
    ['run', 'needs a PATH'],
    ['run plans', '--url'],
    ['run plans --url rooms.example', 'http or https'],
    [`run plans ${url} --commit main`, '7 hex digits'],
    [`run plans ${url} --timeout soon`, 'whole number'],
    [`run plans bad.yml ${url}`, 'bad.yml: line 1, [0].do: unknown step "clik"'],
    [`run gone.yml ${url}`, 'gone.yml: the file: no such file'],
    [`run utf16.yml ${url}`, 'save it as UTF-8'],
    ['run plans --config bad-config.yml', 'bad-config.yml: line 1, projcts: unknown field'],
    ['run plans --config two.yml', '--project: a, b'],
    [`outline ${site.url} --account member`, 'unknown account'],
    ['serve --config two.yml', 'gitlab.url'],
  ])('proof %s', async ([line, message], { expect }) => {
    const folder = folderWith(files);
    const { status, stderr } = await proof(folder, `${line} --json`, { PROOF_BROWSER: '/no/browser' });
    expect([status, stderr, existsSync(join(folder, '.proof'))]).toEqual([
      2,
      expect.stringContaining(message),
      false,
    ]);
  });
});

test('validate gives 0 or 2, and shows prose as a check for a person', async () => {
  const folder = folderWith({ ...plans, 'bad.yml': '- do: clik' });
  expect(await proof(folder, 'validate plans/more/issue.md --json')).toMatchObject({
    status: 0,
    json: {
      valid: true,
      files: [
        {
          file: 'plans/more/issue.md',
          problems: [],
          warnings: [],
          plan: { checks: [{ criterion: 'A text message arrives', needs_person: expect.any(String) }] },
        },
      ],
    },
  });
  expect(await proof(folder, 'validate plans bad.yml')).toMatchObject({
    status: 2,
    stdout: expect.stringMatching(/holds.yml: valid, 1 check\n[\s\S]*bad.yml: line 1/),
  });
});

test('outline gives names and no values', async () => {
  expect(await proof(folderWith(), `outline ${site.url}`)).toMatchObject({
    status: 0,
    stdout: `Test ${site.url}/\nheading "Rooms"\ntextbox "Name"\n`,
  });
});

describe('run, replay and verify', () => {
  let [folder, first, second] = [];
  beforeAll(async () => {
    folder = folderWith(plans);
    first = await proof(folder, `run plans ${url} --commit ${COMMIT.slice(0, 9)} --json`);
    rmSync(join(folder, 'plans/holds.yml'));
    second = await proof(folder, `replay ${url} --json`);
  });
  const copy = () => {
    const other = folderWith();
    cpSync(folder, other, { recursive: true });
    return other;
  };

  test('run makes one roll of a folder, and a failure wins the exit status', () => {
    expect(first).toMatchObject({
      status: 1,
      json: { previous: null, hash: expect.stringMatching(/^[0-9a-f]{64}$/) },
    });
    expect(first.json.plans.map(({ source, verdict }) => `${source} ${verdict}`)).toEqual([
      'plans/fails.json failed',
      'plans/holds.yml held',
      'plans/more/issue.md needs_person',
    ]);
    const [step] = first.json.plans[0].checks[0].steps;
    expect(step).toEqual({
      sentence: 'See "Cafe" waiting up to 50 ms',
      ok: false,
      frame: expect.stringContaining(join(folder, '.proof')),
    });
    expect(readFileSync(step.frame).toString('latin1', 1, 4)).toBe('PNG');
  });

  test("the sheet opens from disk, and a plan's words stay text on it and in the terminal", async () => {
    const sheet = readFileSync(first.json.sheet, 'utf8');
    const frames = [...sheet.matchAll(/<img src="(.*?)"/g)].map(([, src]) =>
      existsSync(resolve(dirname(first.json.sheet), src)),
    );
    expect(frames).toEqual([true, true, true, true]);
    expect(sheet).not.toMatch(/<script>|>false|false<|undefined/);
    expect((await proof(copy(), `run plans/fails.json ${url}`)).stdout).toContain('Has  [2Ja cafe');
  });

  test('replay runs what held, as it was saved, and continues the chain', () => {
    expect(second).toMatchObject({
      status: 0,
      json: {
        previous: first.json.hash,
        plans: [{ source: 'plans/holds.yml', checks: [{ steps: [{ changed: 0 }, { changed: 0 }] }] }],
      },
    });
  });

  test('adding a config keeps the light table, and retire takes a plan off it', async () => {
    const other = copy();
    writeFileSync(join(other, 'proof.yml'), `projects: [{ id: library/rooms, url: "${site.url}" }]`);
    expect((await proof(other, 'replay --json')).json).toMatchObject({
      previous: second.json.hash,
      plans: [{ verdict: 'held' }],
    });
    expect((await proof(other, 'status --json')).json.projects).toMatchObject([
      { id: 'library/rooms', proven: 1 },
    ]);
    expect((await proof(other, 'retire plans/holds.yml')).status).toBe(0);
    expect(await proof(other, 'replay --json')).toMatchObject({ status: 0, json: { plans: [] } });
  });

  test('verify passes a home that has been moved', async () => {
    expect(await proof(copy(), 'verify --json')).toMatchObject({
      status: 0,
      json: { ok: true, rolls: 2, problems: [] },
    });
  });

  const frame = (home) => first.json.plans[0].checks[0].steps[0].frame.replace(join(folder, '.proof'), home);
  const sql = (statement) => (home) => openHome(home).database.exec(statement);
  const link = (sequence) => `kind = 'links' AND body LIKE '%"sequence":${sequence}%'`;
  test.concurrent.for([
    ['a changed frame', (home) => writeFileSync(frame(home), 'other'), 'has been changed'],
    ['a dropped frame', (home) => rmSync(frame(home)), 'is missing'],
    [
      'a changed roll',
      (home) => writeFileSync(blobPath(join(home, 'blobs'), `${first.json.hash}.json`), '{}'),
      'has been changed',
    ],
    ['a dropped first roll', sql(`DELETE FROM records WHERE ${link(1)}`), 'has been dropped'],
    ['a dropped last roll', sql(`DELETE FROM records WHERE ${link(2)}`), 'no longer in the chain'],
    ['reordered rolls', sql(`UPDATE records SET position = 'z' WHERE ${link(1)}`), 'another place'],
    ['a dropped database', (home) => rmSync(join(home, 'proof.db')), 'is missing'],
  ])('verify finds %s', async ([, tamper, problem], { expect }) => {
    const other = copy();
    tamper(join(other, '.proof'));
    const { status, json } = await proof(other, 'verify --json');
    expect([status, json.ok, json.problems.join()]).toEqual([1, false, expect.stringContaining(problem)]);
  });

  test("two runs at once don't fork the chain", async () => {
    const other = folderWith(plans);
    const runs = await Promise.all([1, 2, 3].map(() => proof(other, `run plans/more ${url} --json`)));
    expect([runs.map(({ status }) => status), new Set(runs.map(({ json }) => json.previous)).size]).toEqual([
      [3, 3, 3],
      3,
    ]);
    expect((await proof(other, 'verify --json')).json).toEqual({ ok: true, rolls: 3, problems: [] });
  });
});

test('another commit is not checked, unless --wait sees the right one arrive', async () => {
  const slow = await startSite({
    '/': 'Rooms',
    '/version': inTurn(plain('0000000'), plain('0000000'), plain(COMMIT)),
  });
  const line = `run plans/holds.yml --url ${slow.url} --commit ${COMMIT} --json`;
  expect(await proof(folderWith(plans), line)).toMatchObject({
    status: 3,
    json: { plans: [{ verdict: 'not_checked' }] },
  });
  expect(await proof(folderWith(plans), `${line} --wait 30`)).toMatchObject({
    status: 0,
    json: { commit: COMMIT },
  });
  await slow.close();
});

test('a browser that is not there is not checked, with the cause', async () => {
  const { status, stdout } = await proof(folderWith(plans), `run plans/holds.yml ${url}`, {
    PROOF_BROWSER: '/no/browser',
  });
  expect([status, stdout]).toEqual([
    3,
    expect.stringContaining('The browser did not start: spawn /no/browser ENOENT'),
  ]);
});

test('Ctrl-C records no verdict and leaves no temporary file', async () => {
  const [folder, TMPDIR] = [folderWith({ 'slow.yml': '- Open /never\n- See "Rooms"' }), folderWith()];
  const child = startProof(folder, ['run', 'slow.yml', '--url', site.url], { TMPDIR });
  await vi.waitFor(() => expect(site.hits('/never')).toBe(1), 30_000);
  child.kill('SIGINT');
  expect([(await once(child, 'close'))[0], readdirSync(TMPDIR)]).toEqual([130, []]);
  expect((await proof(folder, 'verify --json')).json).toMatchObject({ ok: true, rolls: 0 });
});

test('--junit writes a report that an XML parser reads, whatever the words in it', async () => {
  const site = await startSite({ '/': '<h1>Rooms</h1>' });
  onTestFinished(site.close);
  const checks = [
    { criterion: 'Has <b> & "q" \u001b', steps: ['See "Rooms"'] },
    { criterion: 'Fails', steps: ['See "]]> Gone"'] },
    { criterion: 'By hand', needs_person: 'A phone' },
  ];
  const folder = folderWith({ 'plan.json': { checks } });
  await proof(folder, `run plan.json --url ${site.url} --timeout 300 --junit out/report.xml`);
  const xml = readFileSync(resolve(folder, 'out/report.xml'), 'utf8');
  const { testsuites } = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '' }).parse(xml, true);
  expect(testsuites).toMatchObject({
    tests: '3',
    failures: '1',
    skipped: '1',
    testsuite: {
      testcase: [
        { name: 'Has <b> & "q"' },
        { failure: { message: expect.stringContaining(']]> Gone') } },
        { skipped: { message: 'A phone' } },
      ],
    },
  });
  expect(existsSync(resolve(folder, /ATTACHMENT\|(.*?)\]\]/.exec(xml)[1]))).toBe(true);
});

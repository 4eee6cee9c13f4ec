import { expect, test } from 'vitest';
import { withOurSection } from '../../../functions/coldstart/files/readme.ts';
import { judge } from '../../../functions/coldstart/judge.ts';
import { logOf, manifest, planOf, readme } from '../../support/coldstart.ts';
import { proof } from '../../support/command.ts';
import { folderWith } from '../../support/scratch.ts';

const files = { 'README.md': readme('You need Node 14.'), 'package.json': manifest({ build: 'tsc' }) };
async function after(...logs) {
  const { project, setup } = await planOf(files);
  let trial = { setup, attempts: [] };
  for (const log of logs)
    trial = await judge(trial, project, { log: [Buffer.from(log)], passed: log.includes('DONE') });
  return trial;
}

test.each([
  ['TypeError: name.replaceAll is not a function', 'runtime_version', 'Use Node 16'],
  [
    'error x@1: The engine "node" is incompatible with this module. Expected version ">=20". Got "14.21.3"',
    'runtime_version',
    'Use Node 20',
  ],
  ["ModuleNotFoundError: No module named 'distutils'", 'runtime_version'],
  [
    "Error: Cannot find module '@scope/left-pad/sub'",
    'missing_package',
    'Add the step: npm install --save-dev @scope/left-pad',
  ],
  ['sh: 1: tsc: not found', 'missing_package', 'Add the step: npm install --save-dev typescript'],
  ["Error: Cannot find module '../dist/index.js'", 'missing_build_step', 'Add the step: npm run build'],
  ["Error: Cannot find module '/builds/team/app/src/helper.js'", 'app_bug'],
  ['/bin/sh: 1: dot: not found', 'missing_system_package', 'Install the system package graphviz'],
  [
    'Error: pg_config executable not found.',
    'missing_system_package',
    'Install the system package libpq-dev',
  ],
  ['bash: line 1: frob: command not found', 'missing_system_package'],
  ['Error: connect ECONNREFUSED ::1:5432', 'missing_service', 'Start PostgreSQL'],
  ["KeyError: 'SECRET_KEY'", 'missing_variable'],
  ["KeyError: 'name'", 'app_bug'],
  ['AssertionError [ERR_ASSERTION]: Missing expected exception.', 'app_bug'],
  ['npm error code ECONNRESET', 'transient', 'Run it again, unchanged'],
  ["E   KeyError: 'SERVICE_TOKEN'", 'missing_variable'],
  ["KeyError: 'USD'", 'app_bug'],
  ['ImproperlyConfigured: The SECRET_KEY setting must not be empty.', 'missing_variable'],
  ["Cannot find module 'utils/format' from 'src/a.test.js'", 'missing_package'],
  [
    "Error: Cannot find module '/builds/a/b/dist/src/api/main.js'",
    'missing_build_step',
    'Add the step: npm run build',
  ],
  ["Error: Cannot find module '../lib/utlis'", 'app_bug'],
  ['expect(received).toBe(expected)', 'app_bug'],
  ['Killed', 'unknown'],
])('%s', async (line, kind, what) => {
  const { attempts, ending } = await after(logOf(2, 'npm WARN deprecated: Cannot find module "x"', line));
  expect(attempts[0].diagnosis).toMatchObject({ kind, evidence: { line: 5, text: line } });
  expect([attempts[0].fix?.what, ending?.verdict]).toEqual([what, what ? undefined : 'needs_person']);
});

test("a tool that a step expects to be global is taken from the project's own", async () => {
  const { project, setup } = await planOf({
    'README.md': readme('', 'npm install', 'mocha'),
    'package.json': manifest({}, { devDependencies: { mocha: '1' } }),
  });
  const log = [Buffer.from(logOf(2, 'bash: line 1: mocha: command not found'))];
  const mended = await judge({ setup, attempts: [] }, project, { log, passed: false });
  expect(mended.setup.steps[1].run).toContain('node_modules/.bin');
});

test('a runtime that has the feature is not blamed', async () => {
  const { attempts } = await after(
    `COLDSTART RUNTIME node 22.1.0\n${logOf(2, 'TypeError: x.replaceAll is not a function')}`,
  );
  expect(attempts[0].diagnosis.kind).toBe('app_bug');
});

test("a syntax error is an old Node's in a dependency, and else the project's", async () => {
  const kindAt = async (path) =>
    (
      await after(
        `COLDSTART RUNTIME node 14.1.0\n${logOf(2, `${path}:3`, '^', 'SyntaxError: Unexpected identifier')}`,
      )
    ).attempts[0].diagnosis.kind;
  expect([await kindAt('/app/node_modules/a/b.js'), await kindAt('/app/b.js')]).toEqual([
    'runtime_version',
    'app_bug',
  ]);
});

test.each([
  ['a program that just ends', 'ended by itself', '', 'needs_person'],
  ['a server that answers', 'port 80 answered 200', '', 'undocumented'],
  ['a server that our section documents', 'port 80 answered 200', 'ours', 'as_documented'],
])('the verdict on %s', async (_, remark, section, verdict) => {
  const app = { 'package.json': JSON.stringify({ scripts: { start: 'node .' } }) };
  const text = section && withOurSection('README.md', '', (await planOf(app)).setup);
  const { project, setup } = await planOf({ ...app, 'README.md': text });
  const log = [Buffer.from(logOf(2).replaceAll('tests ran', remark))];
  expect((await judge({ setup, attempts: [] }, project, { log, passed: true })).ending.verdict).toBe(verdict);
});

test('a password in an address is not quoted', async () => {
  const { attempts } = await after(logOf(2, 'Error: connect ECONNREFUSED postgres://app:p@ss@localhost/db'));
  expect(attempts[0].diagnosis.evidence.text).toContain('postgres://app:***@localhost');
});

test('no fix is tried twice, and no runtime stands in for another', async () => {
  const reset = logOf(1, 'npm error code ECONNRESET');
  expect((await after(reset, reset)).ending.reason).toContain('No fix is left');
  expect((await after(reset, logOf(2))).ending.verdict).toBe('as_documented');
  expect((await after('COLDSTART UNAVAILABLE node 14')).ending.reason).toContain('Node 14 is not to be had');
});

test("proof coldstart diagnose finds the real line of a runner's log, far from its end", async () => {
  const stamped = (text) => `2027-01-04T10:00:00.000000Z 01O ${text}\r`;
  const log = [
    'section_start:1:step_script\r\u001b[0KExecuting',
    '  ✓ says when API_KEY is missing',
    "    throw new Error('SERVICE_TOKEN is required');",
    '\u001b[31mError: SERVICE_TOKEN is required\u001b[0m',
    ...Array(3000).fill('npm ERR! code ELIFECYCLE'),
  ];
  const folder = folderWith({ 'job.log': log.map(stamped).join('\n'), ...files });
  expect((await proof(folder, 'coldstart diagnose job.log --json')).json).toEqual({
    kind: 'missing_variable',
    evidence: { line: 4, text: 'Error: SERVICE_TOKEN is required' },
    variables: ['SERVICE_TOKEN'],
  });
  expect((await proof(folder, 'coldstart plan --json')).json).toMatchObject({
    runtime: { version: '14' },
    services: [],
    variables: [],
  });
  for (const words of ['diagnose nothing.log', 'plan nowhere', 'pln'])
    expect((await proof(folder, `coldstart ${words}`)).status).toBe(2);
});

test('with no clean room, nothing is run', async () => {
  const { status, stdout } = await proof(folderWith(files), 'coldstart run', { PATH: '' });
  expect([status, stdout]).toEqual([3, expect.stringContaining('never run on the bare host')]);
});

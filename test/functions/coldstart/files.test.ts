import { spawnSync } from 'node:child_process';
import { validate } from 'dockerfile-utils';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { aptInstall, dockerfile } from '../../../functions/coldstart/files/dockerfile.ts';
import { isOursToWrite, readPlan } from '../../../functions/coldstart/files/files.ts';
import { jobsFile, withInclude } from '../../../functions/coldstart/files/pipeline.ts';
import { withOurSection } from '../../../functions/coldstart/files/readme.ts';
import { runScript } from '../../../functions/coldstart/files/script.ts';
import { folderWith } from '../../support/scratch.ts';

const setupWith = (steps, version = process.versions.node.split('.')[0]) =>
  readPlan(JSON.stringify({ runtime: { name: 'node', version }, package_manager: { name: 'npm' }, steps }));
function markers(setup) {
  const folder = folderWith({ '.coldstart/run.sh': runScript(setup), 'app/x': '' });
  const { stdout } = spawnSync('bash', [`${folder}/.coldstart/run.sh`], {
    encoding: 'utf8',
    env: { ...process.env, LEAK: '1' },
  });
  return stdout.match(/(?<=^COLDSTART )(?!RUNTIME|.*START).*/gm).map((line) => line.trim());
}
const server = (status) =>
  `node -e "require('http').createServer((_, r) => r.writeHead(${status}).end()).listen(0, '127.0.0.1')"`;

test.concurrent.each([
  [[{ run: 'echo "Ran 2 tests in 0s"; echo "OK (skipped=2)"', kind: 'test' }], ['STEP 1 FAIL no tests ran']],
  [[{ run: 'test -f "$PWD/app/x"' }], ['STEP 1 OK', 'DONE']],
  [
    [{ run: "cd app; export A='it'\\''s'" }, { run: 'test -f x -a "$A$LEAK" = "it\'s"' }],
    ['STEP 1 OK', 'STEP 2 OK', 'DONE'],
  ],
  [[{ run: 'false | cat' }, { run: 'true' }], ['STEP 1 FAIL exit 1']],
  [[{ run: 'node --test', kind: 'test' }], ['STEP 1 FAIL no tests ran']],
  [[{ run: 'echo "  0 passing"; echo "  3 pending"', kind: 'test' }], ['STEP 1 FAIL no tests ran']],
  [[{ run: 'echo "Ran 0 tests in 0s"', kind: 'test' }], ['STEP 1 FAIL no tests ran']],
  [[{ run: 'echo "=== 3 skipped in 0.1s ==="', kind: 'test' }], ['STEP 1 FAIL no tests ran']],
  [[{ run: 'echo "  10 passing"', kind: 'test' }], ['STEP 1 OK tests ran', 'DONE']],
  [[{ run: server(404), kind: 'server' }], [expect.stringMatching(/OK port \d+ answered 404/), 'DONE']],
  [[{ run: server(500), kind: 'server' }], [expect.stringMatching(/FAIL port \d+ answered 500/)]],
  [[{ run: 'node -e "throw 1"', kind: 'server' }], ['STEP 1 FAIL exit 1']],
])('run.sh with %j', (steps, expected) => {
  expect(markers(setupWith(steps))).toEqual(expected);
});

test('run.sh runs nothing on another runtime', () => {
  expect(markers(setupWith([{ run: 'true' }], '2'))).toEqual(['UNAVAILABLE node 2']);
});

test.each([
  ['', []],
  ['# Ours\njob:\n  script: !reference [.a, script]', []],
  ['include: a.yml # one\njob: 1\n', ['a.yml']],
  ['include:\r\n  - a.yml\r\njob: 1\r\n', ['a.yml']],
  ['include:\n- template: a.yml\n', [{ template: 'a.yml' }]],
  ['include:\n  project: a\n  file: b.yml\njob: 1\n', [{ project: 'a', file: 'b.yml' }]],
  ['include: [a.yml]\n', ['a.yml']],
  ['include:\njob: 1\n', []],
])('our include joins %j', (pipeline, theirs) => {
  const read = (text) => parse(text, { logLevel: 'error' });
  const joined = withInclude(pipeline);
  expect(read(joined)).toEqual({ ...read(pipeline), include: [{ local: '.coldstart/ci.yml' }, ...theirs] });
  expect(withInclude(joined)).toBe(joined);
});

test("our jobs take a stage that the project has, and its merge requests' pipelines", () => {
  const job = parse(
    jobsFile(setupWith([]), 'stages: [check, ship]\nworkflow: { rules: [if: $CI_MERGE_REQUEST_IID] }', false),
  )['coldstart:verify'];
  expect(job).toMatchObject({ stage: 'check', rules: { length: 2 } });
});

test.each(['README.md', 'README.rst'])('the section of %s replaces the last, and nothing else', (path) => {
  const first = `${withOurSection(path, 'Theirs\r\n', setupWith([{ run: 'old' }]))}More\r\n`;
  const second = withOurSection(path, first, setupWith([{ run: 'echo $&' }]));
  expect(second).toBe(first.replace('    old', () => '    echo $&'));
  expect(isOursToWrite({ path, before: first, text: second }, '')).toBe(true);
});

test.each([
  ['src/app.js', undefined],
  ['.coldstart/../package.json', undefined],
  ['Dockerfile', ''],
  ['README.md', 'Theirs'],
  ['.gitlab-ci.yml', 'job: 1'],
])('the fence refuses a write to %s', (path, before) => {
  expect(isOursToWrite({ path, before, text: 'Ours' }, '.gitlab-ci.yml')).toBe(false);
});

test('the Dockerfile is valid, and starts the server where the steps did', () => {
  const text = dockerfile(
    setupWith([{ run: 'cd app' }, { run: 'npm ci' }, { run: 'npm start', kind: 'server' }]),
  );
  expect([validate(text), text]).toEqual([
    [],
    expect.stringContaining('CMD ["bash","-c","cd app && npm start"]'),
  ]);
});

test.each([
  [['true # a remark', 'false'], 1],
  [['false', 'true || true'], 1],
  [['false | cat', 'true'], 1],
  [["cd /; export A='a;b'", 'test "$PWD$A" = "/a;b"'], 0],
])("the Dockerfile's steps %j end with %i, as in run.sh", (runs, status) => {
  const [, words] = /^RUN (\[.*)/m.exec(dockerfile(setupWith(runs.map((run) => ({ run })))));
  const [program, ...rest] = JSON.parse(words);
  expect(spawnSync(program, rest).status).toBe(status);
});

test.each([
  ['node', '16.20', true],
  ['node', '18', false],
  ['python', '3.6.15', true],
  ['python', '3.10', false],
])("apt in the image of %s %s may need Debian's archive: %s", (name, version, isOld) => {
  expect(aptInstall({ name, version }, ['jq'])[0].includes('archive')).toBe(isOld);
});

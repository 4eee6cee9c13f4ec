import { expect, test } from 'vitest';
import { proof } from '../../support/command.ts';
import { shop, startCompass } from '../../support/compass.ts';
import { repositoryIn } from '../../support/git.ts';
import { folderWith } from '../../support/scratch.ts';

const logOf = (...lines) =>
  ['Running with gitlab-runner 18.0.0', '$ npm ci', 'added 12 packages', '$ npm test', ...lines].join('\n');
const green = logOf('ERROR: the cache is cold', '# pass 3', 'Job succeeded');
const crashIn = (path, what = 'cents') =>
  logOf(
    'ERROR: the cache is cold',
    ...Array(40).fill('# fine'),
    `TypeError: Cannot read properties of undefined (reading '${what}')`,
    `    at roundPrice (/builds/library/rooms/${path}:3:17)`,
    '    at run (node:internal/test_runner/test:1:1)',
    'ERROR: Job failed: exit code 1',
  );
const edit = { 'src/price.js': shop['src/price.js'].replace('return amount', 'return amount.cents') };
const failed = (log, more) => ({ name: 'test', status: 'failed', log, ...more });

async function redPipeline(jobs, { onTarget, child, ...settings } = {}) {
  const service = await startCompass(shop, { on: ['failed_pipeline'], ...settings });
  const { gitlab, state, open, tell, lastNote } = service;
  if (onTarget)
    gitlab.test(
      { sha: state.repository.head, source_branch: 'main' },
      { status: onTarget.status, jobs: [onTarget] },
    );
  const work = await open(edit);
  const payload = gitlab.test(work, { status: 'failed', jobs });
  if (child) gitlab.test(work, { status: 'failed', jobs: [child], parent: payload.object_attributes.id });
  await tell(payload);
  return { ...service, work, note: lastNote(work) };
}

test('quotes the cause, finds it in the change, and says so when the pipeline turns green', async () => {
  const onTarget = { name: 'test', status: 'success', log: green };
  const { note, work, notes, tell, gitlab, expectTrueLinks } = await redPipeline(
    [failed(crashIn('src/price.js'))],
    { onTarget },
  );
  expect(note.body).toContain(
    '**This looks like yours.** It points at code that you changed, and the job passes on `main`.',
  );
  expect(note.body).toContain("(reading 'cents')");
  expect(note.body).toMatch(/src\/price\.js#L3>?\), a line that you changed/);
  expect(note.body).toContain('```shell\nnpm test\n```');
  expect(note.body).not.toContain('the cache is cold');
  expectTrueLinks(note.body);

  await tell(gitlab.test(work));
  expect(notes(work)).toEqual([expect.stringContaining('All is green')]);
});

test.each([
  ['already red on `main`', failed(crashIn('src/cart.js')), failed(crashIn('src/cart.js'))],
  ['looks like yours', failed(crashIn('src/price.js')), failed(crashIn('src/cart.js', 'items'))],
  ["can't tell whose", failed(crashIn('src/cart.js'))],
  ['the infrastructure', failed(logOf(), { failure_reason: 'runner_system_failure' })],
  [
    'the infrastructure',
    failed(
      logOf('npm error code E503', 'npm error 503 Service Unavailable - GET https://packages.example/a'),
    ),
  ],
])('says "%s"', async (words, job, onTarget) => {
  expect((await redPipeline([job], { onTarget })).note.body).toContain(words);
});

test('reads a downstream pipeline, and leaves out a job that may fail', async () => {
  const optional = failed(crashIn('src/cart.js'), { name: 'optional', allow_failure: true });
  const { note } = await redPipeline([optional], { child: failed(crashIn('src/price.js')) });
  expect(note.body).toContain('**1 job failed');
  expect(note.body).toContain('`trigger › test`');
});

test('cites no file or line that the commit lacks', async () => {
  const log = crashIn('dist/bundle.js').replace(
    'node:internal/test_runner/test:1',
    '/builds/library/rooms/src/cart.js:900',
  );
  const { note } = await redPipeline([failed(log)]);
  expect(note.body.match(/(?<=\/-\/blob\/\w+\/)[^)>]+/g)).toEqual(['src/cart.js']);
});

test('a log stays text, keeps its tokens, and is no more visible than it was', async () => {
  const token = `glpat-${'x'.repeat(20)}`;
  const log = logOf(`Error: ${token} was refused`, '```', '/close', '@all');
  const { note, state } = await redPipeline([failed(log)], { gitlab: { public_jobs: false } });
  expect(note.body).toContain('was refused');
  expect(note.body).not.toContain(token);
  expect([note.internal, state.sideEffects]).toEqual([true, []]);
});

test('proof compass triage gives the same cause, with lines counted from 1', async () => {
  const { folder, commit } = repositoryIn(folderWith(), shop);
  commit(edit);
  const logs = folderWith({
    'red.log': crashIn('src/price.js').replaceAll('\n', '\r\n'),
    'green.log': green,
  });
  const { json } = await proof(
    folder,
    `compass triage ${logs}/red.log --green ${logs}/green.log --base main --json`,
  );
  expect(json.whose).toBe('yours');
  expect(json.causes[0]).toMatchObject({ first_line: 46, summary: expect.stringContaining('TypeError') });
});

import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findingsIn } from '../../functions/coldstart/diagnose/diagnose.ts';
import { outcomeOf } from '../../functions/coldstart/diagnose/outcome.ts';
import { causesIn } from '../../shared/ci-log/causes.ts';
import { readLog } from '../../shared/ci-log/log.ts';

const read = (text) => readLog([Buffer.from(text)]);
const causes = async (text, green?) => causesIn(await read(text), green && (await read(green)));
const prompt = (command) => `\u001b[32;1m$ ${command}\u001b[0;m`;

/** A GitLab job whose last command printed `output`, which begins on line 5. */
const job = (output, ending = 'ERROR: Job failed: exit code 1') =>
  [
    'section_start:1:step_script\r\u001b[0KExecuting "step_script" stage of the job script',
    prompt('./prepare'),
    'Error: no cache, so starting afresh',
    prompt('./check'),
    output,
    'Running after_script',
    prompt('./report'),
    'Error: there is no report to send',
    ending,
  ].join('\n');

describe('reading', () => {
  const raw = [
    '\ufeff2027-01-04T10:00:00.000000Z 01O \u001b[31mcafé\u001b[0m\r',
    'section_end:17:build\r\u001b[0K',
    '10%\r50%\u001b[1G100%\r',
    'travis_time:start:0a1b\r\u001b[0K$ make',
    'no\u00a0newline',
  ].join('\n');
  const shown = ['café', '', '100%', '$ make', 'no newline'].map((text, at) => ({ line: at + 1, text }));

  test('lines are what a terminal would show, however the bytes are cut or encoded', async () => {
    for (const encoding of ['utf8', 'utf16le'] as const) {
      const bytes = Buffer.from(raw, encoding);
      expect(await readLog([bytes])).toEqual({ lines: shown, isText: true });
      expect((await readLog([...bytes].map((byte) => Uint8Array.of(byte)))).lines).toEqual(shown);
    }
  });

  test('a huge line keeps its start, or its last redraw', async () => {
    const { lines } = await read(`start${'x'.repeat(500_000)}\n${'\r1%'.repeat(200_000)}\rdone\nend`);
    expect(lines.map(({ text }) => text)).toEqual([`start${'x'.repeat(995)}`, 'done', 'end']);
  });

  test('an empty log has no cause, and a picture is no text', async () => {
    expect(await causes('')).toEqual([]);
    expect((await readLog([Uint8Array.of(137, 80, 0, 0)])).isText).toBe(false);
  });

  test.each([
    ['the same', (at) => `ERROR worker ${at} lost its lease`],
    ['ever new', (at) => `${at.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit])} saw an error`],
  ])('a long log is sifted, and a failure among %s errors keeps its place', async (_, noise) => {
    const flood = Array.from({ length: 60_000 }, (_, at) => noise(at)).join('\n');
    const text = job(`${flood}\nsrc/pay.c:7:2: error: unknown type name 'coin'\n    coin c;\n${flood}`);
    const log = await read(text);
    const written = text.split('\n');
    expect(log.lines.length).toBeLessThan(70_000);
    expect(log.lines.slice(4, -4).filter((kept) => kept.text !== written[kept.line - 1])).toEqual([]);
    expect(causesIn(log)[0]).toMatchObject({ firstLine: 60_005, lastLine: 60_006, command: './check' });
  });

  test("sifting keeps Cold Start's markers, and an error that an earlier step also printed", async () => {
    const [chatter, complaint] = ['fetched a package\n'.repeat(20_000), 'SHOP_KEY must be set\n'];
    const step = (at, output, end) =>
      `COLDSTART STEP ${at} START\n${chatter}${output}${chatter}COLDSTART STEP ${at} ${end}\n`;
    const { lines } = await read(step(1, complaint.repeat(9), 'OK') + step(2, complaint, `FAIL\n${chatter}`));
    const outcome = outcomeOf(lines);
    expect([[...outcome.passed.keys()], outcome.failed?.step]).toEqual([[1], 2]);
    expect(findingsIn(outcome)[0]).toMatchObject({
      cause: { variables: ['SHOP_KEY'] },
      evidence: { line: 60_013 },
    });
  });
});

// A tool, the kind, the summary, the first place, and its output. The cause is the lines marked with a bar.
// biome-ignore format: a table reads best with a row a line
const tools = [
  ['Vitest', 'test', 'FAIL test/fee.test.ts > fee > rounds: AssertionError: expected 3 to be 2', 'test/fee.test.ts:9', `
  stderr | test/fee.test.ts > fee > logs
  Error: the bank is shut

     × rounds 4ms
  ⎯⎯⎯⎯⎯⎯⎯ Failed Tests 1 ⎯⎯⎯⎯⎯⎯⎯
|  FAIL  test/fee.test.ts > fee > rounds
| AssertionError: expected 3 to be 2
|  ❯ test/fee.test.ts:9:20

  ⎯⎯⎯⎯⎯⎯⎯[1/1]⎯
        Tests  1 failed | 1 passed (2)`],
  ['Jest', 'test', 'fee › rounds: TypeError: rate is not a function', 'src/fee.js:2', `
    console.error
      Error: the bank is shut

| FAIL test/fee.test.js
|   ● fee › rounds
|
|     TypeError: rate is not a function
|
|       at run (node_modules/money/index.js:5:1)
|       at fee (src/fee.js:2:9)

  Tests:       1 failed, 1 total`],
  ['Mocha', 'test', 'fee rounds: AssertionError [ERR_ASSERTION]: Not equal:', 'test/fee.js:3', `
      1) rounds
    1 failing

|   1) fee
|        rounds:
|       AssertionError [ERR_ASSERTION]: Not equal:
|
| 3 !== 2
|
|       at Context.<anonymous> (test/fee.js:3:31)
  npm error Lifecycle script failed`],
  ['node:test', 'test', 'rounds: RangeError: too dear', 'test/fee.js:4', `
  ✖ rounds (1.2ms)
  ℹ fail 1
  ✖ failing tests:

| test at test/fee.js:4:1
| ✖ rounds (1.2ms)
|   RangeError: too dear`],
  ['pytest', 'test', 'test_rounds: assert 3 == 2', 'tests/test_fee.py:5', `
  tests/test_fee.py::test_rounds FAILED  [100%]
  ========== FAILURES ==========
| ________ test_rounds ________
|
| >       assert fee(1) == 2
| E       assert 3 == 2
|
| tests/test_fee.py:5: AssertionError
  ------ Captured log call ------
  ERROR    root:fee.py:3 the bank is shut
  ====== short test summary info ======
  FAILED tests/test_fee.py::test_rounds - assert 3 == 2`],
  ['unittest', 'test', "ERROR: test_rounds (test_fee.Fee): KeyError: 'rate'", 'fee.py:3', `
  ${'='.repeat(70)}
| ERROR: test_rounds (test_fee.Fee)
| ${'-'.repeat(70)}
| Traceback (most recent call last):
|   File "fee.py", line 3, in fee
| KeyError: 'rate'

  ${'-'.repeat(70)}
  Ran 1 test in 0.001s`],
  ['go test', 'test', 'FAIL: TestFee/rounds: fee_test.go:8: got 3', 'fee_test.go:8', `
  === RUN   TestFee/rounds
|     fee_test.go:8: got 3
| --- FAIL: TestFee (0.00s)
|     --- FAIL: TestFee/rounds (0.00s)
  FAIL`],
  ['RSpec', 'test', 'Fee rounds: Failure/Error: expect(fee).to eq 2', './spec/fee_spec.rb:4', `
  Pending: (Failures listed here are expected)

    1) Fee refunds
       Failure/Error: refund

  Failures:

|   1) Fee rounds
|      Failure/Error: expect(fee).to eq 2
|      # ./spec/fee_spec.rb:4:in 'block'`],
  ['Surefire', 'test', '[ERROR] rounds(shop.FeeTest): java.lang.AssertionError: 3', 'FeeTest.java:12', `
  [ERROR] Tests run: 2, Failures: 1, Errors: 0 <<< FAILURE! - in shop.FeeTest
| [ERROR] rounds(shop.FeeTest)  Time elapsed: 0.01 s  <<< FAILURE!
| java.lang.AssertionError: 3
| \tat shop.FeeTest.rounds(FeeTest.java:12)

  [ERROR] Failed to execute goal test: There are test failures.`],
  ['tsc in an image build', 'compile', "src/fee.ts(4,7): error TS2304: Cannot find name 'rate'.", 'src/fee.ts:4', `
| #8 2.104 src/fee.ts(4,7): error TS2304: Cannot find name 'rate'.
| #8 2.105 src/tax.ts(1,1): error TS2304: Cannot find name 'rate'.
  #8 ERROR: process "tsc" did not complete successfully: exit code: 2`],
  ['GCC', 'compile', 'fee.c:3:9: error: ‘rate’ undeclared', 'fee.c:3', `
  tax.c:1:5: warning: unused variable ‘error’
| fee.c: In function ‘fee’:
| fee.c:3:9: error: ‘rate’ undeclared
|     3 |  return rate;
  make: *** [Makefile:2: all] Error 1`],
  ['rustc', 'compile', 'error[E0308]: mismatched types', 'src/lib.rs:1', `
| error[E0308]: mismatched types
|  --> src/lib.rs:1:20

  error: could not compile \`fee\``],
  ['ESLint', 'lint', "/builds/a/b/fee.js:2:5 error 'rate' is not defined no-undef", '/builds/a/b/fee.js:2', `
| /builds/a/b/fee.js
|   1:5  warning  'tax' is never used  no-unused-vars
|   2:5  error    'rate' is not defined  no-undef

  ✖ 2 problems (1 error, 1 warning)`],
  ['Ruff', 'lint', 'F401 [*] `os` imported but unused', 'fee.py:1', `
| F401 [*] \`os\` imported but unused
|  --> fee.py:1:8

  Found 1 error.`],
  ['Python', 'dependency', "ModuleNotFoundError: No module named 'money'", 'fee.py:1', `
| Traceback (most recent call last):
|   File "fee.py", line 1, in <module>
| ModuleNotFoundError: No module named 'money'`],
  ['npm', 'dependency', 'notarget No matching version found for money@9.', undefined, `
| npm error code ETARGET
| npm error notarget No matching version found for money@9.
  npm error A complete log of this run can be found in: /root/.npm/_logs/debug.log`],
  ['a shell', 'command', 'bash: line 9: frob: command not found', undefined, `
| bash: line 9: frob: command not found`],
  ['a tool that we do not know', 'other', 'Sort the list of authors', undefined, `
| Reading the authors
| Sort the list of authors`],
];

test.each(tools)('%s', async (_, kind, summary, place, marked = '') => {
  const rows = marked.split('\n').slice(1);
  const found = await causes(job(rows.map((row) => row.slice(2)).join('\n')));
  const quoted = rows.flatMap((row, at) =>
    row.startsWith('|') ? [{ line: at + 5, text: row.slice(2) }] : [],
  );
  expect(found).toMatchObject([
    {
      kind,
      summary,
      lines: quoted,
      firstLine: quoted[0].line,
      lastLine: quoted.at(-1)?.line,
      command: './check',
    },
  ]);
  expect(found[0].places.map(({ path, line }) => `${path}:${line}`)[0]).toBe(place);
});

describe('whose fault it is', () => {
  const passes = '\n✓ goes on'.repeat(20);
  // biome-ignore format: a table reads best with a row a line
  test.each([
    ['infrastructure', 'working', 'ERROR: Job failed (system failure): the pod was evicted'],
    ['infrastructure', '', 'ERROR: Job failed: failed to pull image "node:24": toomanyrequests: slow down'],
    ['infrastructure', 'npm error code EAI_AGAIN\nnpm error syscall getaddrinfo'],
    ['infrastructure', 'cp: error writing big.bin: No space left on device'],
    ['dependency', '', 'ERROR: Job failed: failed to pull image "node:244": manifest unknown'],
    ['timeout', 'waiting', 'ERROR: Job failed: execution took longer than 1h0m0s seconds'],
    ['test', '--- FAIL: TestSave (0.00s)\n    save_test.go:3: want "no space left on device"'],
    ['other', '✓ survives No space left on device'],
    ['other', `npm error code ECONNRESET${passes}`],
    ['other', 'Error: connect ECONNREFUSED 127.0.0.1:5432'],
    ['other', 'curl: (6) Could not resolve host: misspelt.example'],
    ['command', ''],
  ])('%s: %j %s', async (kind, output, ending?) => {
    const kinds = (await causes(job(output, ending))).map((cause) => cause.kind);
    expect(kinds[0]).toBe(kind);
    expect(kinds.slice(1)).not.toContain('infrastructure');
  });
});

describe('the command that failed', () => {
  test("is the runner's, and not one that a tool printed", async () => {
    const [cause] = await causes(job('Error: the schema is stale\nTo mend it:\n$ npm run schema'));
    expect(cause).toMatchObject({ firstLine: 5, command: './check' });
  });

  test('is the one that Travis names, whatever ran afterwards', async () => {
    const log = [
      '$ yarn test',
      '$ tape',
      'Error: too dear',
      'The command "yarn test" exited with 1.',
      '$ ./notify',
      'Error: no token',
      'The command "./notify" exited with 0.',
    ];
    expect(await causes(log.join('\n'))).toMatchObject([{ firstLine: 3, lastLine: 3, command: 'yarn test' }]);
  });

  test('may only pass on what an earlier one found', async () => {
    const [cause] = await causes(job(`not ok 1 - rounds\n${prompt('exit $status')}`));
    expect(cause).toMatchObject({ summary: 'rounds', command: './check' });
  });
});

test('the real error comes first, far from the end and among harmless ones', async () => {
  const noise = Array.from(
    { length: 300 },
    (_, at) => `ERROR retrying upload ${at}\n✓ handles error ${at}`,
  ).join('\n');
  const [cause] = await causes(
    job(`${noise}\nTypeError: rate is not a function\n    at fee (src/fee.js:2:9)\n\n\n\n${noise}`),
  );
  expect(cause).toMatchObject({ firstLine: 605, lastLine: 606 });
});

test('what a green log also says is set aside, whatever its numbers, ids and temporary paths', async () => {
  const usual = (id, path, time) => `Error: lock ${id} in /tmp/${path}/db is stale after ${time} ms`;
  const red = job(`fatal: the schema is stale\n${'tidying\n'.repeat(9)}${usual('9f3ab2c41d', 'xKqa', 12)}`);
  expect((await causes(red))[0].firstLine).toBe(15);
  expect(
    await causes(red, job(`tidying\n${usual('07be55a9ec', 'Trwz', 340)}`, 'Job succeeded')),
  ).toMatchObject([{ firstLine: 5 }]);
});

test('a signature is equal for the same failure, and only for it', async () => {
  const signatureOf = async (output) => (await causes(job(output)))[0].signature;
  const failed = (name, time, line) =>
    signatureOf(`--- FAIL: ${name} (${time}s)\n    fee_test.go:${line}: got 3`);
  expect(await failed('TestFee/case_1', 0.01, 8)).toBe(await failed('TestFee/case_1', 2.5, 31));
  expect(await failed('TestFee/case_1', 0.01, 8)).not.toBe(await failed('TestFee/case_2', 0.01, 8));

  const unformatted = '[warn] src/fee.js\n[warn] src/tax.js';
  expect(await signatureOf(unformatted)).not.toBe(await signatureOf(`${unformatted}\n[warn] src/tip.js`));

  const error = (owner, file, line) => `/builds/${owner}/shop/${file}:${line}:1: error: no rate`;
  const known = await signatureOf(error('team', 'src/fee.c', 3));
  expect(await signatureOf(error('fork', 'src/fee.c', 9))).toBe(known);
  expect(await signatureOf(error('team', 'src/tax.c', 3))).not.toBe(known);
  expect(await signatureOf(error('team', 'old/fee.c', 3))).not.toBe(known);
  expect(await signatureOf(`${error('team', 'src/fee.c', 3)}\n${error('team', 'src/fee.c', 5)}`)).not.toBe(
    known,
  );
});

test('each failed test is a cause, up to five, and a long one is quoted where it went wrong', async () => {
  const failure = (at) => `____ test_${at} ____\n${'    step()\n'.repeat(50)}E   assert ${at} == 0`;
  const found = await causes(job([1, 2, 3, 4, 5, 6].map(failure).join('\n')));
  expect(found.map(({ summary }) => summary)).toEqual(
    [1, 2, 3, 4, 5].map((at) => `test_${at}: assert ${at} == 0`),
  );
  expect(found[0]).toMatchObject({ firstLine: 27, lastLine: 56 });
});

test('any input gives at most five causes, each a short run of its own lines', async () => {
  const known = [
    ...tools.flatMap((tool) => tool[4]?.split('\n').map((row) => row.slice(2))),
    ...job('').split('\n'),
    'The command "',
    '" exited with 1.',
    '$ x',
  ];
  const line = fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...known) }, fc.string({ unit: 'binary' }));
  const text = fc.array(line, { maxLength: 80, size: 'max' }).map((lines) => Buffer.from(lines.join('\n')));
  const bytes = fc.oneof(text, text, fc.uint8Array({ maxLength: 300 }));
  await fc.assert(
    fc.asyncProperty(bytes, fc.option(bytes), async (red, green) => {
      const log = await readLog([red]);
      const found = causesIn(log, green ? await readLog([green]) : undefined);
      expect(found.length).toBeLessThanOrEqual(5);
      for (const { lines, firstLine, lastLine, summary } of found) {
        expect(log.lines.slice(firstLine - 1, lastLine)).toMatchObject(lines);
        expect(lines.length).toBeLessThanOrEqual(30);
        expect(summary).toMatch(/^[^\n\r]{1,200}$/);
      }
    }),
    { seed: 1, numRuns: 400 },
  );
});

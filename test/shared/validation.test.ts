import { describe, expect, test } from 'vitest';
import { validate } from '../../functions/validate/validate.ts';
import { readConfig } from '../../shared/config/read-config.ts';
import { closedBy } from '../../shared/forge/gitlab/references.ts';
import { validatePlan } from '../../shared/plan/review-plan.ts';
import { redactor } from '../../shared/secret/redact.ts';

const site = { origins: ['https://app.example'], accounts: ['member'] };
const lines = (problems) => problems.map(({ at, message }) => `${at}: ${message}`);
const review = (plan) => validatePlan(typeof plan === 'string' ? plan : JSON.stringify(plan), 'plan', site);
const see = { do: 'expect_text', text: 'Booked' };

describe('a plan', () => {
  test('has all its problems listed, each with its place and the nearest right word', () => {
    const plan = [
      'checks:',
      '  - criterion: One',
      '    time_zone: Asia/Kolkatta',
      '    steps:',
      '      - { do: clik }',
      '      - { do: click, target: { role: buton } }',
      '      - { do: expect_text, txt: Hi }',
      '      - Sign in as membre',
      '      - See "[[tiem]]"',
    ];
    expect(lines(review(plan.join('\n')).problems)).toEqual([
      expect.stringMatching(
        /^line 3, checks\[0\].time_zone: unknown time zone "Asia\/Kolkatta"; did you mean "Asia\/Kolkata"/,
      ),
      'line 5, checks[0].steps[0].do: unknown step "clik"; did you mean "click"?',
      'line 6, checks[0].steps[1].target.role: unknown role "buton"; did you mean "button"?',
      'line 7, checks[0].steps[2].text: is missing',
      'line 7, checks[0].steps[2].txt: unknown field "txt"; did you mean "text"?',
      expect.stringMatching(/^line 8, .*did you mean "member"/),
      expect.stringMatching(/^line 9, .*\[\[tiem\]\] is never remembered/),
    ]);
  });

  test.each([
    [
      'no positive assertion',
      [
        { do: 'expect_no_text', text: 'Error' },
        { do: 'expect_count', target: { css: 'p' }, count: 0 },
      ],
      'no positive assertion',
    ],
    [
      'its only assertion in cleanup',
      { checks: [{ criterion: 'x', steps: [{ do: 'reload' }], cleanup: [see] }] },
      'no positive assertion',
    ],
    ['no steps', [], 'no positive assertion'],
    ['blank text to see', [{ do: 'expect_text', text: ' ' }], 'must not be empty'],
    ['a file never downloaded', [{ do: 'file_contains', file: 'pdf', text: 'x' }], 'nothing is downloaded'],
    [
      'two ways to name a target',
      [{ do: 'expect_visible', target: { css: 'p', label: 'x' } }],
      'exactly one of',
    ],
    ['51 checks', { checks: Array(51).fill({ criterion: 'x', steps: [see] }) }, 'the limit is 50'],
    ['101 steps', Array(101).fill(see), 'the limit is 100'],
    ['over 256 KB', [{ ...see, note: 'x'.repeat(262_144) }], '256 KB'],
    ['broken JSON', '[{"do": "reload"', 'not valid YAML or JSON'],
    ['nothing in it', '', 'a plan is a list of steps'],
    ...[
      'https://other.example/',
      '//other.example',
      '/\\other.example',
      'file:///etc/hostname',
      'javascript:1',
      'data:text/html,x',
    ].map((path) => [path, [{ do: 'goto', path }, see], 'off the site']),
  ])('is invalid with %s', (_, plan, message) => {
    expect(review(plan)).toEqual({
      problems: [{ at: expect.stringContaining('line'), message: expect.stringContaining(message) }],
      warnings: [],
    });
  });

  test('is valid at its limits, and with an address on the site', () => {
    expect(
      review({
        checks: Array(50).fill({
          criterion: 'x',
          steps: [{ do: 'goto', path: 'https://app.example/x' }, ...Array(99).fill(see)],
        }),
      }).problems,
    ).toEqual([]);
  });

  test.each(['2027-01-05', '2027/01/05', '5 Jan', 'tonight'])('earns a warning for %s', (text) => {
    expect(review([{ ...see, text }])).toMatchObject({
      problems: [],
      warnings: [{ message: expect.stringContaining("won't replay") }],
    });
  });

  test('keeps unquoted YAML values as they were typed', () => {
    const values = ['007', '1.10', '18:00', 'no', 'true', '[[unique]]'];
    expect(
      review(
        values.map((value) => `- do: expect_text\r\n  text: ${value}\r\n`).join(''),
      ).plan.checks[0].steps.map(({ text }) => text),
    ).toEqual(values);
  });
});

describe('a config', () => {
  test('needs only an id and a url', () => {
    expect(readConfig('projects: [{ id: 42, url: "https://app.example" }]').config.projects[0]).toMatchObject(
      { id: '42', time_zone: 'UTC', dry_run: false },
    );
  });

  test('names the nearest right key', () => {
    expect(
      lines(readConfig('projects:\n  - id: a\n    url: app.example\n    enviroment: production').problems),
    ).toEqual([
      expect.stringMatching(/^line 3, projects\[0\].url: must be an http or https address/),
      'line 4, projects[0].enviroment: unknown field "enviroment"; did you mean "environment"?',
    ]);
  });
});

test.each([
  ['Closes #1, #2 and #3. Also #4', [1, 2, 3]],
  ['fixes: issue library/rooms#5 other/app#6', [5]],
  ['Resolves https://gitlab.example/library/rooms/-/issues/7', [7]],
  ['`Closes #8` <!-- Closes #9 --> discloses #10', []],
])('%s closes %j', (text, issues) => expect(closedBy(text, 'library/rooms')).toEqual(issues));

test('a secret is removed in each common encoding', () => {
  const secret = 'p@ss "word"/é&1';
  const spellings = [
    secret,
    secret.toUpperCase(),
    encodeURIComponent(secret),
    encodeURIComponent(encodeURIComponent(secret)),
    new URLSearchParams([['', secret]]).toString().slice(1),
    JSON.stringify(secret).slice(1, -1),
    'p@ss &quot;word&#34;/&#xe9;&amp;1',
    ...['base64', 'hex'].map((encoding) => Buffer.from(secret).toString(encoding)),
  ];
  for (const spelling of spellings) expect(redactor([secret])(`a ${spelling} b`)).toBe('a ••• b');
  for (const user of ['a', 'ab', 'abc'])
    expect(redactor([secret])(Buffer.from(`${user}:${secret}`).toString('base64'))).toMatch(
      /^.{2,7}•••.{0,4}$/,
    );
});

test.each([
  ['```yaml\n- See "A"\n```', 'line 1', 'Markdown fence'],
  ['// The plan\n{"checks":[]}', 'line 1', 'starts with #'],
  ['title: A\nchecks:\u00a0[]\nmore: 1', 'line 2', 'no-break space'],
])('what pasting left in %j is named', (source, at, cause) => {
  expect(validatePlan(source, 'plan', {}).problems).toEqual([
    { at, message: expect.stringContaining(cause) },
  ]);
});

test('lone carriage returns end lines', () => {
  expect(validatePlan('- Open /\r- See "A"\r', 'plan', {}).plan.checks[0].steps).toHaveLength(2);
});

test.each([
  ['- See "Total: 5"', 'holds ": "'],
  ['- See "a: b: c"', 'holds ": "'],
  ['- See "Room #a"', '" #" starts a comment'],
  ['- do: expect_text\n  text: Order #12', '" #" starts a comment'],
  ['- do: expect_text\n  text: !important note', 'starts with ! needs quotes'],
  ['- do: expect_text\n  text: *new*', 'starts with * needs quotes'],
  ['- do: expect_text\n  text: {{name}}', 'starts with { or [ needs quotes'],
  ['- { Do: reload }', 'unknown field "Do"; did you mean "do"?'],
  ['- { do: goto, path: /, status: "200" }', 'must be a number, with no quotes'],
])('%j, which YAML would misread, is told why', (source, cause) => {
  expect(lines(review(source).problems)).toEqual([expect.stringContaining(cause)]);
});

test('a comment after a whole sentence or a criterion is a comment', () => {
  expect(review('checks:\n- criterion: It books #12\n  steps:\n  - See "Booked" #12').plan.checks).toEqual([
    { criterion: 'It books', steps: [see] },
  ]);
});

test('in expected JSON, an unquoted commit or code is text, and a number is a number', () => {
  const json = '{ a: 1234e56, b: 0123456, c: 12345e678, d: 2027-01-05, e: 18:00, f: 1.10, g: 0, h: true }';
  expect(review(`- { do: expect_response, path: /, json: ${json} }`).plan.checks[0].steps[0].json).toEqual({
    a: '1234e56',
    b: '0123456',
    c: '12345e678',
    d: '2027-01-05',
    e: '18:00',
    f: 1.1,
    g: 0,
    h: true,
  });
});

test('a plan that is sent in another encoding is refused, and not read with its accents lost', async () => {
  const body = Buffer.from('- See "Café"', 'latin1');
  expect(await validate()[0].handle({ url: new URL('http://function/'), headers: {}, body })).toMatchObject({
    status: 422,
    body: expect.stringContaining('save it as UTF-8'),
  });
});

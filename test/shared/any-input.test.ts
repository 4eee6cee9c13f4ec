import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { readConfig } from '../../shared/config/read-config.ts';
import { readYaml } from '../../shared/input/yaml.ts';
import { validateIssue } from '../../shared/issue/validate-issue.ts';
import { readSentence, whyUnreadable } from '../../shared/plan/read-sentence.ts';
import { validatePlan } from '../../shared/plan/review-plan.ts';
import { redactor } from '../../shared/secret/redact.ts';
import { fenced, manifest, planOf } from '../support/coldstart.ts';
import { soupOf } from '../support/soup.ts';

const plan = (text) => validatePlan(text, 'plan', {});
const issue = (text) => validateIssue(text, {});

// biome-ignore format: word lists read best as paragraphs
const pieces = {
  sentence: ['See ', 'Click ', 'Clik ', 'Fill ', 'Request /', '"a" ', 'button ', 'the 2nd ', 'with ', 'JSON ', 'in ', 'text ', '"', "'", '`', '“', '\\', '(note: ', '[[', ']]', '.'],
  yaml: ['\n', '\n  ', '- ', ': ', '? ', '[', ']', '{', '}', ',', '"', '|', '#', '&a ', '*a ', '<<: ', '!!binary ', '!!set ', '---\n', '%YAML 1.1\n', 'checks', 'projects', 'steps', 'do', 'json', '__proto__', 'Reload', '.inf', '~'],
  issue: ['\n', '\n\n', '## AC\n', 'Done when: ', '- ', '  - ', '1. ', '[ ] ', '    ', '\t', '> ', '|', '\n|-|-|\n', '```', '```proof\n', '<!--', '-->', '<details>', '<summary>', '<li>', '**', 'AC1', 'Scenario: ', 'Given a', 'Then b', 'See "a"', 'Clik "a"', 'words'],
};

describe('whatever is written', () => {
  test.each([
    ['a plan', plan, pieces.yaml, 'plan'],
    ['an issue', issue, pieces.issue, 'plan'],
    ['a config', readConfig, pieces.yaml, 'config'],
  ])('%s is read, or has problems on lines that it has', async (_, read, soup, result) => {
    await fc.assert(
      fc.property(soupOf(soup, 25), (text) => {
        const reading = read(text);
        expect(reading[result] === undefined).toBe(reading.problems.length > 0);
        for (const { at, message } of reading.problems) {
          expect(Number(/^line (\d+)/.exec(at)[1])).toBeLessThanOrEqual(text.split(/\r|\n/).length + 1);
          expect(message).toMatch(/^\S/);
        }
      }),
      { seed: 11, numRuns: 600, examples: [['<summary><li><li>```proof\n']] },
    );
  });

  test('a sentence is read, or is told the nearest that would be', async () => {
    await fc.assert(
      fc.property(soupOf(pieces.sentence, 8), (text) => {
        expect(readSentence(text)?.kind ?? whyUnreadable(text)).toMatch(
          /^(step|cleanup|option)$|did you mean|the nearest form is: \w/,
        );
      }),
      { seed: 11, numRuns: 600 },
    );
  });

  test('data comes back from YAML and from JSON as the library reads it, through aliases too', async () => {
    await fc.assert(
      fc.property(
        fc.jsonValue({ maxDepth: 3 }),
        fc.constantFrom(stringify, JSON.stringify),
        (value, write) => {
          const source = write({ json: [value, { again: value }] });
          expect(readYaml(source, { typedKeys: ['json'] }).data).toEqual(parse(source));
        },
      ),
      { seed: 11, numRuns: 200, examples: [[[[false]], JSON.stringify]] },
    );
  });

  test('criteria are found whole and in order, in any list under any label, however the file is saved', async () => {
    const word = fc.constantFrom(
      'ticket',
      'café',
      '予約',
      '₹500',
      '18:00',
      '1.10',
      'a/b',
      '(soon)',
      '"Paid"',
      'R&D',
    );
    const words = fc.array(word, { minLength: 1, maxLength: 6 }).map((some) => `It shows ${some.join(' ')}`);
    const style = fc.record({
      label: fc.constantFrom('## Acceptance criteria', '**ACCEPTANCE CRITERIA**', 'done when:', 'AC\n==='),
      bullet: fc.constantFrom('- ', '* ', '+ ', '1. ', '1) ', '- [ ] ', '- [X] ', '• ', '-\t'),
      gap: fc.constantFrom('\n', '\n\n', '  \n'),
      end: fc.constantFrom('\n', '\r\n', '\r'),
      start: fc.constantFrom('', '\ufeff', 'Background.\n\n', '<!-- ## AC\n- No -->\n'),
    });
    await fc.assert(
      fc.property(
        fc.array(words, { minLength: 1 }),
        style,
        (criteria, { label, bullet, gap, end, start }) => {
          const text = `${start}${label}\n${criteria.map((one) => bullet + one).join(gap)}\n\n## Tasks\n- Code`;
          expect(issue(text.replaceAll('\n', end)).plan.checks.map(({ criterion }) => criterion)).toEqual(
            criteria,
          );
        },
      ),
      { seed: 11, numRuns: 200 },
    );
  });
});

test('an anchor may be used in each of many steps, and merged', () => {
  const steps = `- &see { do: expect_text, text: 007 }\n${'- { note: a, <<: *see, text: b }\n- *see\n'.repeat(49)}`;
  const { steps: read } = plan(steps).plan.checks[0];
  expect(read.slice(-2)).toEqual([
    { do: 'expect_text', text: 'b', note: 'a' },
    { do: 'expect_text', text: '007' },
  ]);
});

const many = (count, write) => Array.from({ length: count }, (_, at) => write(at)).join('');
const laughs = `a0: &a0 [x]\n${many(30, (at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]\n`)}`;

// Each of these takes a small part of a second. Work that grew with its square would outlast the timeout.
describe('at full size', { timeout: 20_000 }, () => {
  // biome-ignore format: a row a line
  test.each([
    ['a plan of open braces', plan, '{a: '.repeat(60_000), 'nested over 100 deep'],
    ['a plan of lists in lists', plan, '- '.repeat(120_000), 'nested over 100 deep'],
    ['a plan of closing brackets', plan, ']'.repeat(250_000), 'not valid YAML'],
    ['a plan whose aliases double', plan, laughs, 'aliases stand for over 1 MB'],
    ['a plan whose alias holds itself', plan, '- &a { do: expect_response, path: /, json: *a }', 'holds it'],
    ['a plan with a key twice', plan, 'title: a\nchecks: []\ntitle: b', '"title" is set twice'],
    ['a config of one key over and over', readConfig, 'a: b\n'.repeat(40_000), 'is set twice'],
    ['a config of unknown keys', readConfig, many(25_000, (at) => `k${at}:\n`), 'unknown field "k0"'],
    ['a config of wrong projects', readConfig, `projects: [${'a,'.repeat(40_000)}]`, 'must be a set of fields'],
    ['an account with too many steps', readConfig, `projects: [{ id: a, url: "http://a", accounts: { a: { steps: [${'Reload,'.repeat(101)}] } } }]`, '100 steps at most'],
    ['an issue of fences', issue, '```proof\n- Reload\n```\n'.repeat(10_000), 'the limit is 50'],
    ['an issue of markup', issue, '*a* ['.repeat(200_000), 'signs of markup'],
    ['an issue of tables with their cells left out', issue, `${'|a'.repeat(250)}\n${'|-'.repeat(250)}\n${'a\n'.repeat(250)}\n`.repeat(150), 'signs of markup'],
    ['an issue of list items in HTML', issue, `## AC\n<div>${'<li>Fine'.repeat(10_000)}`, 'the limit is 50'],
  ])('%s is refused with its cause', (_, read, text, cause) => {
    expect(read(text).problems.slice(0, 2).map(({ message }) => message).join()).toContain(cause);
  });

  // biome-ignore format: a row a line
  test.each([
    ['spaces', `${' '.repeat(1_000_000)}a`],
    ['tabs', `${'\t'.repeat(1_000_000)}a`],
    ['quotations in quotations', `${'>'.repeat(1_000_000)}a`],
    ['comments that never close', '<!--'.repeat(250_000)],
    ['a scenario that never ends', `Given ${'a'.repeat(18)}\n`.repeat(40_000)],
    ['a pasted log', '[12:00:01] INFO request_id=7 was answered, and nothing at all went wrong\n'.repeat(14_000)],
    ['JSON in a fence', fenced('{"a_b":[[1],[2]]},'.repeat(55_000))],
    ['a scenario with no Then', `Scenario: ${'Given '.repeat(170_000)}`],
  ])('criteria are found before a megabyte of %s', (_, text) => {
    expect(issue(`## AC\n- Fine\n\n## Notes\n\n${text}`).plan.checks).toMatchObject([{ criterion: 'Fine' }]);
  });

  test('a criterion may wrap over any number of lines, and hold quotes that never close', () => {
    expect(issue(`## AC\n${'a '.repeat(30)}${'\na'.repeat(45_000)}`).plan.checks).toHaveLength(1);
    expect(issue(`## AC\n${`- Fine\n  - ${'«a '.repeat(1200)}\n`.repeat(50)}`).plan.checks).toHaveLength(50);
  });

  test('a secret with a run in it is not sought in every way through a longer run', () => {
    const redact = redactor([`${'\\'.repeat(40)}x`, `a${' '.repeat(20)}b`]);
    const text = `${'\\'.repeat(50_000)}a${' '.repeat(50_000)}`;
    expect(redact(text)).toBe(text);
  });

  const readme = (text) => ({ 'README.md': `${text}\n\n${fenced('npm test')}` });
  // biome-ignore format: a row a line
  test.each([
    ['a heading of half a megabyte', readme(`## ${'a'.repeat(500_000)}\n${fenced('npm test\n'.repeat(1500))}`)],
    ['sections of ours that never end', readme('<!-- coldstart:begin -->\n'.repeat(40_000))],
    ['a script of spaces', { 'package.json': manifest({ test: `jest${' '.repeat(1_000_000)}a` }) }],
    ['a pipeline of brackets', { '.gitlab-ci.yml': ']'.repeat(1_000_000) }],
    ['a pipeline whose aliases double', { '.gitlab-ci.yml': laughs }],
  ])('Cold Start plans a project with %s', async (_, files) => {
    expect((await planOf({ 'package.json': manifest(), ...files })).runs).toContain('npm test');
  });

  test('Cold Start refuses a README of endless commands', async () => {
    const files = { 'package.json': manifest(), 'README.md': fenced(many(50_000, (at) => `mkdir a${at}\n`)) };
    await expect(planOf(files)).rejects.toThrow('over 2000 commands');
  });
});

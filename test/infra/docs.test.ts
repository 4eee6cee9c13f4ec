import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { editorSchema } from '../../infra/build/schema.ts';
import { options } from '../../infra/cli/options.ts';
import { commands, readInvocation } from '../../infra/cli/usage.ts';
import { configSchema } from '../../shared/config/config.ts';
import { readConfig } from '../../shared/config/read-config.ts';
import { commandTakers } from '../../shared/issue/commands.ts';
import { validateIssue } from '../../shared/issue/validate-issue.ts';
import { readSentence } from '../../shared/plan/read-sentence.ts';
import { validatePlan } from '../../shared/plan/review-plan.ts';
import { stepSchema } from '../../shared/plan/step.ts';
import { safeguards } from '../simulation/safeguards.ts';

const read = (path) => readFileSync(path, 'utf8');
const example = (path, language) => read(path).split(`\`\`\`${language}\n`)[1].split('```')[0];
const missing = (path, words) => words.filter((word) => !read(path).includes(word));
const pages = [
  'README.md',
  ...readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const spansIn = (text) => [...text.matchAll(/`([^`]+)`/g)].map(([, span]) => span);
const rowsOf = (path) =>
  [...read(path).matchAll(/^\| (.*) \|$/gm)].map(([, row]) => row.split(' | ').map((cell) => cell.trim()));
const sourceOf = (...folders) =>
  folders
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => path.endsWith('.ts'))
    .map(read)
    .join();

test('the examples are valid', () => {
  expect(validateIssue(example('README.md', 'markdown'), {})).toMatchObject({
    problems: [],
    plan: { checks: [{ steps: { length: 4 } }] },
  });
  expect(validatePlan(example('docs/plans.md', 'yaml'), 'plan', {}).problems).toEqual([]);
  expect(readConfig(example('docs/config.md', 'yaml')).problems).toEqual([]);
});

test.each(stepSchema.options.map(({ shape }) => [shape.do.value, shape]))(
  '%s is documented with its fields, and a sentence that reads as it',
  (verb, { do: _, note, timeout_ms, ...fields }) => {
    const [, listed, sentence] = rowsOf('docs/plans.md').find(([first]) => first === `\`${verb}\``);
    expect(spansIn(listed.replace(/\(.*?\)/g, '')).sort()).toEqual(
      Object.entries(fields)
        .map(([name, schema]) => (schema.safeParse(undefined).success ? `${name}?` : name))
        .sort(),
    );
    expect(stepSchema.parse(readSentence(sentence.slice(1, -1)).fields).do).toBe(verb);
  },
);

test('every command and option is documented, each option on the commands that take it', () => {
  const flags = Object.keys(options).filter((name) => name !== 'version');
  expect(
    missing('docs/command.md', [
      ...[...commands.keys()].map((name) => `proof ${name}`),
      ...flags.map((name) => `--${name}`),
    ]),
  ).toEqual([]);
  for (const [written, on] of rowsOf('docs/command.md').filter(([first]) => first.startsWith('`--')))
    for (const [, flag] of written.matchAll(/--([\w-]+)/g)) {
      const takers = [...commands].filter(([, command]) => command.options.includes(flag));
      expect(spansIn(on).sort(), flag).toEqual(takers.map(([name]) => name).sort());
    }
});

test('every command line in the docs has only options that its command takes', () => {
  const lines = pages.flatMap((page) => [
    ...read(page).matchAll(/(?:`|^ *)(?:proof|npm run -s proof --) ([a-z]+)([^`#\n]*)/gm),
  ]);
  expect(lines.length).toBeGreaterThan(50);
  for (const [line, name, rest] of lines) {
    const { takes } = commands.get(name) ?? expect.fail(line);
    const flags = [...rest.matchAll(/--([\w-]+)/g)].map(([flag, key]) =>
      options[key]?.takes ? `${flag}=x` : flag,
    );
    expect(() => readInvocation([name, ...(takes ? ['x'] : []), ...flags]), line).not.toThrow();
  }
});

test('every setting is documented, and every documented key is a setting', () => {
  const keysOf = (schema) =>
    [schema.items, schema.additionalProperties]
      .flatMap((inner) => (inner instanceof Object ? keysOf(inner) : []))
      .concat(
        Object.entries(schema.properties ?? {}).flatMap(([key, inner]) => [
          key,
          ...(/^(steps|dismiss|mask)$/.test(key) ? [] : keysOf(inner)),
        ]),
      );
  const keys = keysOf(z.toJSONSchema(configSchema, { io: 'input', unrepresentable: 'any' }));
  const text = ['config', 'cold-start', 'compass'].map((page) => read(`docs/${page}.md`)).join();
  expect(keys).toContain('budget_seconds');
  expect(keys.filter((key) => !new RegExp(`[\`.\n]${key}[\`.:]`).test(text))).toEqual([]);
  const documented = rowsOf('docs/config.md')
    .filter(([first]) => /^`[a-z]/.test(first))
    .flatMap(([first]) => spansIn(first).flatMap((path) => path.split('.')));
  expect(documented.filter((key) => !keys.includes(key))).toEqual([]);
});

test('every variable, comment and kind of record is documented', () => {
  const source = sourceOf('shared', 'functions', 'infra/cli', 'infra/local');
  const all = pages.map(read).join();
  const variables = new Set(source.match(/\bPROOF_(?!SECRET_)[A-Z_]+[A-Z]\b/g));
  expect([...variables].filter((name) => !all.includes(name))).toEqual([]);
  expect(
    Object.keys(commandTakers).filter((name) => !new RegExp(`(\`|BOT |start )${name}\\b`).test(all)),
  ).toEqual([]);
  const kinds = [...source.matchAll(/= kind\(\s*'([\w-]+)'/g)].map(([, name]) => `\`${name}\``);
  expect([kinds.length > 20, missing('docs/architecture.md', kinds)]).toEqual([true, []]);
});

test('the on-call page has the headline of every note and alert', () => {
  const source = sourceOf(
    ...['clerk', 'replay', 'fixer', 'guard'].map((name) => `functions/${name}`),
    'shared',
  );
  const headlines = [...source.matchAll(/(?:md`\*\*|title: md`)(?:\$\{\w+\} )?([a-z][^*`$]*)/gi)]
    .map(([, words]) => words.trim())
    .filter((words) => !words.endsWith(':'));
  expect([headlines.length > 30, missing('docs/on-call.md', headlines)]).toEqual([true, []]);
});

test('every link leads to a file and a heading, and the README to every page', () => {
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, path, anchor]) => {
      const file = path ? join(dirname(page), path) : page;
      return existsSync(file) && (!anchor || anchorsOf(file).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect([broken, missing('README.md', pages.slice(1))]).toEqual([[], []]);
});

test('each of the ten promises names a test, and every safeguard is counted under one', () => {
  const promises = rowsOf('docs/promises.md').filter(([first]) => /^\d+\. /.test(first));
  expect(promises.map(([, tests]) => tests.includes('](../test/'))).toEqual(Array(10).fill(true));
  expect(promises.reduce((sum, row) => sum + Number(row.at(-1)), 0)).toBe(Object.keys(safeguards).length);
});

test('proof.schema.json is up to date: npm run schema', () => {
  expect(JSON.parse(read('proof.schema.json'))).toEqual(editorSchema());
});

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { editorSchema } from '../../infra/build/schema.ts';
import { options } from '../../infra/cli/options.ts';
import { commands } from '../../infra/cli/usage.ts';
import { configSchema, projectSchema } from '../../shared/config/config.ts';
import { readConfig } from '../../shared/config/read-config.ts';
import { validateIssue } from '../../shared/issue/validate-issue.ts';
import { readSentence } from '../../shared/plan/read-sentence.ts';
import { validatePlan } from '../../shared/plan/review-plan.ts';
import { stepSchema, verbs } from '../../shared/plan/step.ts';

const read = (path) => readFileSync(path, 'utf8');
const example = (path, language) => read(path).split(`\`\`\`${language}\n`)[1].split('```')[0];

test('the examples are valid', () => {
  expect(validateIssue(example('README.md', 'markdown'), {})).toMatchObject({
    problems: [],
    plan: { checks: [{ steps: { length: 4 } }] },
  });
  expect(validatePlan(example('docs/plans.md', 'yaml'), 'plan', {}).problems).toEqual([]);
  expect(readConfig(example('docs/config.md', 'yaml')).problems).toEqual([]);
});

test.each(verbs)('%s is documented with a sentence that reads as it', (verb) => {
  const [, sentence] = new RegExp(`^\\| \`${verb}\` .*\\| \`(.*)\` +\\|$`, 'm').exec(read('docs/plans.md'));
  expect(stepSchema.parse(readSentence(sentence).fields).do).toBe(verb);
});

test('every command, option and setting is documented', () => {
  const missing = (path, words) => words.filter((word) => !read(path).includes(word));
  const flags = Object.keys(options).filter((name) => name !== 'version');
  expect(
    missing('docs/command.md', [
      ...[...commands.keys()].map((name) => `proof ${name}`),
      ...flags.map((name) => `--${name}`),
    ]),
  ).toEqual([]);
  expect(missing('docs/config.md', Object.keys({ ...configSchema.shape, ...projectSchema.shape }))).toEqual(
    [],
  );
});

test('proof.schema.json is up to date: npm run schema', () => {
  expect(JSON.parse(read('proof.schema.json'))).toEqual(editorSchema());
});

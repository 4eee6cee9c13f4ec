import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { validateIssue } from '../../shared/issue/validate-issue.ts';
import { validatePlan } from '../../shared/plan/review-plan.ts';

const rows = readFileSync('docs/limits.md', 'utf8').split('\n');
const scales = { KB: 1024, MB: 1024 * 1024 };
const plan = (value) => validatePlan(typeof value === 'string' ? value : JSON.stringify(value), 'plan', {});
const issue = (text) => validateIssue(text, {});
const see = { do: 'expect_text', text: 'a' };
const times = (count, one) => Array.from({ length: count }, () => one);

// biome-ignore format: a row a line
test.each([
  ['A plan', 'KB', (size) => plan('- See "a"\n#'.padEnd(size))],
  ['A plan', 'checks', (size) => plan({ checks: times(size, { criterion: 'a', steps: [see] }) })],
  ['A check, or an account', 'steps', (size) => plan(times(size, see))],
  ['A sentence', 'characters', (size) => plan([`${'See "'.padEnd(size - 1, 'a')}"`])],
  ['A timeout', 'ms', (size) => plan([{ ...see, timeout_ms: size }])],
  ['An issue', 'MB', (size) => issue('a'.repeat(size))],
  ['An issue', 'criteria', (size) => issue(`## AC\n${'- Fine\n'.repeat(size)}`)],
  ['An issue', '`proof` fences', (size) => issue('```proof\n- See "a"\n```\n'.repeat(size))],
  ['An issue', 'KB', (size) => issue(`\`\`\`proof\n${'- See "a"\n#'.padEnd(size - 1, 'a')}\n\`\`\``)],
  ["An issue's Markdown", 'lines', (size) => issue('\n'.repeat(size - 1))],
])('%s may have as many %s as the page says, and one more is refused by that number', (what, unit, read) => {
  const row = rows.find((line) => line.split('|')[1]?.trim() === what);
  const [, written] = new RegExp(`(\\d[\\d,]*) ${unit}`).exec(row);
  const number = written.replaceAll(',', '');
  const size = Number(number) * (scales[unit] ?? 1);
  expect(read(size).problems).toEqual([]);
  expect(read(size + 1).problems[0].message.replaceAll(',', '')).toMatch(new RegExp(`\\b${number}\\b`));
});

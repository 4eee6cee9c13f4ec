import { structuredPatch } from 'diff';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEdits, fingerprintOf } from '../../functions/fixer/edits.ts';
import { changesSince } from '../../infra/cli/git-diff.ts';
import { pipelineFiles, protection } from '../../shared/fix/protected.ts';
import { fileChangeSchema } from '../../shared/forge/gitlab/diffs.ts';
import { repositoryIn } from '../support/git.ts';
import { folderWith } from '../support/scratch.ts';
import { soupOf } from '../support/soup.ts';

const content = soupOf(
  ['\n', '\n', '\r\n', '\r', '+', '-', '--- a', '+++ b', '@@ -1 +1 @@', '\\ No', 'a'],
  30,
);
const unprotected = protection([], []);

test("GitLab's diff counts each line that goes or comes, whatever it holds", async () => {
  await fc.assert(
    fc.property(content, content, fc.constantFrom('', '--- a/x\n+++ b/x\n'), (before, after, head) => {
      fc.pre(before !== after);
      const { hunks } = structuredPatch('x', 'x', before, after);
      const diff = head + hunks.map(({ lines }) => `@@ -1 +1 @@\n${lines.join('\n')}\n`).join('');
      const changed = hunks.reduce(
        (sum, { oldLines, newLines, lines }) =>
          sum + oldLines + newLines - 2 * lines.filter((line) => line[0] === ' ').length,
        0,
      );
      expect(
        fileChangeSchema.parse({ old_path: 'x', new_path: 'x', a_mode: '100644', b_mode: '100644', diff }),
      ).toMatchObject({ lines: changed, oddity: undefined });
    }),
    { seed: 5, numRuns: 200 },
  );
});

test('a diff with no hunk in it never passes for a small one', async () => {
  await fc.assert(
    fc.property(soupOf(['\n', '+a', '-a', '@@', 'Binary files differ']), (diff) => {
      fc.pre(!diff.includes('@@ '));
      const change = { old_path: 'x', new_path: 'x', a_mode: '100644', b_mode: '100644', diff };
      expect(fileChangeSchema.parse(change).oddity).toBeDefined();
    }),
    { seed: 5, numRuns: 100 },
  );
});

test("git's diff gives each file with its own lines, whatever it is called", async () => {
  const name = fc.string({ unit: fc.constantFrom(...':\t\n -"\\{}=>é1R'), minLength: 1, maxLength: 6 });
  const [names] = await fc.sample(fc.uniqueArray(name, { minLength: 60, maxLength: 60 }), {
    seed: 5,
    numRuns: 1,
  });
  const lines = (at) => `line of file ${at}\n`.repeat(at + 1);
  const moved = names.slice(0, 20);
  const { folder, commit } = repositoryIn(
    folderWith(),
    Object.fromEntries(moved.map((one, at) => [`${one}.old`, lines(at)])),
  );
  commit(
    Object.fromEntries([
      ...moved.map((one) => [`${one}.old`, null]),
      ...names.map((one, at) => [one, lines(at)]),
    ]),
  );
  expect(new Set(await changesSince(folder, 'main'))).toEqual(
    new Set(
      names.map((one, at) =>
        at < 20 ? { paths: [`${one}.old`, one], lines: 0 } : { paths: [one], lines: at + 1 },
      ),
    ),
  );
});

test('an edit changes the one place that it names, or is refused', async () => {
  const piece = soupOf(['a', 'b', '\n', '$&', '$1', '\\'], 4).map((text) => text.replace(/[^ -~\n]/g, ''));
  await fc.assert(
    fc.property(
      piece,
      piece,
      piece,
      piece,
      fc.constantFrom('\n', '\r\n'),
      (head, find, replace, tail, end) => {
        fc.pre(find !== '' && find !== replace);
        const file = (middle) => `${head}${middle}${tail}\n`.replaceAll('\n', end);
        const [before, sought] = [file(find), find.replaceAll('\n', end)];
        const outcome = applyEdits(
          [{ path: 'a.js', find, replace }],
          new Map([['a.js', before]]),
          unprotected,
        );
        expect(outcome).toEqual(
          before.indexOf(sought) === before.lastIndexOf(sought)
            ? { files: { 'a.js': file(replace) } }
            : { problems: ['a.js holds the text to find more than once'] },
        );
      },
    ),
    { seed: 5, numRuns: 300 },
  );
});

test('two rewrites of a whole file are told apart, without comparing each line with each', () => {
  const shown = new Map([['a.js', 'a\nb\n'.repeat(20_000)]]);
  const [one, other] = ['b\nc\nc\n', 'c\nb\nd\n'].map((lines) =>
    fingerprintOf({ 'a.js': lines.repeat(20_000) }, shown),
  );
  expect(one).not.toBe(other);
});

test.each([
  ['through an alias', '.ours: &ours [deploy/steps.yml]\ninclude: *ours', false],
  ['after a header', 'spec: { inputs: {} }\n---\ninclude: deploy/steps.yml\na: !reference [b, c]', false],
  ['in a file that does not parse', 'include: [deploy/steps.yml', true],
  ['in a file that is nested too deeply', '? '.repeat(100_000), true],
  ['among too many', `include: [${Array.from({ length: 30 }, (_, at) => `${at}.yml`)}]`, true],
])('a file that the pipeline may include %s is protected', async (_, source, all) => {
  const isProtected = protection(
    [],
    await pipelineFiles('ci.yml', async (path) => (path === 'ci.yml' ? source : '')),
  );
  expect(['deploy/steps.yml', 'locales/en.yml', 'app.js'].map(isProtected)).toEqual([
    'the pipeline',
    all ? 'the pipeline' : undefined,
    undefined,
  ]);
});

import { describe, expect, test } from 'vitest';
import { mechanical } from '../../../functions/compass/resolve/mechanical.ts';
import { proof } from '../../support/command.ts';
import { repositoryIn } from '../../support/git.ts';
import { folderWith } from '../../support/scratch.ts';

describe('a resolution is offered', () => {
  const resolved = (path, ...sides) => {
    const [base, ours, theirs] = sides.map((text) => (text ? text.split('\n') : []));
    return mechanical(path, { base, ours, theirs })?.lines.join('\n');
  };

  test.each([
    ['a.ts', '', "import a from 'a';", "import b from 'b';", "import a from 'a';\nimport b from 'b';"],
    [
      'a.ts',
      "import { a, z } from 'x';",
      "import { a, b, z } from 'x';",
      "import { a, c } from 'x';",
      "import { a, b, c } from 'x';",
    ],
    [
      'a.py',
      'from x import a',
      'from x import a, b',
      'from x import a\nimport os',
      'from x import a, b\nimport os',
    ],
    [
      'package.json',
      '"a": "1"',
      '"a": "1",\n"b": "2"',
      '"a": "1",\n"c": "3"',
      '"a": "1",\n"b": "2",\n"c": "3"',
    ],
    ['a.js', '', "  'b',", "  'c',", "  'b',\n  'c',"],
    ['requirements.txt', 'a==1\nb==1', 'a==2\nb==1', 'a==1\nb==2', 'a==2\nb==2'],
    ['CHANGELOG.md', '', '- One', '- Two', '- One\n- Two'],
  ])('for %s: %j, %j and %j', (path, base, ours, theirs, expected) => {
    expect(resolved(path, base, ours, theirs)).toBe(expected);
  });

  test.each([
    ['two values for one key', 'package.json', '"a": "1",', '"a": "2",', '"a": "3",'],
    ['one name from two places', 'a.ts', '', "import { a } from 'x';", "import { a } from 'y';"],
    ['two moves of one import', 'a.ts', "import a from 'x';", "import b from 'y';", "import c from 'z';"],
    ['statements', 'a.ts', 'return 1;', 'return 2;', 'return 3;'],
    ['bare names in code', 'a.py', '', 'pass', 'continue'],
    ['prose', 'README.md', '', 'One.', 'Two.'],
  ])('but not for %s', (_, ...sides) => {
    expect(resolved(...sides)).toBeUndefined();
  });
});

test('proof compass resolve explains each conflict, and leaves the repository as it was', async () => {
  const version = (rate) => ({
    'tax.js': `export const rate = ${rate};\n`,
    'package-lock.json': `${rate}\n`,
  });
  const { folder, git, commit } = repositoryIn(folderWith(), { ...version(1), 'old.js': 'old\n' });
  commit({ ...version(2), 'old.js': 'older\n' });
  git('switch', '-q', 'main');
  commit({ ...version(3), 'old.js': null });
  git('switch', '-q', 'fix');
  const stock = () => git('count-objects') + git('status', '--porcelain');
  const before = stock();

  const { json, status } = await proof(folder, 'compass resolve --base main --json');
  expect([status, stock()]).toEqual([0, before]);
  expect(json.conflicts).toMatchObject([
    { path: 'old.js', kind: 'modify/delete', ours: 'older\n', theirs: '' },
    { path: 'package-lock.json', regenerate: 'npm install' },
    { path: 'tax.js', kind: 'content', ours: 'export const rate = 2;', theirs: 'export const rate = 3;' },
  ]);
  const { stdout } = await proof(folder, 'compass resolve --base main --markdown');
  expect(stdout).toContain('git merge main\n');
  expect(stdout).toContain('git checkout --theirs -- package-lock.json\nnpm install\n');
  expect(stdout).toContain('I changed nothing, and ran no tests');
});

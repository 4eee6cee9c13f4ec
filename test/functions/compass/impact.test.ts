import { describe, expect, test } from 'vitest';
import { mapOf } from '../../../functions/compass/code/map.ts';
import { impactOf } from '../../../functions/compass/impact/impact.ts';
import { impactNote } from '../../../functions/compass/impact/note.ts';
import { citing } from '../../../functions/compass/notes/words.ts';
import { treeOf } from '../../support/compass.ts';

/** Long enough that a file with it at its end is read only as far as its imports at first. */
const padding = (path) => `\n\n${(path.endsWith('.py') ? '# padding\n' : '// padding\n').repeat(100)}`;
const isCode = (path) => /\.(py|[cm]?[jt]sx?)$/.test(path);

async function impact(files, edits) {
  const changes = Object.keys(edits).map((path) => ({
    path,
    before: isCode(path) ? (files[path] ?? '') : undefined,
  }));
  const after = Object.entries({ ...files, ...edits });
  const padded = after.map(([path, text]) => [
    path,
    isCode(path) && text ? text.replace(/\n(?!import|from|\s|\}|$)/, '\n\n') + padding(path) : text,
  ]);
  const found = await impactOf(treeOf(Object.fromEntries(padded)), changes);
  return { ...found, paths: found.affected.map(({ path }) => path) };
}

const two = 'export const a = () => 1;\nexport const b = () => 2;\n';
const changeA = (path = 'lib.ts') => ({ [path]: two.replace('1', '10') });
const user = (name, from) => `import { ${name} } from '${from}';\nexport const use = () => ${name}();\n`;

describe('follows a changed symbol, and no other', () => {
  test.each([
    ['a named re-export', "export { a, b } from './lib';"],
    ['a star', "export * from './lib';"],
    ['an import that is exported again', "import { a, b } from './lib';\nexport { a, b };"],
    ['a require', "module.exports = require('./lib');"],
    ['a spread', "module.exports = { ...require('./lib') };"],
  ])('through %s', async (_, barrel) => {
    const files = {
      'lib.ts': two,
      'all.ts': barrel,
      'wants-a.ts': user('a', './all'),
      'wants-b.ts': user('b', './all'),
    };
    const { paths, via } = await impact(files, changeA());
    expect(paths).toEqual(['all.ts', 'wants-a.ts']);
    expect(via('wants-a.ts')).toEqual(['lib.ts', 'all.ts']);
  });

  test.each([
    ['a namespace', "import * as lib from './lib';\nexport const use = () => lib.NAME();"],
    ['another name', "import { NAME as other } from './lib.js';\nexport const use = () => other();"],
    ['a whole require', "const lib = require('./lib');\nexports.use = () => lib.NAME();"],
    ['a part of a require', "const { NAME } = require('./lib');\nexports.use = () => NAME();"],
    [
      'a late import',
      "export const x = 1;\nexport async function use() { const { NAME } = await import('./lib'); }",
    ],
    ['JSX', "import * as Lib from './lib';\nexport const Use = () => <Lib.NAME />;"],
  ])('by %s', async (_, text) => {
    const files = {
      'lib.ts': two,
      'a.tsx': text.replaceAll('NAME', 'a'),
      'b.tsx': text.replaceAll('NAME', 'b'),
    };
    expect((await impact(files, changeA())).paths).toEqual(['a.tsx']);
  });

  test('to any depth, and round a cycle', async () => {
    const files = { 'f0.ts': "import { use as last } from './f40';\nexport const use = () => last(1);\n" };
    for (let at = 1; at <= 40; at++)
      files[`f${at}.ts`] =
        `import { use as inner } from './f${at - 1}';\nexport const use = () => inner();\n`;
    const { paths, via, risk } = await impact(files, { 'f0.ts': files['f0.ts'].replace('(1)', '(2)') });
    expect([paths.length, via('f40.ts').length, risk]).toEqual([40, 40, 'high']);
  });

  test('from a private helper to the export that calls it', async () => {
    const lib = 'const one = () => 1;\nexport const a = () => one();\nexport const b = () => 2;\n';
    const files = { 'lib.ts': lib, 'x.ts': user('a', './lib'), 'y.ts': user('b', './lib') };
    expect((await impact(files, { 'lib.ts': lib.replace('=> 1', '=> 3') })).paths).toEqual(['x.ts']);
  });

  test('but not to a local name that hides it', async () => {
    const middle = "import { a } from './lib';\nexport const use = (a) => a();\n";
    const files = {
      'lib.ts': two,
      'middle.ts': middle,
      'top.ts': user('use', './middle').replace('const use', 'const top'),
    };
    expect((await impact(files, changeA())).paths).toEqual(['middle.ts']);
  });
});

test.each([
  ['a comment', `// Why.\n${two.replace(';\n', '; /* and how */\n')}`],
  ['a move', 'export const b = () => 2;\n\n\nexport const a = () => 1;\n'],
  ['other line ends', two.replaceAll('\n', '\r\n')],
])('%s reaches nothing', async (_, text) => {
  const { paths, risk } = await impact({ 'lib.ts': two, 'x.ts': user('a', './lib') }, { 'lib.ts': text });
  expect([paths, risk]).toEqual([[], 'low']);
});

test.each([
  ['an export that is removed', { 'lib.ts': 'export const b = () => 2;\n' }, ['x.ts']],
  ['a file that is deleted', { 'lib.ts': null }, ['x.ts', 'y.ts']],
  ['code that runs on loading', { 'lib.ts': `${two}console.log(1);\n` }, ['x.ts', 'y.ts']],
  ['a file that no longer parses', { 'lib.ts': `${two}}}` }, ['x.ts', 'y.ts']],
])('%s reaches those who depend on it', async (_, edits, paths) => {
  const files = { 'lib.ts': two, 'x.ts': user('a', './lib'), 'y.ts': user('b', './lib') };
  expect((await impact(files, edits)).paths).toEqual(paths);
});

describe('finds a file', () => {
  const workspace = (manifest) => ({
    'package.json': { workspaces: ['packages/*'] },
    'packages/core/package.json': { name: '@shop/core', ...manifest },
  });
  test.each([
    [
      'by a path alias, from JavaScript',
      '@/lib',
      'src/lib.ts',
      { 'tsconfig.json': '{ // so\n"compilerOptions": { "paths": { "@/*": ["./src/*"], } } }' },
    ],
    [
      'by an inherited alias',
      '~core',
      'core/index.ts',
      {
        'tsconfig.json': { extends: './tsconfig.base.json' },
        'tsconfig.base.json': { compilerOptions: { paths: { '~core': ['core'] } } },
      },
    ],
    [
      'under a base folder',
      'tools/lib',
      'src/tools/lib.ts',
      { 'jsconfig.json': { compilerOptions: { baseUrl: 'src' } } },
    ],
    [
      "by a manifest's imports",
      '#lib',
      'src/lib.js',
      { 'package.json': { imports: { '#lib': './src/lib.js' } } },
    ],
    [
      'in a workspace that is not built',
      '@shop/core',
      'packages/core/src/index.ts',
      workspace({ main: 'dist/index.js' }),
    ],
    [
      "by a workspace's exports",
      '@shop/core/money',
      'packages/core/src/cash.ts',
      workspace({ exports: { './money': { import: './src/cash.ts' } } }),
    ],
    [
      "in pnpm's workspace",
      '@shop/core',
      'libs/core/index.ts',
      {
        'pnpm-workspace.yaml': 'packages:\n  - libs/*',
        'package.json': { dependencies: { '@shop/core': '^1' } },
        'libs/core/package.json': { name: '@shop/core' },
      },
    ],
    ['beside its declarations', './lib', 'lib.js', { 'lib.d.ts': 'export function a(): number;' }, 'x.ts'],
  ])('%s', async (_, specifier, path, more, importer = 'x.js') => {
    const { paths, looseEnds } = await impact(
      { ...more, [path]: two, [importer]: user('a', specifier) },
      changeA(path),
    );
    expect([paths, looseEnds]).toEqual([[importer], []]);
  });

  test('but not one that only has the name of a package', async () => {
    const files = {
      'package.json': { dependencies: { debug: '^4' } },
      'tsconfig.json': { compilerOptions: { baseUrl: '.' } },
      'debug.ts': two,
      'x.ts': user('a', 'debug'),
    };
    expect((await impact(files, changeA('debug.ts'))).paths).toEqual([]);
  });

  test("from a component's script", async () => {
    const view = `<template><p>{{ a() }}</p></template>\n<script setup lang="ts">\nimport { a } from './lib';\n</script>`;
    const files = {
      'lib.ts': two,
      'View.vue': view,
      'page.ts': "import View from './View.vue';\nexport default [View];",
    };
    expect((await impact(files, changeA())).paths).toEqual(['View.vue', 'page.ts']);
  });
});

test('a change passes through a file that does not parse', async () => {
  const broken = `${user('a', './lib')}}}`;
  const files = { 'lib.ts': two, 'broken.ts': broken, 'top.ts': "export { use } from './broken';" };
  expect(await impact(files, changeA())).toMatchObject({
    paths: ['broken.ts', 'top.ts'],
    unread: ['broken.ts'],
  });
});

test('lists the tests that a JSON file reaches through a workspace', async () => {
  const files = {
    'package.json': { workspaces: ['packages/*'], devDependencies: { vitest: '1' } },
    'packages/rates/package.json': { name: 'rates', private: true, main: 'index.js' },
    'packages/rates/rates.json': '{}',
    'packages/rates/index.js': "const rates = require('./rates.json');\nexports.a = () => rates;\n",
    'test/rates.test.js': user('a', 'rates'),
    'test/other.test.js': 'export {};',
  };
  const { tests, commands, risk } = await impact(files, { 'packages/rates/rates.json': '{ "a": 1 }' });
  expect([tests, commands, risk]).toEqual([
    ['test/rates.test.js'],
    ['npx vitest run test/rates.test.js'],
    'low',
  ]);
});

test('a file that is no code is no test, whatever its name', async () => {
  expect((await impact({}, { 'tests.yaml': '', 'test/data.json': '' })).tests).toEqual([]);
});

test('a test that takes a namespace tests only what it names', async () => {
  const files = {
    'lib.ts': two,
    'lib.test.ts': "import * as lib from './lib';\ndescribe('lib', () => lib.b());\n",
  };
  expect((await impact(files, changeA())).tests).toEqual([]);
  const { symbols, tests } = await impact(files, { 'lib.ts': two.replace(/\d/g, '7') });
  expect([symbols.map(({ tested }) => tested), tests]).toEqual([[false, true], ['lib.test.ts']]);
});

test('owns up to imports that it cannot follow, wherever they stand', async () => {
  const text = `import fs from 'node:fs';\nimport './gone';\n${padding('')}import('file://' + name);\nrequire('undeclared');\n`;
  const { looseEnds } = await impact({ 'lib.ts': two, 'x.js': text }, changeA());
  expect(looseEnds.map(({ specifier }) => specifier)).toEqual(['./gone', 'undeclared', undefined]);
});

test('an import in a string or a comment is no edge, however far a file is read', async () => {
  const text = `const sample = \`\n\nimport './lib';\n\nexport {};\n\`;\n/*\n\nrequire('./lib');\n\nx\n*/${padding('')}`;
  for (const extent of ['imports', 'whole'])
    expect((await mapOf(treeOf({ 'lib.js': two, 'x.js': text }), extent)).importers.size).toBe(0);
});

test.each([
  [4, true, 'low'],
  [4, false, 'medium'],
  [5, true, 'medium'],
  [15, true, 'medium'],
  [16, true, 'high'],
])('%i affected files, all tested: %s, is %s risk', async (count, allTested, risk) => {
  const files = { 'lib.ts': two };
  for (let at = 0; at < count; at++) {
    files[`f${at}.ts`] = user('a', './lib');
    if (allTested || at > 0) files[`f${at}.test.ts`] = `import { use } from './f${at}';\nuse();\n`;
  }
  expect((await impact(files, changeA())).risk).toBe(risk);
});

test.each([
  ['a command', { 'package.json': { bin: { shop: 'dist/lib.js' } } }],
  ['the start script', { 'package.json': { scripts: { start: 'tsx src/lib.ts' } } }],
  ["the package's entry", { 'package.json': { main: 'src/lib.ts' } }],
  ["the page's script", { 'index.html': '<script type="module" src="/src/lib.ts"></script>' }],
])('a change to %s is high risk', async (why, more) => {
  const { risk, entryPoints } = await impact({ ...more, 'src/lib.ts': two }, changeA('src/lib.ts'));
  expect([risk, entryPoints]).toEqual(['high', [{ path: 'src/lib.ts', why }]]);
});

describe('in Python', () => {
  const lib = 'def a():\n    return 1\n\n\ndef b():\n    return 2\n';
  const project = {
    'pyproject.toml': '',
    'src/shop/__init__.py': 'from .lib import a, b\n',
    'src/shop/lib.py': lib,
  };
  const edit = { 'src/shop/lib.py': lib.replace('1', '10') };

  test.each([
    ['from .lib import NAME\ndef use():\n    return NAME()\n'],
    ['from shop import (\n    NAME as other,\n)\ndef use():\n    return other()\n'],
    ['from . import lib\ndef use():\n    return lib.NAME()\n'],
    ['import shop.lib\ndef use():\n    return shop.lib.NAME()\n'],
    ['import os\ndef use():\n    from shop.lib import NAME\n    return NAME()\n'],
  ])('follows %j', async (text) => {
    const users = {
      'src/shop/x.py': text.replaceAll('NAME', 'a'),
      'src/shop/y.py': text.replaceAll('NAME', 'b'),
    };
    expect((await impact({ ...project, ...users }, edit)).paths.sort()).toEqual([
      'src/shop/__init__.py',
      'src/shop/x.py',
    ]);
  });

  test('reaches a test by its fixtures', async () => {
    const tests = {
      'tests/conftest.py': 'from shop import a\n@fixture\ndef one():\n    return a()\n',
      'tests/test_one.py': 'def test_one(one):\n    assert one\n',
    };
    expect((await impact({ ...project, ...tests }, edit)).commands).toEqual([
      'python -m pytest tests/test_one.py',
    ]);
  });

  test('a docstring is no change', async () => {
    const documented = { 'src/shop/lib.py': lib.replace('a():\n', 'a():\n    """One."""\n') };
    expect((await impact(project, documented)).paths).toEqual([]);
  });
});

test('the note opens three levels, folds the rest, and says what it cannot see', async () => {
  const files = { 'f0.ts': two.replace('a =', 'use ='), 'main.go': '' };
  for (let at = 1; at <= 5; at++)
    files[`f${at}.ts`] = `import { use as inner } from './f${at - 1}';\nexport const use = () => inner();\n`;
  const found = await impact(files, { 'f0.ts': files['f0.ts'].replace('1', '3'), 'main.go': 'package main' });
  const [open, folded] = impactNote(found, citing()).source.split('<details>');
  expect(open).toContain('`f0.ts` → `f1.ts` → `f2.ts` → `use` in `f3.ts:3`, **untested**');
  expect(open).toContain('**no test reaches it**');
  expect(open).not.toContain('`f4.ts');
  expect(folded).toContain('`f5.ts:3`');
  expect(folded).toContain("I can't see into 1 file in Go");
});

// biome-ignore format: a row a line
test.each([
  ['lib.js', { 'lib.js': 'exports.a = () => 1;\n', 'index.js': "module.exports = require('./lib');\n", 'a.test.js': "const lib = require('./index');\nlib.a();\n" }],
  ['lib.py', { 'lib.py': 'def a():\n    return 1\n', 'test_a.py': 'import lib\n\ndef test_a():\n    lib.a()\n' }],
])('a test that takes all of %s tests the name that it uses', async (path, files) => {
  const { symbols } = await impact(files, { [path]: files[path].replace('1', '2') });
  expect(symbols).toMatchObject([{ tested: true }]);
});

test('a project that is large enough to be read on several cores loses no file', async () => {
  const [long, files] = [`// ${'words '.repeat(5000)}\n`, { 'f0.ts': two }];
  for (let at = 1; at <= 120; at++)
    files[`f${at}.ts`] = `import { a as b } from './f${at - 1}';\n${long}export const a = () => b();\n`;
  const { paths, unread } = await impact(files, changeA('f0.ts'));
  expect([paths, unread]).toEqual([Object.keys(files).slice(1), []]);
});

import { expect, test } from 'vitest';
import { mapOf } from '../../../functions/compass/code/map.ts';
import { impactOf } from '../../../functions/compass/impact/impact.ts';
import { treeOf } from '../../support/compass.ts';

/** The files that are affected when the 1 in `path` becomes a 3. */
async function affected(files, path) {
  const tree = treeOf({ ...files, [path]: files[path].replace('1', '3') });
  const found = await impactOf(tree, [{ path, before: files[path] }]);
  expect([found.unread, found.looseEnds]).toEqual([[], []]);
  return found.affected.map((one) => one.path).sort();
}

const lib = 'export const a = () => 1;\nexport const b = () => 2;\n';
const user = (from) => `import { a } from '${from}';\nexport const use = () => a();\n`;
const python = 'def a():\n    return 1\n\ndef b():\n    return 2\n';

test('a file that passes a name on with a star is affected, though nobody takes it from there', async () => {
  const files = { 'lib.ts': lib, 'x.ts': "export * from './lib';", 'y.ts': "export * from './x';" };
  expect(await affected(files, 'lib.ts')).toEqual(['x.ts', 'y.ts']);
});

test.each([
  'module.exports = { a() { return 1; }, b() { return this.a(); }, c() {} };',
  'exports.a = () => 1;\nexports.b = function () { return this.a(); };\nexports.c = () => {};',
  'const a = () => 1;\nconst b = () => module.exports.a();\nmodule.exports = { a, b, c() {} };',
])('CommonJS calls its own exports: %s', async (text) => {
  const wants = (name) => `exports.use = require('./lib').${name};`;
  expect(await affected({ 'lib.js': text, 'b.js': wants('b'), 'c.js': wants('c') }, 'lib.js')).toEqual([
    'b.js',
  ]);
});

test.each([
  ['x.ts', "import { a } from './lib';\nexport @a() class X { constructor(@a() y) {} }"],
  ['x.js', `import b from 'node:b' assert { type: 'json' };\n${user('./lib')}`],
  ['x.ts', "export import lib = require('./lib');"],
  ['x.ts', "import { a } from './lib';\nexport namespace m.n { export const b = a(); }"],
  ['x.ts', "import { a } from './lib';\nexport class X extends Array<typeof a> {}"],
  ['x.ts', "import { a } from './lib';\nexport const b = new Set<typeof a>();"],
  ['x.ts', "export type A = typeof import('./lib');"],
  ['x.js', "export const b = () => import('./lib').then((lib) => lib.a());"],
  ['x.ts', "import defer * as lib from './lib';\nlib.a();"],
  ['x.vue', `<script setup lang="tsx">${user('./lib')}const p = <p />;</script>`],
  ['x.vue', `<script setup lang="ts" generic="T extends Array<string>">${user('./lib')}</script>`],
])('%s is parsed: %s', async (path, text) => {
  expect(await affected({ 'lib.ts': lib, [path]: text }, 'lib.ts')).toEqual([path]);
});

test('a directive reaches all who import its file', async () => {
  const tree = treeOf({ 'lib.ts': `'use client';\n${lib}`, 'x.ts': user('./lib') });
  expect((await impactOf(tree, [{ path: 'lib.ts', before: lib }])).affected).toMatchObject([
    { path: 'x.ts' },
  ]);
});

const json = JSON.stringify;
const paths = (target) => json({ compilerOptions: { paths: { '%/*': [target] } } });
const workspace = (manifest) => ({
  'package.json': json({ workspaces: ['*'] }),
  'src/package.json': json({ name: '@w/lib', main: 'lib.ts' }),
  'app/package.json': json(manifest),
});

// biome-ignore format: a row a line
test.each([
  ['%/lib', { 'tsconfig.base.json': paths('./src/*') }],
  ['%/lib', { 'tsconfig.json': json({ extends: './a/typescript-config/base.json' }), 'a/typescript-config/base.json': paths(`\${configDir}/src/*`) }],
  ['other', workspace({ dependencies: { other: 'workspace:@w/lib@*' } })],
  ['other', workspace({ dependencies: { other: 'workspace:../src' } })],
  ['#lib', workspace({ imports: { '#lib': '@w/lib' } })],
])('%s is found by %j', async (specifier, more) => {
  expect(await affected({ ...more, 'src/lib.ts': lib, 'app/x.ts': user(specifier) }, 'src/lib.ts')).toEqual(['app/x.ts']);
});

test.each(['lib.ts', 'lib/index.js'])('an import of lib.js is not broken by its move to %s', async (path) => {
  const changes = [
    { path: 'lib.js', before: lib },
    { path, before: '' },
  ];
  const found = await impactOf(treeOf({ [path]: lib, 'x.js': user('./lib') }), changes);
  expect([found.looseEnds, found.via('x.js')]).toEqual([[], [path]]);
});

test('Python follows a name that a star brought', async () => {
  const calls = (name) => `from lib import *\n\ndef use():\n    return ${name}()\n`;
  const files = {
    'lib.py': python,
    'a.py': calls('a'),
    'b.py': calls('b'),
    'top.py': 'from a import use\nuse()\n',
  };
  expect(await affected(files, 'lib.py')).toEqual(['a.py', 'top.py']);
});

// biome-ignore format: a row a line
test.each([
  ['the package that comes with its module', 'k/__init__.py', { 'k/__init__.py': python, 'k/m.py': '', 'x.py': 'import k.m\nk.a()\n' }],
  ['a package under lib', 'lib/k/__init__.py', { 'lib/k/__init__.py': python, 'x.py': 'from k import a\na()\n' }],
  ["a module's __getattr__", 'k.py', { 'k.py': 'def __getattr__(name):\n    return 1\n', 'x.py': 'from k import a\n' }],
  ['a condition that is one name', 'k.py', { 'k.py': 'if FLAG_1:\n    a = 2\n', 'x.py': 'from k import a\n' }],
])('Python follows %s', async (_, path, files) => {
  expect(await affected(files, path)).toEqual(['x.py']);
});

test.each([
  ["import\n  * as lib from './lib';", true],
  ["const area = 2\n  * require('./lib');", true],
  ["/* once\n * upon */ import('./lib');", true],
  [`const page = \`\n// \${require('./lib')}\`;`, true],
  ["new Worker(new URL(\n  './lib.js',\n  import.meta.url));", true],
  ["define(\n  ['./lib'], () => {});", true],
  ["// import { a } from './lib';", false],
  ["/**\n * @param {import('./lib').A} a\n */", false],
  ["describe('Error.from', () => define(import.meta.url, 'import', 1));", false],
])('late in a file, %j imports: %s', async (code, imports) => {
  const tree = treeOf({ 'lib.js': lib, 'x.js': `${'run();\n'.repeat(50)}${code}\n` });
  const { importers, modules } = await mapOf(tree, 'imports');
  expect([importers.has('lib.js'), !modules.get('x.js').isPartial]).toEqual([imports, imports]);
});

import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { mapOf } from '../../../functions/compass/code/map.ts';
import { impactOf } from '../../../functions/compass/impact/impact.ts';
import { treeOf } from '../../support/compass.ts';

const lib = 'def a():\n    return 1\n\ndef b():\n    return 2\n';
const changeA = (files) =>
  impactOf(treeOf({ ...files, 'lib.py': lib.replace('1', '3') }), [{ path: 'lib.py', before: lib }]);

test.each([
  'try:\n    pass\nexcept a, OSError:\n    pass',
  'match x, a():\n    case 1, _:\n        pass',
  'match x:\n    case "on", *rest if a():  # a guard\n        pass\n    case {**rest}:\n        pass',
  'match x[1:], 2:\n    case "a: b", {"k": _}: return a()\n    case [[1]], {"a": {}}:\n        pass',
  'return {one async for one in a()}, {**{k: 1 for k in x}, 2: 3}',
  'def inner[\n    T: a,\n](x):\n    pass',
  'return [*one for one in a()]',
  'x = 1\n\f\na()',
  'with (open(x) as one, a() as two):\n    pass',
  'return t"{a()}", f"{x["k"]!r}"',
  'return lambda b=a: b',
])('finds the use of a name in %j', async (code) => {
  const body = code.replace(/^(?!\f)/gm, '    ');
  const { affected, unread } = await changeA({
    'x.py': `from lib import a\n\nasync def use(x):\n${body}\n\ndef other():\n    pass\n`,
    'user.py': 'from x import use\n',
    'bystander.py': 'from x import other\n',
  });
  expect([affected.map(({ path }) => path), unread]).toEqual([['x.py', 'user.py'], []]);
});

test('a change passes through a file that does not parse, by an import anywhere in it', async () => {
  const { affected, unread } = await changeA({
    'old.py': 'print "hello"\n\ndef use():\n    from lib import a\n    return a()\n',
    'top.py': 'from old import use\n',
  });
  expect([affected.map(({ path }) => path), unread]).toEqual([['old.py', 'top.py'], ['old.py']]);
});

test('a comment or a docstring is no change, and letters of several bytes move nothing', async () => {
  const text = (words, value) =>
    `é = "😀😀😀"; ü = ${value}\nLIST = [\n    1,  # ${words}\n]\n\ndef a():\n    r"""${words}"""\n    return "#${value}"\n`;
  const changed = async (after) => {
    const { symbols } = await impactOf(treeOf({ 'x.py': after }), [{ path: 'x.py', before: text('old', 1) }]);
    return symbols.map(({ piece }) => piece.name);
  };
  expect(await changed(text('nëwer', 1))).toEqual([]);
  expect(await changed(text('old', 2))).toEqual(['ü', 'a']);
});

test.each([
  ['def m():\n    pass\n', 'k/__init__.py'],
  ['from .m import m\n', 'k/__init__.py'],
  ['def setup():\n    from .m import m\n', 'k/m.py'],
])('beside its module m, a package that says %j gives the m of %s', async (text, path) => {
  const tree = treeOf({ 'k/__init__.py': text, 'k/m.py': 'm = 1\n', 'x.py': 'from k import m\n' });
  const { importers } = await mapOf(tree, 'imports');
  expect([...importers.keys()].filter((one) => importers.get(one).has('x.py'))).toEqual([path]);
});

test('reading only the imports of a file finds the same as reading it whole', async () => {
  const statement = fc.constantFrom(
    'import a, k.b as c',
    'from k import (\n    b,  # not (a)\n    gone,\n)',
    'from . import a; from .k.b import x',
    'from \\\n    k.b import \\\n    *',
    'if x: import lost.away',
    'def f():\n    yield from x\n    import a\n    raise x from y',
    'class A:\n    """\n    import a\n    """',
    "x = 'import a \\' import k'  # import k.b",
    'important = from_import = "\\\nimport a"',
    'from .gone import x',
  );
  const files = { 'a.py': '', 'k/__init__.py': '', 'k/b.py': '' };
  const same = async (statements, lineEnd) => {
    const tree = treeOf({ ...files, 'x.py': statements.join('\n').replaceAll('\n', lineEnd) });
    const [partial, whole] = [await mapOf(tree, 'imports'), await mapOf(tree)];
    expect([partial.modules.get('x.py').isPartial, whole.unread]).toEqual([true, []]);
    expect([partial.importers, partial.looseEnds]).toEqual([whole.importers, whole.looseEnds]);
  };
  const statements = fc.uniqueArray(statement, { maxLength: 5 });
  await fc.assert(fc.asyncProperty(statements, fc.constantFrom('\n', '\r\n'), same), { seed: 10 });
});

test.each(['\\"""', '"\\', 'from ', 'import (', 'except a, ', 'case , ', '[*', 'é=1;'])(
  'a large file of %j is refused, and never hangs',
  async (piece) => {
    const text = `${piece.repeat(150_000 / piece.length)}\nimport`;
    expect((await mapOf(treeOf({ 'x.py': text }))).unread).toEqual(['x.py']);
  },
);

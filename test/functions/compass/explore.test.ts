import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { atlasOf } from '../../../functions/compass/code/atlas.ts';
import { tourOf } from '../../../functions/compass/explore/tour.ts';
import { proof } from '../../support/command.ts';
import { shop, treeOf } from '../../support/compass.ts';
import { repositoryIn } from '../../support/git.ts';
import { folderWith } from '../../support/scratch.ts';

const tourIn = async (files, issue) => tourOf(await atlasOf(treeOf(files)), issue);
const namesOf = ({ stops }) => stops.map(({ piece }) => piece.name);

test.each([
  ['named', 'It crashes\n\n    at x (/srv/app/src/price.js:3:10)'],
  ['named', 'Is `roundPrice` right?'],
  ['guessed', 'Rounding of prices is off'],
])('goes from the entry point to the code that is %s in %j', async (how, issue) => {
  const tour = await tourIn(shop, issue);
  expect(namesOf(tour)).toEqual(['(top level)', 'checkout', 'total', 'roundPrice']);
  expect(tour).toMatchObject({ subject: { how }, entry: 'the start script', tests: ['test/cart.test.js'] });
});

test('a long chain is cut to six stops, and says where', async () => {
  const calls = Array.from({ length: 9 }, (_, at) => `function step${at}() {\n  step${at + 1}();\n}\n`);
  const tour = await tourIn(
    { ...shop, 'src/main.js': `${calls.join('')}function step9() {}\nstep0();` },
    '`step9`',
  );
  expect(namesOf(tour)).toEqual(['(top level)', 'step0', 'step6', 'step7', 'step8', 'step9']);
  expect(tour.stops.map(({ skipped }) => skipped)).toEqual([0, 5, 0, 0, 0, 0]);
});

test('follows a method call in Python', async () => {
  const files = {
    'pyproject.toml': '[project.scripts]\nshop = "shop.cli:main"\n',
    'shop/__init__.py': '',
    'shop/cli.py': 'from .cart import Cart\n\ndef main():\n    Cart().total()\n',
    'shop/cart.py':
      'class Cart:\n    def total(self):\n        return self.tax()\n\n    def tax(self):\n        return 0\n',
  };
  const issue = 'Crash\n\n  File "/srv/shop/cart.py", line 6, in tax';
  expect(namesOf(await tourIn(files, issue))).toEqual(['main', 'Cart.total', 'Cart.tax']);
});

test('proof compass explore writes a tour that is pinned to its commit, or says that it is lost', async () => {
  const { folder, git } = repositoryIn(folderWith(), { ...shop, 'main.go': '' });
  await proof(folder, 'compass explore --about roundPrice --tour .tours/a.tour');
  const { ref, steps } = JSON.parse(readFileSync(join(folder, '.tours/a.tour'), 'utf8'));
  expect(ref).toBe(git('rev-parse', 'HEAD').trim());
  expect(steps.at(-1)).toMatchObject({ file: 'src/price.js', line: 2 });

  const { status, stdout } = await proof(folder, 'compass explore --about zebras');
  expect([status, stdout]).toEqual([3, expect.stringContaining('1 file in Go')]);
});

test('a tour owns up to a file that does not parse', async () => {
  const folder = folderWith({ ...shop, 'old.py': 'print "hello"\n' });
  expect((await proof(folder, 'compass explore --about roundPrice')).stdout).toContain(
    "I couldn't parse 1 file",
  );
});

test('a tour does not take a short cut through a file that does not parse', async () => {
  const files = {
    '__main__.py': 'import cart, old\ncart.total()\nold.show()\n',
    'cart.py': 'from price import price_of\ndef total():\n    return price_of()\n',
    'old.py': 'from price import price_of\ndef show():\n    print "x"\n',
    'price.py': 'def price_of():\n    return 1\n',
  };
  expect(namesOf(await tourIn(files, '`price_of`'))).toEqual(['(top level)', 'total', 'price_of']);
});

import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { mapOf } from '../../functions/compass/code/map.ts';
import { treeOfCommit } from '../../infra/cli/compass/checkout.ts';
import { header, median, PROOF, row, timed } from './measure.ts';

/** Compares the import graph with dependency-cruiser's, and `impact` of the last five commits with its time. */
export default async function importsBench({ cruiser, repository = [], rounds }) {
  if (!cruiser) return console.log('\nimports needs --cruiser PATH/depcruise and --repository FOLDER');
  header('Repository', 'Files', 'Its edges', 'We lack', 'We add', 'dependency-cruiser', '`impact`', 'Speed');
  const lacking = [];
  for (const cwd of repository.map((folder) => resolve(folder))) {
    const aliases = existsSync(join(cwd, 'tsconfig.json')) ? ['--ts-config', 'tsconfig.json'] : [];
    const cruise = [cruiser, '.', '--no-config', '--ts-pre-compilation-deps', ...aliases, '-T', 'json'];
    const [theirs, ours] = [[], []];
    for (let round = 0; round < rounds; round++) {
      theirs.push(await timed(cruise, { cwd }));
      ours.push(await timed([PROOF, 'compass', 'impact', '--base', 'HEAD~5', '--json'], { cwd }));
    }

    const { tree, modules, importers } = await mapOf(await treeOfCommit(cwd, 'HEAD'));
    const found = new Set([...importers].flatMap(([to, all]) => [...all].map((from) => `${from} → ${to}`)));
    const wanted = new Set(
      JSON.parse(theirs[0].stdout).modules.flatMap(({ source, dependencies }) =>
        dependencies
          .filter(({ resolved }) => tree.has(resolved) && resolved !== source)
          .map(({ resolved }) => `${source} → ${resolved}`),
      ),
    );
    const missed = wanted.difference(found);
    lacking.push(...missed);
    const [slow, quick] = [theirs, ours].map((runs) => median(runs.map(({ seconds }) => seconds)));
    row(
      ...[basename(cwd), modules.size, wanted.size, missed.size, found.difference(wanted).size],
      ...[`${slow.toFixed(2)} s`, `${quick.toFixed(2)} s`, `${(slow / quick).toFixed(1)}x`],
    );
  }
  console.log(lacking.join('\n'));
}

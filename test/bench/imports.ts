import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { mapOf } from '../../functions/compass/code/map.ts';
import { treeOfCommit } from '../../infra/cli/compass/checkout.ts';
import { header, median, PROOF, row, timed } from './measure.ts';

const bases = { 'The last commit': 'HEAD~1', 'The last five': 'HEAD~5' };

/** Compares the import graph with dependency-cruiser's, and its time with `impact` of the last commit and the last five. */
export default async function importsBench({ cruiser, repository = [], rounds }) {
  if (!cruiser) return console.log('\nimports needs --cruiser PATH/depcruise and --repository FOLDER');
  header(
    'Repository',
    'Files',
    'Its edges',
    'We lack',
    'We add',
    'dependency-cruiser',
    ...Object.keys(bases),
  );
  const lacking = [];
  for (const cwd of repository.map((folder) => resolve(folder))) {
    const aliases = existsSync(join(cwd, 'tsconfig.json')) ? ['--ts-config', 'tsconfig.json'] : [];
    const cruise = [cruiser, '.', '--no-config', '--ts-pre-compilation-deps', ...aliases, '-T', 'json'];
    const [theirs, ours] = [[], Object.values(bases).map((base) => ({ base, runs: [] }))];
    for (let round = 0; round < rounds; round++) {
      theirs.push(await timed(cruise, { cwd }));
      for (const { base, runs } of ours)
        runs.push(await timed([PROOF, 'compass', 'impact', '--base', base, '--json'], { cwd }));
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
    const timeOf = (runs) => median(runs.map(({ seconds }) => seconds));
    function cellOf({ runs }) {
      const { changed, affected } = JSON.parse(runs[0].stdout);
      const speed = (timeOf(theirs) / timeOf(runs)).toFixed(1);
      return `${timeOf(runs).toFixed(2)} s, ${speed}x (${changed.length} files reach ${affected.length})`;
    }
    row(
      ...[basename(cwd), modules.size, wanted.size, missed.size, found.difference(wanted).size],
      `${timeOf(theirs).toFixed(2)} s`,
      ...ours.map(cellOf),
    );
  }
  console.log(lacking.join('\n'));
}

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { git } from '../../shared/git/git.ts';
import { randomOf } from '../simulation/random.ts';
import { folderWith } from './scratch.ts';

const names = ['a.js', 'b.js', 'c d.js', 'é.md', 'new', 'new/e.js'];
const folders = ['', 'src/', 'src/deep/', 'lib/'];

function history(random) {
  // One folder gets most of the new files, so that the two sides meet there.
  const busy = random.pick(folders);
  const line = () => `line ${random.pick([...'abcdefgh'])} ${'of text '.repeat(3)}`;
  let count = 0;
  const fresh = () => Array.from({ length: 12 }, () => `line ${count++} of a file`).join('\n');
  const place = () => (random.chance(0.6) ? busy : random.pick(folders)) + random.pick(names);
  const put = (files, path, text) => {
    const clashes = (other) => other.startsWith(`${path}/`) || path.startsWith(`${other}/`);
    if (![...files.keys()].some(clashes)) files.set(path, text);
  };
  const edit = (files, path) => {
    const lines = files.get(path).split('\n');
    files.set(
      path,
      lines.toSpliced(random.pick([...lines.keys()]), random.pick([0, 1, 1, 2]), line()).join('\n'),
    );
  };
  const move = (files, path, to = place()) => {
    const text = files.get(path);
    if (!files.has(to) && files.delete(path)) put(files, to, text);
  };
  const moveFolder = (files) => {
    const [from, to] = [random.pick(folders.slice(1)), random.pick(['moved/', 'lib/'])];
    for (const path of [...files.keys()])
      if (path.startsWith(from)) move(files, path, path.replace(from, to));
  };
  const add = (files) => put(files, place(), `${random.chance(0.15) ? '\0' : ''}${fresh()}`);
  const changes = [edit, edit, edit, edit, add, add, move, moveFolder, (files, path) => files.delete(path)];

  const base = new Map();
  while (base.size < 5) add(base);
  const side = () => {
    const files = new Map(base);
    for (let left = random.pick([1, 2, 3, 4]); left > 0 && files.size > 0; left--)
      random.pick(changes)(files, random.pick([...files.keys()]));
    return files;
  };
  return { base, ours: side(), theirs: side() };
}

/** A repository with this many pairs of branches, which edit, add, delete and move files and folders. */
export function randomMerges(count) {
  const [folder, histories] = [
    folderWith(),
    Array.from({ length: count }, (_, seed) => history(randomOf(seed))),
  ];
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const commit = (files, mark, parent) =>
    `commit refs/heads/${mark}\nmark :${mark}\ncommitter Test <> 0 +0000\n${data(`${mark}`)}${parent ? `from :${parent}\n` : ''}deleteall\n` +
    [...files].map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`).join('');
  const input = histories
    .flatMap(({ base, ours, theirs }, at) => [
      commit(base, 3 * at + 1),
      commit(ours, 3 * at + 2, 3 * at + 1),
      commit(theirs, 3 * at + 3, 3 * at + 1),
    ])
    .join('');
  execFileSync('git', ['init', '--quiet', '--bare'], { cwd: folder });
  execFileSync('git', ['fast-import', '--quiet', '--export-marks=marks'], { cwd: folder, input });
  const ids = readFileSync(join(folder, 'marks'), 'utf8').match(/\w{40}/g);
  const merges = histories.map((sides, at) => {
    const [base, ours, theirs] = ids.slice(3 * at);
    return { base, ours, theirs, trees: { [base]: sides.base, [ours]: sides.ours, [theirs]: sides.theirs } };
  });
  return { folder, merges };
}

/** What a forge tells of these commits. Like GitLab, it has git find the renames. */
export function forgeOver(folder, trees) {
  return {
    bytes: async (commit, path) => trees[commit].get(path) && Buffer.from(trees[commit].get(path)),
    names: async (commit, inner) => [...trees[commit].keys()].filter((path) => path.startsWith(`${inner}/`)),
    async revisions(from, to) {
      const listing = await git(
        folder,
        '-c',
        'core.quotePath=false',
        'diff',
        '--name-status',
        '-M',
        from,
        to,
      );
      return listing
        .split('\n')
        .slice(0, -1)
        .map((line) => {
          const [status, old, now = old] = line.split('\t');
          return {
            before: status === 'A' ? undefined : { path: old, mode: '100644' },
            after: status === 'D' ? undefined : { path: now, mode: '100644' },
          };
        });
    },
  };
}

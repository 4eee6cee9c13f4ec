import { sha256 } from '../../../shared/blobs/blobs.ts';
import type { ForgeHistory, Revision } from '../../../shared/forge/history.ts';
import { gitBytes } from '../../../shared/git/git.ts';
import { BadInput } from '../../../shared/input/problem.ts';
import { foldersAbove } from '../code/files.ts';
import { type Conflict, conflictsIn, type Side, scratchFolder } from './merge.ts';

const MAX_FETCHED = 300;

type Source = Pick<ForgeHistory, 'revisions' | 'bytes'> & {
  names(commit: string, folder: string): Promise<string[]>;
};
type Files = Map<string, { mode: string; content: Buffer }>;

/** Nobody's settings, hooks or drivers have a say. */
const environment = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };

const pathsOf = ({ before, after }: Revision) =>
  [before?.path, after?.path].filter((path) => path !== undefined);

function importStream(trees: Record<Side, Files>): Buffer {
  const quoted = (path: string) =>
    `"${Buffer.from(path)
      .toString('hex')
      .replace(/../g, (byte) => `\\${Number.parseInt(byte, 16).toString(8).padStart(3, '0')}`)}"`;
  const commit = (side: Side) => [
    `commit refs/heads/${side}\ncommitter Compass <> 0 +0000\ndata ${side.length}\n${side}\n${side === 'base' ? '' : 'from refs/heads/base\n'}deleteall\n`,
    ...[...trees[side]].flatMap(([path, { mode, content }]) => [
      `M ${mode} inline ${quoted(path)}\ndata ${content.length}\n`,
      content,
      '\n',
    ]),
  ];
  return Buffer.concat(
    [...commit('base'), ...commit('ours'), ...commit('theirs')].map((part) => Buffer.from(part)),
  );
}

/**
 * Merges without a clone. Git is given the files that either side changed, and only those that both
 * did are fetched: for the rest, any content will do.
 */
export async function conflictsAtForge(forge: Source, commits: Record<Side, string>): Promise<Conflict[]> {
  const [ours, theirs] = await Promise.all([
    forge.revisions(commits.base, commits.ours),
    forge.revisions(commits.base, commits.theirs),
  ]);
  if (!ours || !theirs) throw new BadInput('The two branches differ in more files than GitLab lists');
  const changes = { ours, theirs };
  const theirPaths = new Set(theirs.flatMap(pathsOf));
  const shared = new Set(ours.flatMap(pathsOf).filter((path) => theirPaths.has(path)));
  const contested = new Set(
    [...ours, ...theirs]
      .map(pathsOf)
      .filter((paths) => paths.some((path) => shared.has(path)))
      .flat(),
  );
  if (contested.size > MAX_FETCHED) throw new BadInput(`Both branches changed over ${MAX_FETCHED} files`);

  const trees: Record<Side, Files> = { base: new Map(), ours: new Map(), theirs: new Map() };
  async function fileOf(side: Side, { path, mode }: { path: string; mode: string }, standIn: string) {
    const real =
      contested.has(path) && mode !== '160000' ? await forge.bytes(commits[side], path) : undefined;
    return {
      mode: /^(100755|120000)$/.test(mode) ? mode : '100644',
      content: real ?? Buffer.from(sha256(standIn)),
    };
  }
  for (const { before } of [...ours, ...theirs])
    if (before && !trees.base.has(before.path))
      trees.base.set(before.path, await fileOf('base', before, before.path));

  for (const [side, other] of [
    ['ours', theirs],
    ['theirs', ours],
  ] as const) {
    trees[side] = new Map(trees.base);
    for (const { before } of changes[side]) if (before) trees[side].delete(before.path);
    for (const { before, after, hunks } of changes[side]) {
      const wasMoved = before && before.path !== after?.path;
      if (after)
        trees[side].set(
          after.path,
          await fileOf(side, after, wasMoved ? before.path : `${after.path} ${hunks ?? side}`),
        );
    }
    // Git takes a folder that is emptied for one that has moved, so it must hear of those that still have files.
    const added = new Set(
      other.flatMap(({ before, after }) =>
        after && after.path !== before?.path ? foldersAbove(after.path) : [],
      ),
    );
    const left = changes[side].flatMap(({ before, after }) =>
      before && before.path !== after?.path ? foldersAbove(before.path) : [],
    );
    for (const folder of new Set(left))
      if (folder && added.has(folder) && (await forge.names(commits[side], folder)).length > 0)
        trees[side].set(`${folder}/.${side}-keeps`, {
          mode: '100644',
          content: Buffer.from(sha256(`${side} ${folder}`)),
        });
  }

  const attributes = await forge.bytes(commits.ours, '.gitattributes');
  await using folder = await scratchFolder();
  await gitBytes(folder.path, ['init', '--quiet', '--bare'], { environment });
  await gitBytes(folder.path, ['fast-import', '--quiet'], { environment, input: importStream(trees) });
  return await conflictsIn(folder.path, 'ours', 'theirs', attributes?.toString());
}

import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isInstalled, isSource, type Tree, treeBuilder } from '../../../functions/compass/code/files.ts';
import type { Change } from '../../../functions/compass/impact/changed.ts';
import { git, gitBytes } from '../../../shared/git/git.ts';
import { BadInput } from '../../../shared/input/problem.ts';

/** The files of a commit, or those of them that are asked for. */
export async function treeOfCommit(root: string, commit: string, only?: Set<string>): Promise<Tree> {
  const { tree, wants, fill } = treeBuilder();
  const entries = (await git(root, 'ls-tree', '-r', '-z', '--long', '--full-tree', commit))
    .split('\0')
    .flatMap((entry) => {
      const [, mode = '', blob, size, path] = /^(\d+) \w+ (\w+) +(\S+)\t(.*)$/s.exec(entry) ?? [];
      const isWanted =
        path !== undefined &&
        (only?.has(path) ?? true) &&
        wants(path, mode.startsWith('100') ? Number(size) : Infinity);
      return isWanted ? [{ blob, path, size: Number(size) }] : [];
    });
  const output = await gitBytes(root, ['cat-file', '--batch=', '--buffer'], {
    input: entries.map(({ blob }) => `${blob}\n`).join(''),
  });
  let at = 0;
  for (const { path, size } of entries) {
    // Each has a line break before it and after it.
    fill(path, output.subarray(at + 1, at + 1 + size));
    at += size + 2;
  }
  return tree;
}

function treeOfFolder(folder: string): Tree {
  const { tree, wants, fill } = treeBuilder();
  const folders = [''];
  for (const inner of folders)
    for (const entry of readdirSync(join(folder, inner), { withFileTypes: true })) {
      const [path, file] = [inner + entry.name, join(folder, inner, entry.name)];
      if (entry.isDirectory() && !isInstalled(`${path}/`)) folders.push(`${path}/`);
      else if (entry.isFile() && wants(path, statSync(file).size)) fill(path, readFileSync(file));
    }
  return tree;
}

/** What is committed, where the folder has anything committed. Otherwise, the files as they lie. */
export async function openFolder(folder: string): Promise<{ tree: Tree; commit?: string }> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new BadInput(`${folder}: no such folder`);
  const commit = await git(folder, 'rev-parse', 'HEAD', 'HEAD:./').then(
    (ids) => ids.split('\n')[0],
    () => undefined,
  );
  return commit ? { tree: await treeOfCommit(folder, commit), commit } : { tree: treeOfFolder(folder) };
}

export async function forkPoint(folder: string, base: string): Promise<string> {
  const found = await git(folder, 'merge-base', base, 'HEAD').catch(() => {
    throw new BadInput(
      'HEAD shares no history with the base. If this is a shallow clone, run git fetch --unshallow',
    );
  });
  return found.trim();
}

export async function changesFrom(folder: string, start: string): Promise<Change[]> {
  const names = await git(
    folder,
    'diff-tree',
    '-r',
    '-z',
    '--name-only',
    '--no-renames',
    '--no-relative',
    start,
    'HEAD',
  );
  const paths = names.split('\0').filter(Boolean);
  const old = await treeOfCommit(folder, start, new Set(paths.filter(isSource)));
  return paths.map((path) => ({ path, before: old.has(path) ? old.get(path) : '' }));
}

import { mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { git, gitBytes } from '../../../shared/git/git.ts';
import { BadInput } from '../../../shared/input/problem.ts';

/** Longer than any underline or leftover marker that a file has of its own. */
const MARKER = 173;
const MAX_READ = 200;

export type Side = 'ours' | 'base' | 'theirs';

/** One stretch that both sides changed, as each has it. */
export type Hunk = Record<Side, string[]>;

export interface Conflict {
  path: string;
  /** Git's word for it: `content`, `add/add`, `modify/delete`, `rename/rename`, `binary` and so on. */
  kind: string;
  /** The other paths that it is about, as after a rename. */
  related: string[];
  /** Each side's whole file, where it has one that is text. */
  files: Partial<Record<Side, string>>;
  /** The sides that have the file at all. */
  sides: Side[];
  hunks: Hunk[];
}

export const scratchFolder = () => mkdtempDisposable(join(tmpdir(), 'proof-merge-'));

function hunksIn(merged: string): Hunk[] {
  const hunks: Hunk[] = [];
  const sides: Record<string, Side | undefined> = { '<': 'ours', '|': 'base', '=': 'theirs', '>': undefined };
  const marker = new RegExp(`^([<|=>])\\1{${MARKER - 1},${MARKER}}( |$)`);
  let side: Side | undefined;
  for (const line of merged.split(/\r?\n/)) {
    const [, mark] = marker.exec(line) ?? [];
    if (mark === '<') hunks.push({ ours: [], base: [], theirs: [] });
    if (mark) side = sides[mark];
    else if (side) hunks.at(-1)?.[side].push(line);
  }
  return hunks;
}

/** Takes apart the output of `git merge-tree -z`: a tree, each side's version of each file, and the messages. */
function readOutput(output: string) {
  const [tree = '', ...fields] = output.split('\0');
  const versions = new Map<string, Map<Side, string | undefined>>();
  let at = 0;
  for (; fields[at]; at++) {
    const [, mode, blob, stage, path = ''] = /^(\d+) (\w+) (\d)\t(.*)$/s.exec(fields[at] ?? '') ?? [];
    const side = stage === '1' ? 'base' : stage === '2' ? 'ours' : 'theirs';
    versions.getOrInsert(path, new Map()).set(side, mode === '160000' ? undefined : blob);
  }
  const messages: { paths: string[]; kind: string }[] = [];
  for (at++; fields[at];) {
    const end = at + 1 + Number(fields[at]);
    const [, kind] = /^CONFLICT ?\((.*)\)/.exec(fields[end] ?? '') ?? [];
    if (kind) messages.push({ paths: fields.slice(at + 1, end), kind });
    at = end + 2;
  }
  return { tree, versions, messages };
}

/** What merging `theirs` into `ours` would hit, by git's own merge. Nothing in the repository is written to. */
export async function conflictsIn(
  repository: string,
  ours: string,
  theirs: string,
  attributes = '',
): Promise<Conflict[]> {
  await using folder = await scratchFolder();
  const scratch = folder.path;
  const [, major, minor] = (/(\d+)\.(\d+)/.exec(await git(scratch, 'version')) ?? []).map(Number);
  if (major === 2 && (minor ?? 0) < 38)
    throw new BadInput('Merging without a checkout needs git 2.38 or later');
  const objects = resolve(repository, (await git(repository, 'rev-parse', '--git-path', 'objects')).trim());
  const environment = {
    GIT_OBJECT_DIRECTORY: scratch,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objects),
  };
  await writeFile(join(scratch, 'attributes'), `${attributes}\n* conflict-marker-size=${MARKER}\n`);
  const settings = [
    '-c',
    'merge.conflictStyle=diff3',
    '-c',
    `core.attributesFile=${join(scratch, 'attributes')}`,
  ];
  const output = await gitBytes(repository, [...settings, 'merge-tree', '--write-tree', '-z', ours, theirs], {
    environment,
    alsoFine: 1,
  });
  const { tree, versions, messages } = readOutput(String(output));

  async function textOf(object: string | undefined): Promise<string | undefined> {
    const bytes = object
      ? await gitBytes(repository, ['cat-file', 'blob', object], { environment })
      : undefined;
    return bytes?.includes(0) ? undefined : bytes?.toString();
  }

  const conflicts: Conflict[] = [];
  for (const [written, blobs] of versions) {
    const about = messages.filter(({ paths }) => paths.includes(written));
    const special = about.find(({ kind }) => kind !== 'contents');
    const files: Conflict['files'] = {};
    if (conflicts.length < MAX_READ) for (const [side, blob] of blobs) files[side] = await textOf(blob);
    const wasMerged = files.ours !== undefined && files.theirs !== undefined;
    // Git moves a file aside, to a name with a commit's id in it, where it can't have its own.
    const path = written.replace(`~${ours}`, '').replace(`~${theirs}`, '');
    conflicts.push({
      path,
      kind: special?.kind ?? (blobs.has('base') ? 'content' : 'add/add'),
      related: (special?.paths ?? []).filter((other) => other !== written && other !== path),
      files,
      sides: [...blobs.keys()],
      hunks: wasMerged ? hunksIn((await textOf(`${tree}:${written}`)) ?? '') : [],
    });
  }
  return conflicts;
}

import { applyPatch, parsePatch, reversePatch } from 'diff';
import type { Revision } from '../../../shared/forge/history.ts';
import type { Contribution } from '../../../shared/forge/review.ts';
import { BadInput } from '../../../shared/input/problem.ts';
import { commitCode, md, paragraphs } from '../../../shared/note/markdown.ts';
import { fileNameOf, folderOf, type Tree } from '../code/files.ts';
import { shellWords } from '../code/test-command.ts';
import type { Change } from '../impact/changed.ts';
import { impactOf } from '../impact/impact.ts';
import { impactNote } from '../impact/note.ts';
import { type Branch, conflictNote } from '../resolve/note.ts';
import { conflictsAtForge } from '../resolve/replica.ts';
import { type Answer, citeAt, type Desk, treeAt } from './desk.ts';

/** The head of its target, and the commit at which the two parted. */
export async function forkPointOf({ forge }: Desk, { head, target }: Contribution) {
  const theirs = await forge.code.branchHead(target);
  const base = theirs && head && (await forge.history.mergeBase(head, theirs));
  if (!theirs || !base) throw new BadInput(`This shares no history with ${target}`);
  return { base, ours: head, theirs };
}

/** A file's old text, from its new one and the diff, which saves asking for each. */
function undo(text: string, hunks: string | undefined): string | undefined {
  try {
    const [patch] = parsePatch((hunks ?? '').replace(/^([-+ ])\uFEFF/gm, '$1'));
    const before = hunks !== undefined && patch && applyPatch(text, reversePatch(patch));
    return typeof before === 'string' ? before : undefined;
  } catch {
    return undefined;
  }
}

function changesOf(tree: Tree, { before, after, hunks }: Revision): Change[] {
  const old = before ? undo((after && tree.get(after.path)) ?? '', hunks) : '';
  const isSamePath = before?.path === after?.path;
  return [
    ...(before ? [{ path: before.path, before: old }] : []),
    ...(after && !isSamePath ? [{ path: after.path, before: '' }] : []),
  ];
}

export async function impactAnswer(desk: Desk, contribution: Contribution): Promise<Answer> {
  const { base, ours } = await forkPointOf(desk, contribution);
  const revisions = await desk.forge.history.revisions(base, ours);
  if (!revisions)
    throw new BadInput('It changes more files than GitLab lists. Run proof compass impact in a clone');
  const tree = await treeAt(desk, ours);
  // An archive leaves out what .gitattributes marks as export-ignore, and that is not a deletion.
  for (const { after } of revisions) if (after && !tree.has(after.path)) tree.set(after.path, undefined);
  const impact = await impactOf(
    tree,
    revisions.flatMap((revision) => changesOf(tree, revision)),
  );
  return { text: paragraphs(impactNote(impact, await citeAt(desk, ours)), md`As of ${commitCode(ours)}.`) };
}

export async function conflictAnswer(
  desk: Desk,
  contribution: Contribution,
): Promise<Answer & { isClean: boolean }> {
  const { history, code } = desk.forge;
  const { source, target, isFork } = contribution;
  const commits = await forkPointOf(desk, contribution);
  const conflicts = await conflictsAtForge({ ...history, names: code.names }, commits);
  const branch = async (name: string, commit: string): Promise<Branch> => ({
    name,
    cite: await citeAt(desk, commit),
    commitsOn: (path) => history.commitsOn(commits.base, commit, path),
    has: async (path) => (await code.names(commit, folderOf(path))).includes(fileNameOf(path)),
  });
  const remote = isFork ? `${await history.address()}.git` : 'origin';
  const text = await conflictNote(conflicts, {
    ours: await branch(source, commits.ours),
    theirs: await branch(target, commits.theirs),
    start: [
      `git switch ${shellWords(source)}`,
      `git fetch ${remote} ${shellWords(target)}`,
      'git merge FETCH_HEAD',
    ],
  });
  const asOf = md`As of ${commitCode(commits.ours)} and ${commitCode(commits.theirs)}.`;
  return { text: paragraphs(text, asOf), isClean: conflicts.length === 0 };
}

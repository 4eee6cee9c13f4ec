import type { CommitSummary } from '../../../shared/forge/history.ts';
import {
  block,
  code,
  commitCode,
  folded,
  link,
  listed,
  type Markdown,
  md,
  paragraphs,
} from '../../../shared/note/markdown.ts';
import { extensionOf, folderOf } from '../code/files.ts';
import { shellWords } from '../code/test-command.ts';
import { type Cite, count, firstFew } from '../notes/words.ts';
import { mechanical, regenerator } from './mechanical.ts';
import type { Conflict, Hunk } from './merge.ts';

const MAX_EXPLAINED = 10;
const MAX_HUNKS = 3;
const MAX_LINES = 30;

export interface Branch {
  name: string;
  cite: Cite;
  /** What it did to a file since the two parted, newest first. */
  commitsOn(path: string): Promise<CommitSummary[]>;
  has(path: string): Promise<boolean>;
}

export interface Merging {
  ours: Branch;
  theirs: Branch;
  /** The commands that start this merge in a clone. */
  start: string[];
}

function whatHappened({ kind, sides, related, hunks }: Conflict, other: Markdown): Markdown {
  const others = listed(related.map((path) => code(path)));
  if (kind === 'content')
    return hunks.length > 0
      ? md`You and ${other} changed the same lines, in ${count(hunks.length, 'place')}.`
      : md`You and ${other} both changed it.`;
  if (kind === 'add/add') return md`You and ${other} each added a file with this name.`;
  if (kind === 'binary')
    return md`You and ${other} both changed it, and it isn't text, so pick one version: \`git checkout --ours\` with its path keeps yours, and \`--theirs\` takes theirs.`;
  if (kind === 'modify/delete')
    return sides.includes('ours')
      ? md`You changed it, and ${other} deleted it. If its code moved, make your change where it went, and \`git rm\` this file.`
      : md`You deleted it, and ${other} changed it. See whether their change is needed elsewhere, and \`git rm\` it if it should still go.`;
  if (kind === 'rename/delete')
    return md`One side renamed it from ${others}, and the other deleted it. Keep it with \`git add\`, or drop it with \`git rm\`.`;
  if (kind === 'rename/rename')
    return md`You and ${other} each gave the same file a new name (${others}). Keep one name, and \`git rm\` the others.`;
  if (kind === 'file/directory')
    return md`It is a file on one side and a folder on the other, so one of them needs another name.`;
  if (kind.startsWith('directory rename'))
    return md`One side added ${others} to a folder that the other moved. Git suggests that it moves too, and \`git add\` agrees.`;
  return md`Git calls this a ${code(kind)} conflict.`;
}

function doing(who: Markdown, commits: CommitSummary[]): Markdown | false {
  const one = ({ id, title, url }: CommitSummary) =>
    md`${code(title, 100)} (${url ? link(commitCode(id), url) : commitCode(id)})`;
  return commits.length > 0 && md`- ${who}: ${listed(commits.slice(0, 3).map(one))}`;
}

function shown(lines: string[], path: string): Markdown {
  if (lines.length === 0) return md`(nothing)`;
  const rest = lines.length - MAX_LINES;
  const text = lines.slice(0, MAX_LINES).map((line) => line.slice(0, 200));
  return paragraphs(
    block(text.join('\n'), extensionOf(path).replace(/^(mermaid|math|suggestion|plantuml|glql)$/, '')),
    rest > 0 && md`(and ${count(rest, 'more line')})`,
  );
}

/** Where a hunk's lines stand in a side's own file, if they stand in one place only. */
function lineOf(lines: string[], file = ''): number | undefined {
  const [text, wanted] = [`\n${file.replaceAll('\r\n', '\n')}\n`, `\n${lines.join('\n')}\n`];
  const at = text.indexOf(wanted);
  return lines.length > 0 && at >= 0 && at === text.lastIndexOf(wanted)
    ? text.slice(0, at + 1).split('\n').length - 1
    : undefined;
}

function explainHunk(
  { path, files }: Conflict,
  hunk: Hunk,
  other: Markdown,
  cites: (Cite | undefined)[],
): Markdown {
  const [mine, theirs] = (['ours', 'theirs'] as const).map((side, at) => {
    const line = lineOf(hunk[side], files[side]);
    return line && cites[at] ? md`, at ${cites[at](path, line)}` : undefined;
  });
  const versions = [
    md`Before either change:`,
    shown(hunk.base, path),
    md`Yours${mine}:`,
    shown(hunk.ours, path),
    md`On ${other}${theirs}:`,
    shown(hunk.theirs, path),
  ];
  const answer = mechanical(path, hunk);
  if (!answer || answer.lines.length > MAX_LINES)
    return paragraphs(
      ...versions,
      md`This one takes judgement: write the version that does what both were after.`,
    );
  return paragraphs(
    md`${answer.what === 'imports' ? md`These are only imports` : md`These are entries of a list`}, so both changes can stay. Put this in place of the marked lines:`,
    shown(answer.lines, path),
    folded(md`The three versions`, ...versions),
  );
}

/** A side may know the file by another name. */
async function commitsAbout({ path, related: [other] }: Conflict, branch: Branch): Promise<CommitSummary[]> {
  const commits = await branch.commitsOn(path);
  return commits.length === 0 && other ? branch.commitsOn(other) : commits;
}

async function explain(conflict: Conflict, { ours, theirs }: Merging): Promise<Markdown> {
  const [{ path, hunks }, other] = [conflict, code(theirs.name)];
  const [mine, their, ...have] = await Promise.all([
    commitsAbout(conflict, ours),
    commitsAbout(conflict, theirs),
    ours.has(path),
    theirs.has(path),
  ]);
  const cites = [ours, theirs].map(({ cite }, at) => (have[at] ? cite : undefined));
  const [command, rest] = [regenerator(path), hunks.length - MAX_HUNKS];
  const history = [doing(md`You`, mine), doing(other, their)].filter(Boolean);
  return paragraphs(
    md`#### ${(cites[0] ?? cites[1] ?? code)(path)}`,
    whatHappened(conflict, other),
    history.length > 0 && md`What each side was doing:\n\n${history[0]}\n${history[1]}`,
    ...(command
      ? [
          md`This is a lock file, so don't merge it by hand. Once its manifest is settled, take their version and let ${code(command)} add your changes back.`,
        ]
      : [
          ...hunks
            .slice(0, MAX_HUNKS)
            .map((hunk, at) =>
              paragraphs(
                hunks.length > 1 && md`**Place ${at + 1} of ${hunks.length}**`,
                explainHunk(conflict, hunk, other, cites),
              ),
            ),
          rest > 0 && md`Git will mark ${count(rest, 'more place')} in this file.`,
        ]),
  );
}

function commandsFor(conflicts: Conflict[], { start }: Merging): string[] {
  const regenerate = conflicts.flatMap(({ path, sides }) => {
    const [command, folder] = [regenerator(path), folderOf(path)];
    if (!command || !sides.includes('theirs')) return [];
    return [
      `git checkout --theirs -- ${shellWords(path)}`,
      folder ? `(cd ${shellWords(folder)} && ${command})` : command,
    ];
  });
  const byHand = conflicts.some(({ path }) => !regenerator(path));
  const paths =
    conflicts.length <= MAX_EXPLAINED ? shellWords(...conflicts.map(({ path }) => path)) : '--update';
  return [
    ...start,
    ...(byHand ? ['# Settle the files above, and remove the conflict markers.'] : []),
    ...regenerate.slice(0, 20),
    `git add ${paths}`,
    'git commit',
    'git push',
  ];
}

export async function conflictNote(conflicts: Conflict[], merging: Merging): Promise<Markdown> {
  const other = code(merging.theirs.name);
  if (conflicts.length === 0)
    return md`**No conflicts.** ${other} merges cleanly into ${code(merging.ours.name)}.`;
  const [explained, rest] = [[] as Markdown[], conflicts.slice(MAX_EXPLAINED)];
  for (const conflict of conflicts.slice(0, MAX_EXPLAINED)) explained.push(await explain(conflict, merging));
  return paragraphs(
    md`**${count(conflicts.length, 'file conflicts', 'files conflict')} with ${other}.** Nobody did anything wrong: it moved on while you were working, and git needs a person to say how the two fit together. I tried the merge on a copy. I changed nothing, and ran no tests.`,
    ...explained,
    rest.length > 0 &&
      paragraphs(
        md`#### Also in conflict`,
        firstFew(rest, 50, ({ path }) => code(path)),
      ),
    md`#### What to run`,
    block(commandsFor(conflicts, merging).join('\n'), 'shell'),
    md`Run the tests before you push. Until you commit, \`git merge --abort\` puts everything back as it was.`,
  );
}

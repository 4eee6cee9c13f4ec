import { shellWords } from '../../../functions/compass/code/test-command.ts';
import { citing } from '../../../functions/compass/notes/words.ts';
import { mechanical, regenerator } from '../../../functions/compass/resolve/mechanical.ts';
import { type Conflict, conflictsIn, type Side } from '../../../functions/compass/resolve/merge.ts';
import { type Branch, conflictNote } from '../../../functions/compass/resolve/note.ts';
import { git } from '../../../shared/git/git.ts';
import { baseOf, commitNamed } from '../git-diff.ts';
import type { Invocation } from '../options.ts';
import type { Outcome } from '../terminal.ts';
import { forkPoint } from './checkout.ts';
import { outcomeOf } from './outcome.ts';

function conflictJson({ path, kind, hunks, files }: Conflict) {
  const textOf = (side: Side) =>
    hunks.length > 0 ? hunks.flatMap((hunk) => hunk[side]).join('\n') : (files[side] ?? '');
  return {
    path,
    kind,
    ours: textOf('ours'),
    theirs: textOf('theirs'),
    base: textOf('base'),
    hunks: hunks.map((hunk) => ({
      ...hunk,
      resolution: regenerator(path) ? undefined : mechanical(path, hunk)?.lines,
    })),
    regenerate: regenerator(path),
  };
}

export async function resolve(folder: string, invocation: Invocation): Promise<Outcome> {
  const [theirs, ours] = [
    await baseOf(folder, invocation, 'compass resolve'),
    await commitNamed(folder, 'HEAD'),
  ];
  const root = (await git(folder, 'rev-parse', '--show-toplevel')).replace(/\n$/, '');
  const [start, { base = '' }] = [await forkPoint(root, theirs), invocation];
  const branch = (name: string, commit: string): Branch => ({
    name,
    cite: citing(),
    has: (path) =>
      git(root, 'cat-file', '-e', `${commit}:${path}`).then(
        () => true,
        () => false,
      ),
    async commitsOn(path) {
      const log = await git(
        root,
        'log',
        '--no-show-signature',
        '--no-merges',
        '-3',
        '--format=%H %s',
        `${start}..${commit}`,
        '--',
        `:(literal)${path}`,
      );
      return [...log.matchAll(/^(\w+) (.*)/gm)].map(([, id = '', title = '']) => ({ id, title }));
    },
  });
  const conflicts = await conflictsIn(root, ours, theirs);
  const note = await conflictNote(conflicts, {
    ours: branch((await git(root, 'rev-parse', '--abbrev-ref', 'HEAD')).trim(), ours),
    theirs: branch(base, theirs),
    start: [`git merge ${shellWords(base)}`],
  });
  return outcomeOf(invocation, { conflicts: conflicts.map(conflictJson) }, note);
}

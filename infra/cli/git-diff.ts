import { type FileChange, oddityOfModes } from '../../shared/forge/code.ts';
import { git } from '../../shared/git/git.ts';
import { BadInput } from '../../shared/input/problem.ts';
import type { Invocation } from './options.ts';

export async function commitNamed(folder: string, ref: string): Promise<string> {
  const commit = await git(folder, 'rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`).catch(
    async () => {
      // If it is no repository at all, git says so here.
      await git(folder, 'rev-parse', '--git-dir');
      throw new BadInput(`${ref} is not a commit or branch of ${folder}`);
    },
  );
  return commit.trim();
}

export function baseOf(folder: string, { base }: Invocation, command: string): Promise<string> {
  if (!base) throw new BadInput(`proof ${command}: say what to compare with, as in --base main`);
  return commitNamed(folder, base);
}

/** What HEAD has changed since it left `base`. No setting of the repository can hide a file or a line. */
export async function changesSince(folder: string, base: string): Promise<FileChange[]> {
  const plain = [
    '--no-ext-diff',
    '--no-textconv',
    '--no-relative',
    '--ignore-submodules=none',
    '--find-renames',
  ];
  const fields = (
    await git(folder, 'diff', '-z', '--raw', '--numstat', ...plain, `${base}...HEAD`, '--')
  ).split('\0');
  const changes: FileChange[] = [];
  let at = 0;
  while (fields[at]?.startsWith(':')) {
    const [before = '', after = '', , , status = ''] = fields[at]?.slice(1).split(' ') ?? [];
    const paths = fields.slice(at + 1, at + (/^[RC]/.test(status) ? 3 : 2));
    changes.push({ paths, lines: 0, oddity: oddityOfModes(before, after) });
    at += 1 + paths.length;
  }
  // The counts follow in the same order. A rename's two paths are fields of their own.
  for (const change of changes) {
    const [added, removed] = fields[at]?.split('\t') ?? [];
    if (added === '-') change.oddity ??= 'binary';
    else change.lines = Number(added) + Number(removed);
    at += change.paths.length === 2 ? 3 : 1;
  }
  return changes;
}

import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Makes the folder a repository whose main branch has these files, and starts a branch. */
export function repositoryIn(folder, files) {
  const identity = [
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.invalid',
    '-c',
    'commit.gpgsign=false',
  ];
  const git = (...words) => execFileSync('git', [...identity, ...words], { cwd: folder, encoding: 'utf8' });

  /** Null deletes a file. */
  function commit(changes = {}) {
    for (const [path, content] of Object.entries(changes)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      if (content === null) rmSync(join(folder, path));
      else writeFileSync(join(folder, path), content);
    }
    git('add', '-A');
    git('commit', '-q', '--allow-empty', '-m', 'A change');
  }
  git('init', '-q', '-b', 'main');
  commit(files);
  git('switch', '-q', '-c', 'fix');
  return { folder, git, commit };
}

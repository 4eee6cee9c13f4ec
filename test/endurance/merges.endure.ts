import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { conflictsIn } from '../../functions/compass/resolve/merge.ts';
import { conflictsAtForge } from '../../functions/compass/resolve/replica.ts';
import { forgeOver, randomMerges } from '../support/merges.ts';

describe('in 200 random merges', () => {
  const { folder, merges } = randomMerges(200);
  const pathsOf = (conflicts) => [...new Set(conflicts.map(({ path }) => path))].sort();

  test('the files that conflict are those of git merge-tree, in a clone and with none', async () => {
    const kinds = new Set();
    for (const { base, ours, theirs, trees } of merges) {
      const words = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ours, theirs];
      const [, ...names] = String(spawnSync('git', words, { cwd: folder }).stdout).split('\0');
      const expected = pathsOf(names.filter(Boolean).map((name) => ({ path: name.replace(/~\w{40}$/, '') })));
      const [inClone, atForge] = await Promise.all([
        conflictsIn(folder, ours, theirs),
        conflictsAtForge(forgeOver(folder, trees), { base, ours, theirs }),
      ]);
      expect([pathsOf(inClone), pathsOf(atForge)], ours).toEqual([expected, expected]);
      for (const { kind } of inClone) kinds.add(kind);
      if (expected.length === 0) kinds.add('clean');
    }
    expect([...kinds]).toEqual(
      expect.arrayContaining([
        'clean',
        'content',
        'add/add',
        'modify/delete',
        'rename/rename',
        'binary',
        'file/directory',
      ]),
    );
  });
});

import { execFileSync } from 'node:child_process';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { treeOfArchive } from '../../../functions/compass/code/archive.ts';
import { treeOfCommit } from '../../../infra/cli/compass/checkout.ts';
import { repositoryIn } from '../../support/git.ts';
import { folderWith } from '../../support/scratch.ts';

const files = {
  ...Object.fromEntries(
    Array.from({ length: 400 }, (_, at) => [`${at}.${at % 3 ? 'js' : 'txt'}`, `${at}\n`.repeat(at * 7)]),
  ),
  [`${'long/'.repeat(60)}é.py`]: '\uFEFFprint()\n',
  'huge.js': ';'.repeat(2 ** 20 + 1),
};
const { folder } = repositoryIn(folderWith(), files);
const archive = execFileSync('git', ['archive', '--format=tar.gz', '--prefix=top/', 'HEAD'], { cwd: folder });
const inChunksOf = (size, bytes = archive) =>
  Readable.from(
    Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
      bytes.subarray(at * size, (at + 1) * size),
    ),
  );

test.each([61, 512, 1500, 65_536])(
  "git's archive, in chunks of %i bytes, gives the commit's files",
  async (size) => {
    const tree = await treeOfArchive(inChunksOf(size));
    expect(tree).toEqual(await treeOfCommit(folder, 'HEAD'));
    expect([tree.size, tree.get('1.js'), tree.get('huge.js')]).toEqual([402, files['1.js'], undefined]);
  },
);

test('an archive that is cut off is an error, and never a smaller tree', async () => {
  await expect(treeOfArchive(inChunksOf(512, archive.subarray(0, archive.length / 2)))).rejects.toThrow();
});

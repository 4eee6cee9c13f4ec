import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { extract } from 'tar-stream';
import { type Tree, treeBuilder } from './files.ts';

/** The files of a .tar.gz that holds one folder. It is never all in memory. */
export async function treeOfArchive(archive: AsyncIterable<Uint8Array>): Promise<Tree> {
  const [{ tree, wants, fill }, entries] = [treeBuilder(), extract()];
  async function read(): Promise<void> {
    for await (const entry of entries) {
      const { name, type, size = 0 } = entry.header;
      const path = name.slice(name.indexOf('/') + 1);
      if (type === 'file' && wants(path, size)) fill(path, await buffer(entry));
      else entry.resume();
    }
  }
  await Promise.all([read(), pipeline(archive, createGunzip(), entries)]);
  return tree;
}

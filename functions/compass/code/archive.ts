import { buffer } from 'node:stream/consumers';
import { createTarDecoder } from 'modern-tar';
import { type Tree, treeBuilder } from './files.ts';

/** The files of a .tar.gz that holds one folder. It is never all in memory. */
export async function treeOfArchive(archive: ReadableStream<BufferSource>): Promise<Tree> {
  const { tree, wants, fill } = treeBuilder();
  const entries = archive.pipeThrough(new DecompressionStream('gzip')).pipeThrough(createTarDecoder());
  for await (const { header, body } of entries) {
    const path = header.name.slice(header.name.indexOf('/') + 1);
    if (header.type === 'file' && wants(path, header.size)) fill(path, await buffer(body));
    else await body.cancel();
  }
  return tree;
}

import { keepDocument } from '../../shared/blobs/documents.ts';
import { links } from '../../shared/roll/records.ts';
import { type Entry, type Roll, readRoll } from '../../shared/roll/roll.ts';
import { table } from '../../shared/store/table.ts';
import type { Darkroom } from './darkroom.ts';
import { noteProgress, type Progress } from './progress.ts';

/** Adds the roll to its project's chain, once, however often it is tried and whoever else is sealing. */
export async function seal(
  { project, store, blobs }: Darkroom,
  begun: Progress,
  entries: Entry[],
): Promise<Roll> {
  const chain = table(store, links);
  const { id, commit, purpose, startedAt } = begun;

  let link = begun.sequence === undefined ? undefined : await chain.get(project.id, begun.sequence);
  while (link?.roll !== id) {
    const head = await chain.last(project.id);
    const sequence = (head?.sequence ?? 0) + 1;
    const body = {
      project: project.id,
      id,
      sequence,
      previous: head?.hash ?? null,
      url: project.url,
      commit,
      purpose,
      startedAt,
      sealedAt: new Date().toISOString(),
      entries,
    };
    const name = await keepDocument(blobs, body);
    await noteProgress(store, begun, { sequence });
    await chain.create({ project: project.id, sequence, roll: id, hash: name.replace('.json', '') });
    link = await chain.get(project.id, sequence);
  }
  await noteProgress(store, begun, { hash: link.hash });
  return readRoll(blobs, link.hash);
}

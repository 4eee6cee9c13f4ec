import pLimit from 'p-limit';
import { type Blobs, readIntact } from '../../shared/blobs/blobs.ts';
import { messageOf } from '../../shared/input/problem.ts';
import { faultsOfLink } from '../../shared/roll/chain.ts';
import { links } from '../../shared/roll/records.ts';
import { framesOf, type Roll, readRoll, withResult } from '../../shared/roll/roll.ts';
import type { Store } from '../../shared/store/store.ts';
import { table } from '../../shared/store/table.ts';
import { progress } from './progress.ts';

const READS_AT_ONCE = 8;

/** Checks every chain, and every plan, result and frame that its rolls name. */
export async function verify(
  store: Store,
  blobs: Blobs,
): Promise<{ ok: boolean; rolls: number; problems: string[] }> {
  const chain = await table(store, links).all();
  const problems: string[] = [];
  const seen = new Set<string>();

  async function verifyContent(roll: Roll, name: string): Promise<void> {
    const report = (what: string) => (error: unknown) =>
      void problems.push(`${name}: ${what} ${messageOf(error)}`);
    const isNew = (blob: string) => !seen.has(blob) && seen.add(blob);
    await pLimit(READS_AT_ONCE).map(roll.entries, async (entry) => {
      if (isNew(entry.plan)) await readIntact(blobs, entry.plan).catch(report('the plan'));
      const result = isNew(entry.result) && (await withResult(blobs, entry).catch(report('the result')));
      for (const frame of result ? framesOf(result).filter(isNew) : [])
        await readIntact(blobs, frame).catch(report('the frame'));
    });
  }

  for (const [index, link] of chain.entries()) {
    const name = `Roll ${link.sequence} of ${link.project} (${link.roll})`;
    const before = chain[index - 1]?.project === link.project ? chain[index - 1] : undefined;
    const roll = await readRoll(blobs, link.hash).catch(
      (error) => void problems.push(`${name}: ${messageOf(error)}`),
    );
    problems.push(...faultsOfLink(link, before, roll).map((fault) => `${name}: ${fault}`));
    if (roll) await verifyContent(roll, name);
  }

  // No later link vouches for the newest, so its own record does.
  const hashes = new Set(chain.map(({ hash }) => hash));
  for (const { project, id, hash } of await table(store, progress).all()) {
    if (hash && !hashes.has(hash))
      problems.push(`The roll ${id} of ${project} was sealed, and is no longer in the chain`);
  }
  return { ok: problems.length === 0, rolls: chain.length, problems };
}

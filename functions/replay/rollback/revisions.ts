import * as z from 'zod';
import { messageOf } from '../../../shared/input/problem.ts';
import type { Roll } from '../../../shared/roll/roll.ts';
import { sameCommit } from '../../../shared/roll/verdict.ts';
import { kind, table } from '../../../shared/store/table.ts';
import { soleRevision } from '../../../shared/traffic/traffic.ts';
import { doubtAbout } from '../commit.ts';
import type { Steering } from '../service.ts';

/** The revision that was serving when a plan last held on a commit. */
const sightings = kind(
  'sightings',
  z.object({ project: z.string(), commit: z.string(), revision: z.string() }),
  {
    key: ({ project, commit }) => [project, commit],
  },
);

/** Several revisions may share a commit, with other settings. The one that was seen to work comes first. */
export async function revisionFor(
  { project, store, traffic }: Steering,
  commit: string,
): Promise<string | undefined> {
  const seen = await table(store, sightings).get(project.id, commit);
  const revision = seen && (await traffic.revision(seen.revision));
  return (revision?.ready ? revision : await traffic.revisionOf(commit))?.name;
}

/** A roll is whole without this, so trouble with Cloud Run costs only a warning. */
export async function noteWhatServes(service: Steering, { commit, entries }: Roll): Promise<void> {
  if (!commit || !entries.some(({ verdict }) => verdict === 'held')) return;
  const { project, store, log } = service;
  const revision = await revisionServing(service, commit).catch(
    (error) => void log('WARNING', 'Cloud Run can’t be asked', { error: messageOf(error) }),
  );
  if (revision)
    await table(store, sightings).update([project.id, commit], (seen) =>
      seen?.revision === revision ? undefined : { project: project.id, commit, revision },
    );
}

async function revisionServing(service: Steering, commit: string): Promise<string | undefined> {
  const routing = await service.traffic.read();
  const name = routing.settled && soleRevision(routing);
  if (!name) return undefined;
  const labelled = (await service.traffic.revision(name))?.commit;
  // With no label, the site must still name the commit now that we know what serves.
  const runsIt = labelled ? sameCommit(labelled, commit) : !(await doubtAbout(service, commit));
  return runsIt ? name : undefined;
}

import { BRANCHES, type ColdStart, coldStarts } from '../../shared/coldstart/records.ts';
import type { Project } from '../../shared/config/config.ts';
import type { ForgeProject } from '../../shared/forge/forge.ts';
import type { Log } from '../../shared/function/log.ts';
import type { Adviser } from '../../shared/model/spending.ts';
import type { Renew } from '../../shared/store/lease.ts';
import type { Store } from '../../shared/store/store.ts';
import { table } from '../../shared/store/table.ts';
import { projectOf } from './plan/project.ts';
import { type Checkout, snapshotOf } from './plan/snapshot.ts';

/** What Cold Start has at hand for one task. It holds the project's lease throughout. */
export interface Desk {
  project: Project;
  forge: ForgeProject;
  store: Store;
  adviser: Adviser | undefined;
  log: Log;
  renew: Renew;
  boardUrl: string | undefined;
}

export const branchOf = ({ id }: ColdStart) => BRANCHES + id;

export function checkoutAt({ forge: { code } }: Desk, commit: string): Checkout {
  return { names: (folder) => code.names(commit, folder), text: (path) => code.text(commit, path) };
}

export async function projectAt(desk: Desk, commit: string) {
  return projectOf(await snapshotOf(checkoutAt(desk, commit)));
}

/** Whatever changes has yet to be told, unless the change says otherwise. */
export async function save(
  { store, renew }: Desk,
  run: ColdStart,
  change: Partial<ColdStart> = {},
): Promise<ColdStart> {
  const next = { ...run, told: false, ...change };
  await renew();
  await table(store, coldStarts).update([run.project, run.id], () => next);
  return next;
}

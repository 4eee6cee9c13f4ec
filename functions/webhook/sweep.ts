import type { Project } from '../../shared/config/config.ts';
import { installedAt } from '../../shared/config/installation.ts';
import { fixes, judgements } from '../../shared/fix/records.ts';
import type { Forge, ForgeEvent } from '../../shared/forge/forge.ts';
import { deploys } from '../../shared/issue/records.ts';
import type { Store } from '../../shared/store/store.ts';
import { table } from '../../shared/store/table.ts';

const HOUR_MS = 60 * 60_000;
const MAX_HOURS = 24;
const FIXES_EVERY_MS = 10 * 60_000;
const FIXES_FOR_MS = 7 * 24 * HOUR_MS;

export interface SweepParts {
  store: Store;
  forge: Forge;
}

/** The webhooks that should have come and didn't, oldest first. GitLab never sends one again by itself. */
export async function missedEvents({ store, forge }: SweepParts, project: Project): Promise<ForgeEvent[]> {
  const since = await installedAt(store, project.id);
  const events: ForgeEvent[] = [];
  for (const { id, finishedAt } of (await forge(project).recentDeploys()).toReversed()) {
    if (finishedAt < since || (await table(store, deploys).get(project.id, id))) continue;
    const { environment } = project;
    events.push({
      project: [project.id],
      id,
      delivery: deliveryFor(finishedAt),
      ...(environment ? { kind: 'deployed', environment } : { kind: 'default-branch-passed' }),
    });
  }
  return [...events, ...(await openFixes(store, project.id))];
}

/** An outage may outlast a task's tries, and the queue drops a task that it has had. So for a day, each hour's is a new one. */
function deliveryFor(finishedAt: number): string | undefined {
  const hours = Math.min(Math.floor((Date.now() - finishedAt) / HOUR_MS), MAX_HOURS);
  return hours > 0 ? `sweep-${hours}` : undefined;
}

/** Each is judged again now and then, in case its pipeline ended unannounced, or a pause did, or somebody approved it. */
async function openFixes(store: Store, project: string): Promise<ForgeEvent[]> {
  const events: ForgeEvent[] = [];
  const delivery = `sweep-${Math.floor(Date.now() / FIXES_EVERY_MS)}`;
  for (const { proposal, mergeRequest, at } of await table(store, fixes).newest(50, project)) {
    const age = Date.now() - at;
    if (!proposal || !mergeRequest || age < FIXES_EVERY_MS || age > FIXES_FOR_MS) continue;
    const { outcome } = (await table(store, judgements).get(project, proposal.branch)) ?? {};
    if (outcome !== 'merged' && outcome !== 'closed')
      events.push({ kind: 'branch-tested', project: [project], branch: proposal.branch, delivery });
  }
  return events;
}

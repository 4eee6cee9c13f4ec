import type { Project } from '../../shared/config/config.ts';
import { installedAt } from '../../shared/config/installation.ts';
import type { Forge, ForgeEvent } from '../../shared/forge/forge.ts';
import { deploys } from '../../shared/issue/records.ts';
import type { Store } from '../../shared/store/store.ts';
import { table } from '../../shared/store/table.ts';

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
      ...(environment ? { kind: 'deployed', environment } : { kind: 'default-branch-passed' }),
    });
  }
  return events;
}

import { installedAt } from '../../shared/config/installation.ts';
import type { Change, Deploy } from '../../shared/forge/forge.ts';
import { deploys, type SavedPlan, savedPlans } from '../../shared/issue/records.ts';
import { table } from '../../shared/store/table.ts';
import type { Desk } from './desk.ts';
import { examine } from './examine.ts';

/** Saves a plan for each issue that the deploy shipped, then asks for its one roll. */
export async function examineDeploy(desk: Desk, id: number): Promise<void> {
  const { project, forge, store, queue, log } = desk;
  if (!(await table(store, deploys).get(project.id, id))) {
    const deploy = await forge.deploy(id);
    if (!deploy) return;
    const changes = await forge.changesIn(deploy, await installedAt(store, project.id));
    const issues = new Set(changes.flatMap(({ closes }) => closes));
    for (const issue of issues) await savePlan(desk, issue, deploy, changes);
    for (const change of changes) await retireSuperseded(desk, change, deploy);
    // Last, so that a crash above leaves the deploy for the retry or the sweep.
    await table(store, deploys).create({
      project: project.id,
      id,
      commit: deploy.commit,
      finishedAt: deploy.finishedAt,
      seenAt: Date.now(),
    });
    log('INFO', 'Deploy examined', {
      commit: deploy.commit,
      mergeRequests: changes.length,
      issues: issues.size,
    });
  }
  await queue.enqueue('replay', { about: 'deploy', project: project.id, deploy: id, turn: 0 });
}

/** Deploys may be examined in any order. */
function shippedSince(saved: SavedPlan | undefined, deploy: Deploy): boolean {
  const { shipped } = saved ?? {};
  return shipped !== undefined && (shipped.finishedAt - deploy.finishedAt || shipped.deploy - deploy.id) >= 0;
}

function decidedSince(saved: SavedPlan | undefined, { finishedAt }: Deploy): boolean {
  return (saved?.decidedAt ?? 0) > finishedAt;
}

async function savePlan(desk: Desk, number: number, deploy: Deploy, changes: Change[]): Promise<void> {
  const issue = await desk.forge.issue(number);
  if (!issue) return;
  const plans = table(desk.store, savedPlans);
  const { approved } = (await plans.get(desk.project.id, number)) ?? {};
  const fields = await examine(desk, issue, { shipment: `deploy-${deploy.id}`, approved });
  const mergeRequests = changes
    .filter(({ closes }) => closes.includes(number))
    .map((change) => change.number);
  await plans.update([desk.project.id, number], (saved) =>
    shippedSince(saved, deploy)
      ? undefined
      : {
          ...saved,
          ...fields,
          approved: saved?.approved,
          shipped: { commit: deploy.commit, finishedAt: deploy.finishedAt, deploy: deploy.id, mergeRequests },
          ending: decidedSince(saved, deploy) ? saved?.ending : undefined,
        },
  );
}

async function retireSuperseded(desk: Desk, change: Change, deploy: Deploy): Promise<void> {
  const { project, forge, store, queue } = desk;
  const plans = table(store, savedPlans);
  const ending = {
    id: `merge-request-${change.number}`,
    how: 'superseded',
    by: `!${change.number}`,
  } as const;
  for (const issue of change.supersedes.filter((number) => !change.closes.includes(number))) {
    // The deploy that shipped it may be yet to be examined, and must then find it ended.
    const unknown = !(await plans.get(project.id, issue)) && (await forge.issue(issue));
    if (unknown) {
      const fields = await examine(desk, unknown, { shipment: ending.id, approved: undefined });
      await plans.create({ ...fields, ending, decidedAt: deploy.finishedAt });
    }
    const ended = await plans.update([project.id, issue], (saved) => {
      const shippedLater = shippedSince(saved, deploy) && saved?.shipped?.deploy !== deploy.id;
      const stands = saved && !shippedLater && !decidedSince(saved, deploy);
      return stands ? { ...saved, ending, decidedAt: deploy.finishedAt } : undefined;
    });
    // An issue that we never had a word with is not told.
    if (ended?.shipped || ended?.lastComment)
      await queue.enqueue('clerk', {
        about: 'ending',
        project: project.id,
        issue,
        ending: ending.id,
        turn: 0,
      });
  }
}

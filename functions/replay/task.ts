import type { ForgeProject } from '../../shared/forge/forge.ts';
import { deploys, savedPlans } from '../../shared/issue/records.ts';
import { comeBackLater, type Queue, type Task } from '../../shared/queue/queue.ts';
import { standings } from '../../shared/roll/records.ts';
import { short } from '../../shared/roll/verdict.ts';
import { type Renew, underLease } from '../../shared/store/lease.ts';
import { table } from '../../shared/store/table.ts';
import { doubtAbout } from './commit.ts';
import type { Darkroom } from './darkroom.ts';
import { lineUpOf, sortPlans } from './light-table.ts';
import { type LineUp, type Progress, progress } from './progress.ts';
import { beginRoll, finishRoll } from './roll.ts';

const WAIT_FOR_DEPLOY_MS = 10 * 60_000;
/** Leaves the plans under way time to end before the task's 30 minutes do. */
const SITTING_MS = 20 * 60_000;

export interface Service extends Darkroom {
  forge: ForgeProject;
  queue: Queue;
}

type ReplayTask = Task<'replay'>;

export function rollId(task: ReplayTask): string {
  if (task.about === 'issue') return `issue-${task.issue}-${task.reason}`;
  return task.about === 'deploy' ? `deploy-${task.deploy}` : `night-${task.date}`;
}

/** Makes the task's one roll. It steps aside for another roll, for a slow deploy, and for its own deadline. */
export async function makeRoll(service: Service, task: ReplayTask): Promise<void> {
  let finished = false;
  await underLease(service.store, `roll ${service.project.id}`, async (renew) => {
    finished = await sit(service, task, renew);
  });
  if (!finished) await comeBackLater(service.queue, 'replay', task);
}

async function sit(service: Service, task: ReplayTask, renew: Renew): Promise<boolean> {
  const { project, store, queue, log } = service;
  const begun = (await table(store, progress).get(project.id, rollId(task))) ?? (await begin(service, task));
  if (typeof begun === 'string') return begun === 'nothing to walk';

  const leaveAt = Date.now() + SITTING_MS;
  const roll = await finishRoll(service, begun, {
    twice: true,
    budgetMs: task.about === 'deploy' ? project.replay.budget_seconds * 1000 : undefined,
    mayGoOn: () => renew().then(() => Date.now() < leaveAt),
  });
  if (!roll) return false;
  const unchecked = roll.entries.filter(({ verdict }) => verdict === 'not_checked').length;
  log(unchecked > 0 ? 'WARNING' : 'INFO', 'Roll sealed', {
    roll: roll.id,
    hash: roll.hash,
    plans: roll.entries.length,
    unchecked,
  });
  await queue.enqueue('clerk', { about: 'roll', project: project.id, roll: roll.hash, turn: 0 });
  return true;
}

/** A roll is always of the newest deploy, whichever event asked for it: that is what production should run. */
async function begin(service: Service, task: ReplayTask): Promise<Progress | 'nothing to walk' | 'waiting'> {
  const { project, store, forge, log } = service;
  if (!(await table(store, savedPlans).last(project.id))) return 'nothing to walk';
  const newest = await table(store, deploys).last(project.id);
  const commit =
    newest?.commit ??
    (await forge.recentDeploys())[0]?.commit ??
    (await service.runner.readCommit({ site: project })).commit;
  if (!commit) {
    log('WARNING', 'No roll: there is no deploy yet, and the site names no commit');
    return 'nothing to walk';
  }
  const lineUp = await lineUpFor(service, task, commit, newest?.id);
  if (lineUp.urgent.length + lineUp.routine.length === 0) return 'nothing to walk';

  const doubt = await doubtAbout(service, commit);
  if (doubt && newest && Date.now() < newest.seenAt + WAIT_FOR_DEPLOY_MS) {
    log('INFO', 'Waiting for the deploy', { commit: short(commit), reason: doubt });
    return 'waiting';
  }
  log(doubt ? 'WARNING' : 'INFO', 'Roll started', {
    roll: rollId(task),
    commit,
    plans: lineUp.urgent.length + lineUp.routine.length,
    reason: doubt,
  });
  return beginRoll(service, rollId(task), commit, lineUp);
}

async function lineUpFor(
  { project, store, forge }: Service,
  task: ReplayTask,
  commit: string,
  newestDeploy?: number,
): Promise<LineUp> {
  const sorted = sortPlans(
    await table(store, savedPlans).all(project.id),
    await table(store, standings).all(project.id),
  );
  const pending = [];
  for (const plan of sorted.pending) {
    if (task.about === 'issue' && plan.issue !== task.issue) continue;
    // Going back to an older commit takes a feature away without its having failed.
    if (!plan.shipped || (await forge.contains(commit, plan.shipped.commit))) pending.push(plan);
  }
  const replays = task.about === 'night' || (task.about === 'deploy' && task.deploy === newestDeploy);
  return replays ? lineUpOf([...pending, ...sorted.failed], sorted.proven) : lineUpOf(pending);
}

import { deploys, savedPlans } from '../../shared/issue/records.ts';
import type { TaskAbout } from '../../shared/queue/queue.ts';
import { short } from '../../shared/roll/verdict.ts';
import { type Renew, underLease } from '../../shared/store/lease.ts';
import { table } from '../../shared/store/table.ts';
import { isPin, lastClaimed } from '../../shared/traffic/records.ts';
import { doubtAbout } from './commit.ts';
import { askForDrafts, lineUpFor } from './line-up.ts';
import { endNight } from './night.ts';
import { type Progress, progress } from './progress.ts';
import { beginRoll, finishRoll } from './roll.ts';
import { abandoned, moveBack } from './rollback/move.ts';
import { standingPin } from './rollback/pin.ts';
import { dropStrayTag } from './rollback/preview.ts';
import { releaseIfMended } from './rollback/release.ts';
import { noteWhatServes } from './rollback/revisions.ts';
import { weighRollback } from './rollback/weigh.ts';
import { canSteer, type Service, type Steering, WAIT_FOR_DEPLOY_MS } from './service.ts';
import { alertIfUnchecked } from './unchecked.ts';

/** Leaves the plans under way, and a rollback's tries, time to end before the task's 30 minutes do. */
const SITTING_MS = 20 * 60_000;

/** About half an hour. Plans that are still unwritten then are not checked, and stay pending. */
const MAX_TURNS_FOR_DRAFTS = 75;

type RollTask = TaskAbout<'replay', 'deploy' | 'night' | 'issue' | 'unpinned'>;

function rollId(task: RollTask): string {
  if (task.about === 'issue') return `issue-${task.issue}-${task.reason}`;
  if (task.about === 'unpinned') return `after-${task.rollback}`;
  return task.about === 'deploy' ? `deploy-${task.deploy}` : `night-${task.date}`;
}

/** Makes the task's one roll. False means that it stepped aside, for a slow deploy or for its own deadline. */
export async function makeRoll(service: Service, task: RollTask, renew: Renew): Promise<boolean> {
  const begun =
    (await table(service.store, progress).get(service.project.id, rollId(task))) ??
    (await begin(service, task));
  const finished =
    typeof begun === 'string' ? begun === 'nothing to walk' : await sit(service, task, begun, renew);
  if (finished && canSteer(service)) await dropStrayTag(service);
  if (finished && task.about === 'night') await endNight(service.store, task);
  return finished;
}

async function sit(service: Service, task: RollTask, begun: Progress, renew: Renew): Promise<boolean> {
  const { project, queue, log } = service;
  const leaveAt = Date.now() + SITTING_MS;
  const roll = await finishRoll(service, begun, {
    twice: true,
    budgetMs: task.about === 'night' ? undefined : project.replay.budget_seconds * 1000,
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
  // First, so that the issues are told whatever becomes of the rest.
  await queue.enqueue('clerk', { about: 'roll', project: project.id, roll: roll.hash, turn: 0 });
  await alertIfUnchecked(service, roll);
  if (canSteer(service)) {
    await noteWhatServes(service, roll);
    await weighRollback(service, roll);
  }
  return true;
}

/** Finds out whether traffic is pinned, and releases it if it may. False means: ask again later. */
async function tendTraffic(service: Steering, task: RollTask): Promise<boolean> {
  for (const rollback of await abandoned(service))
    if (
      !(await underLease(service.store, `traffic ${service.project.id}`, () => moveBack(service, rollback)))
    )
      return false;
  // Only a roll of everything may follow a release.
  if (task.about !== 'deploy' && task.about !== 'night') return standingPin(service).then(() => true);
  return !(await releaseIfMended(service, {
    id: rollId(task),
    deploy: task.about === 'deploy' ? task.deploy : undefined,
  }));
}

/** A roll is of what production should run, whichever event asked for it: the newest deploy, or our pin. */
async function begin(service: Service, task: RollTask): Promise<Progress | 'nothing to walk' | 'waiting'> {
  const { project, store, forge, log } = service;
  const id = rollId(task);
  if (canSteer(service) && !(await tendTraffic(service, task))) return 'waiting';
  const rollback = canSteer(service) ? await lastClaimed(store, project.id) : undefined;
  const pin = isPin(rollback) ? rollback : undefined;
  if ((pin && task.about === 'deploy') || !(await table(store, savedPlans).last(project.id)))
    return 'nothing to walk';

  const newest = await table(store, deploys).last(project.id);
  const commit =
    pin?.to.commit ??
    newest?.commit ??
    (await forge.recentDeploys())[0]?.commit ??
    (await service.runner.readCommit({ site: project })).commit;
  if (!commit) {
    log('WARNING', 'No roll: there is no deploy yet, and the site names no commit');
    return 'nothing to walk';
  }
  const lineUp = await lineUpFor(service, {
    commit,
    pin,
    issue: task.about === 'issue' ? task.issue : undefined,
    replays: task.about === 'deploy' ? task.deploy === newest?.id : task.about !== 'issue',
  });
  const plans = lineUp.urgent.length + lineUp.routine.length;
  if (plans === 0) return 'nothing to walk';

  const doubt = await doubtAbout(service, commit);
  const expectedSince = Math.max(newest?.seenAt ?? 0, rollback?.events.at(-1)?.at ?? 0);
  if (doubt && Date.now() < expectedSince + WAIT_FOR_DEPLOY_MS) {
    log('INFO', 'Waiting for the deploy', { commit: short(commit), reason: doubt });
    return 'waiting';
  }
  if (!doubt && task.turn < MAX_TURNS_FOR_DRAFTS && (await askForDrafts(service, id, lineUp)))
    return 'waiting';
  log(doubt ? 'WARNING' : 'INFO', 'Roll started', { roll: id, commit, plans, reason: doubt });
  return beginRoll(service, id, commit, lineUp, pin && 'pinned');
}

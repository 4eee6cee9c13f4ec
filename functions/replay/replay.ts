import type { Config } from '../../shared/config/config.ts';
import type { Forge } from '../../shared/forge/forge.ts';
import { taskRoute } from '../../shared/function/task-route.ts';
import { json, type Route } from '../../shared/function/wrapper.ts';
import { comeBackLater, type Task, taskSchemas } from '../../shared/queue/queue.ts';
import { type Renew, underLease } from '../../shared/store/lease.ts';
import { table } from '../../shared/store/table.ts';
import { rollbacks } from '../../shared/traffic/records.ts';
import type { TrafficOf } from '../../shared/traffic/traffic.ts';
import { obeyComment } from './comment.ts';
import { startNights } from './night.ts';
import { checkAftermath } from './rollback/aftermath.ts';
import { moveBack } from './rollback/move.ts';
import { canSteer, type Service } from './service.ts';
import { makeRoll } from './task.ts';

type Parts = Pick<Service, 'store' | 'blobs' | 'queue' | 'runner'> & {
  config: Config;
  forge: Forge;
  traffic: TrafficOf;
};

export function replay(parts: Parts): Route[] {
  return [
    taskRoute(parts, 'replay', taskSchemas.replay, async (task, project, log) => {
      const service = {
        ...parts,
        project,
        forge: parts.forge(project),
        traffic: parts.traffic(project),
        log,
      };
      // Traffic has a lease of its own: at 02:00 the nightly roll holds the other.
      const lease = task.about === 'move' || task.about === 'comment' ? 'traffic' : 'roll';
      let finished = false;
      await underLease(parts.store, `${lease} ${project.id}`, async (renew) => {
        finished = await work(service, task, renew);
      });
      if (!finished) await comeBackLater(parts.queue, 'replay', task);
    }),
    {
      method: 'POST',
      path: '/night',
      handle: async () => json({ started: await startNights(parts, Date.now()) }),
    },
  ];
}

/** False means that the task is to come back later. */
async function work(service: Service, task: Task<'replay'>, renew: Renew): Promise<boolean> {
  switch (task.about) {
    case 'comment':
      await obeyComment(service, task);
      return true;
    case 'move': {
      const rollback = await table(service.store, rollbacks).get(service.project.id, task.rollback);
      if (rollback && canSteer(service)) await moveBack(service, rollback);
      return true;
    }
    case 'moved':
      return !canSteer(service) || checkAftermath(service, task.rollback);
    default:
      return makeRoll(service, task, renew);
  }
}

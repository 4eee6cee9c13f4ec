import type { Config } from '../../shared/config/config.ts';
import type { Forge } from '../../shared/forge/forge.ts';
import { taskRoute } from '../../shared/function/task-route.ts';
import { json, type Route } from '../../shared/function/wrapper.ts';
import { taskSchemas } from '../../shared/queue/queue.ts';
import { startNights } from './night.ts';
import { makeRoll, type Service } from './task.ts';

type Parts = Pick<Service, 'store' | 'blobs' | 'queue' | 'runner'> & { config: Config; forge: Forge };

export function replay(parts: Parts): Route[] {
  return [
    taskRoute(parts, 'replay', taskSchemas.replay, (task, project, log) =>
      makeRoll({ ...parts, project, forge: parts.forge(project), log }, task),
    ),
    {
      method: 'POST',
      path: '/night',
      handle: async () => json({ started: await startNights(parts, Date.now()) }),
    },
  ];
}

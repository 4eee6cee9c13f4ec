import type { Config } from '../../shared/config/config.ts';
import type { Forge } from '../../shared/forge/forge.ts';
import { taskRoute } from '../../shared/function/task-route.ts';
import type { Route } from '../../shared/function/wrapper.ts';
import { comeBackLater, type Queue, type Task, taskSchemas } from '../../shared/queue/queue.ts';
import { underLease } from '../../shared/store/lease.ts';
import type { Store } from '../../shared/store/store.ts';
import { obey } from './service/comment.ts';
import type { Desk } from './service/desk.ts';
import { afterAssignment, afterPipeline, afterPush, sweep } from './service/events.ts';

/** Helps contributors. It reads code and logs, and runs none of it. */
export function compass(parts: { config: Config; store: Store; forge: Forge; queue: Queue }): Route[] {
  return [
    taskRoute(parts, 'compass', taskSchemas.compass, async (task, project, log) => {
      if (!project.compass || project.dry_run) return;
      const desk = { ...parts, project, log, forge: parts.forge(project) };
      const ran = await underLease(parts.store, `compass ${project.id}`, (renew) =>
        work({ ...desk, renew }, task),
      );
      if (!ran) await comeBackLater(parts.queue, 'compass', task);
    }),
  ];
}

function work(desk: Desk, task: Task<'compass'>): Promise<void> {
  switch (task.about) {
    case 'comment':
      return obey(desk, task.thread, task.note);
    case 'push':
    case 'conflict':
      return afterPush(desk, task.mergeRequest, task.about);
    case 'pipeline':
      return afterPipeline(desk, task);
    case 'assignment':
      return afterAssignment(desk, task.issue);
    case 'sweep':
      return sweep(desk, task.reason);
  }
}

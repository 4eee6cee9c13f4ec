import type { Config } from '../../shared/config/config.ts';
import type { Forge } from '../../shared/forge/forge.ts';
import { taskRoute } from '../../shared/function/task-route.ts';
import type { Route } from '../../shared/function/wrapper.ts';
import type { Adviser } from '../../shared/model/spending.ts';
import { comeBackLater, type Queue, taskSchemas } from '../../shared/queue/queue.ts';
import { underLease } from '../../shared/store/lease.ts';
import { attemptFix } from './attempt.ts';
import type { Workshop } from './workshop.ts';

type Parts = Pick<Workshop, 'store' | 'blobs'> & {
  config: Config;
  forge: Forge;
  queue: Queue;
  adviser: Adviser | undefined;
};

/** Turns a new plan's failure into a small merge request. With no model it does nothing. */
export function fixer({ adviser, ...parts }: Parts): Route[] {
  return [
    taskRoute(parts, 'fixer', taskSchemas.fixer, async (task, project, log) => {
      if (!adviser || project.dry_run) return;
      const workshop = {
        ...parts,
        project,
        adviser,
        log,
        forge: parts.forge(project),
        boardUrl: parts.config.board?.url,
      };
      const ran = await underLease(parts.store, `fixer ${project.id} ${task.issue}`, (renew) =>
        attemptFix({ ...workshop, renew }, task.issue, task.roll),
      );
      if (!ran) await comeBackLater(parts.queue, 'fixer', task);
    }),
  ];
}

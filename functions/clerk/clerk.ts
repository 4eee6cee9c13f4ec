import type { Config } from '../../shared/config/config.ts';
import type { Forge } from '../../shared/forge/forge.ts';
import { taskRoute } from '../../shared/function/task-route.ts';
import type { Route } from '../../shared/function/wrapper.ts';
import { comeBackLater, type Queue, taskSchemas } from '../../shared/queue/queue.ts';
import { underLease } from '../../shared/store/lease.ts';
import { reportEnding } from './ending.ts';
import type { Office } from './office.ts';
import { reportRoll } from './report.ts';

type Parts = Pick<Office, 'store' | 'blobs'> & { config: Config; forge: Forge; queue: Queue };

/** The only writer of proof state on issues. */
export function clerk(parts: Parts): Route[] {
  return [
    taskRoute(parts, 'clerk', taskSchemas.clerk, async (task, project, log) => {
      if (project.dry_run) return log('INFO', 'Dry run: no issue is touched');
      // Looking before writing is not enough when two deliveries look at once.
      const ran = await underLease(parts.store, `clerk ${project.id}`, (renew) => {
        const office = {
          ...parts,
          project,
          forge: parts.forge(project),
          log,
          renew,
          boardUrl: parts.config.board?.url,
        };
        return task.about === 'roll'
          ? reportRoll(office, task.roll)
          : reportEnding(office, task.issue, task.ending);
      });
      if (!ran) await comeBackLater(parts.queue, 'clerk', task);
    }),
  ];
}

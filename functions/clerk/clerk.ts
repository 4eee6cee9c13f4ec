import { sha256 } from '../../shared/blobs/blobs.ts';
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
      let edited: number[] = [];
      const ran = await underLease(parts.store, `clerk ${project.id}`, async (renew) => {
        const office = {
          ...parts,
          project,
          forge: parts.forge(project),
          log,
          renew,
          boardUrl: parts.config.board?.url,
        };
        if (task.about === 'roll') edited = await reportRoll(office, task.roll);
        else await reportEnding(office, task.issue, task.ending);
      });
      const delivery = sha256(JSON.stringify(task));
      for (const issue of edited)
        await parts.queue.enqueue('examiner', { about: 'edit', project: project.id, issue, delivery });
      if (!ran || edited.length > 0) await comeBackLater(parts.queue, 'clerk', task);
    }),
  ];
}

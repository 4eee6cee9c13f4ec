import { BRANCHES, coldStarts, DRIFT } from '../../shared/coldstart/records.ts';
import type { Config } from '../../shared/config/config.ts';
import type { Forge } from '../../shared/forge/forge.ts';
import { taskRoute } from '../../shared/function/task-route.ts';
import type { Route } from '../../shared/function/wrapper.ts';
import { comeBackLater, type Queue, type Task, taskSchemas } from '../../shared/queue/queue.ts';
import { underLease } from '../../shared/store/lease.ts';
import { table } from '../../shared/store/table.ts';
import { advance } from './advance.ts';
import { obey } from './comment.ts';
import type { Desk } from './desk.ts';
import { checkDrift } from './start.ts';

const SWEPT_RUNS = 20;

type Parts = Pick<Desk, 'store' | 'adviser'> & { config: Config; forge: Forge; queue: Queue };

/** Plans a setup and judges its runs. The setup itself runs in GitLab CI, and never here. */
export function coldstart(parts: Parts): Route[] {
  return [
    taskRoute(parts, 'coldstart', taskSchemas.coldstart, async (task, project, log) => {
      if (!project.coldstart || project.dry_run) return;
      const desk = { ...parts, project, log, forge: parts.forge(project), boardUrl: parts.config.board?.url };
      const ran = await underLease(parts.store, `coldstart ${project.id}`, (renew) =>
        work({ ...desk, renew }, task),
      );
      if (!ran) await comeBackLater(parts.queue, 'coldstart', task);
    }),
  ];
}

async function work(desk: Desk, task: Task<'coldstart'>): Promise<void> {
  if (task.about === 'comment') return obey(desk, task.mergeRequest, task.note);
  const [runs, { id, coldstart: settings }] = [table(desk.store, coldStarts), desk.project];
  if (task.about === 'branch') {
    const run = await runs.get(id, task.branch.slice(BRANCHES.length));
    return run && advance(desk, run);
  }
  // For the pipelines whose webhooks never came.
  const asked = (await runs.newest(SWEPT_RUNS, id)).filter((run) => run.asked);
  for (const run of [...asked, ...(await runs.newest(1, id, DRIFT))]) await advance(desk, run);
  if (settings?.drift) await checkDrift(desk);
}

import type { Config } from '../../shared/config/config.ts';
import type { Forge } from '../../shared/forge/forge.ts';
import { taskRoute } from '../../shared/function/task-route.ts';
import type { Route } from '../../shared/function/wrapper.ts';
import { comeBackLater, type Queue, taskSchemas } from '../../shared/queue/queue.ts';
import { underLease } from '../../shared/store/lease.ts';
import type { Store } from '../../shared/store/store.ts';
import { judgeBranch } from './judge.ts';

/** About two minutes, and about two hours. */
const TURNS_FOR_GITLAB = 15;
const TURNS_FOR_PIPELINE = 250;

/** The merge policy, and the merge. */
export function guard(parts: { config: Config; store: Store; queue: Queue; forge: Forge }): Route[] {
  return [
    taskRoute(parts, 'guard', taskSchemas.guard, async (task, project, log) => {
      if (project.dry_run) return;
      // A job calls from inside the pipeline, and there may be no webhook for its end.
      const byJob = task.reason.startsWith('job-');
      const patience = {
        forPipeline: byJob && task.turn < TURNS_FOR_PIPELINE,
        forGitLab: task.turn < TURNS_FOR_GITLAB + (byJob ? TURNS_FOR_PIPELINE : 0),
      };
      let finished = false;
      await underLease(parts.store, `guard ${project.id} ${task.branch}`, async (renew) => {
        finished = await judgeBranch(
          { ...parts, project, forge: parts.forge(project), log, renew },
          task.branch,
          patience,
        );
      });
      if (!finished) await comeBackLater(parts.queue, 'guard', task);
    }),
  ];
}

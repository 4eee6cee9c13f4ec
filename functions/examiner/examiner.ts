import type { Config } from '../../shared/config/config.ts';
import type { Forge } from '../../shared/forge/forge.ts';
import { taskRoute } from '../../shared/function/task-route.ts';
import type { Route } from '../../shared/function/wrapper.ts';
import { comeBackLater, taskSchemas } from '../../shared/queue/queue.ts';
import { underLease } from '../../shared/store/lease.ts';
import { obeyComment } from './comment.ts';
import { examineDeploy } from './deploy.ts';
import type { Desk } from './desk.ts';
import { draftFor, examineEdit } from './edit.ts';

type Parts = Omit<Desk, 'project' | 'forge' | 'log'> & { config: Config; forge: Forge };

export function examiner(parts: Parts): Route[] {
  return [
    taskRoute(parts, 'examiner', taskSchemas.examiner, async (task, project, log) => {
      const desk = { ...parts, project, forge: parts.forge(project), log };
      if (task.about === 'deploy') return examineDeploy(desk, task.deploy);
      if (task.about === 'edit') return examineEdit(desk, task);
      if (task.about === 'comment') return obeyComment(desk, task);
      // One at a time, since drafts act in production with the same accounts.
      const ran = await underLease(parts.store, `draft ${project.id}`, () => draftFor(desk, task));
      if (!ran) await comeBackLater(parts.queue, 'examiner', task);
    }),
  ];
}

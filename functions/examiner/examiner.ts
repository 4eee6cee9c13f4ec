import type { Config } from '../../shared/config/config.ts';
import type { Forge } from '../../shared/forge/forge.ts';
import { taskRoute } from '../../shared/function/task-route.ts';
import type { Route } from '../../shared/function/wrapper.ts';
import { taskSchemas } from '../../shared/queue/queue.ts';
import { obeyComment } from './comment.ts';
import { examineDeploy } from './deploy.ts';
import type { Desk } from './desk.ts';
import { examineEdit } from './edit.ts';

type Parts = Pick<Desk, 'store' | 'blobs' | 'queue'> & { config: Config; forge: Forge };

export function examiner(parts: Parts): Route[] {
  return [
    taskRoute(parts, 'examiner', taskSchemas.examiner, (task, project, log) => {
      const desk = { ...parts, project, forge: parts.forge(project), log };
      if (task.about === 'deploy') return examineDeploy(desk, task.deploy);
      return task.about === 'edit' ? examineEdit(desk, task) : obeyComment(desk, task);
    }),
  ];
}

import { sha256 } from '../../shared/blobs/blobs.ts';
import type { Config } from '../../shared/config/config.ts';
import type { Forge } from '../../shared/forge/forge.ts';
import { taskRoute } from '../../shared/function/task-route.ts';
import type { Route } from '../../shared/function/wrapper.ts';
import { comeBackLater, type Task, taskSchemas } from '../../shared/queue/queue.ts';
import { underLease } from '../../shared/store/lease.ts';
import { type Pager, sendAlert } from './alerts.ts';
import { reportEnding } from './ending.ts';
import type { Office } from './office.ts';
import { reply } from './reply.ts';
import { reportRoll } from './report.ts';
import { reportTraffic } from './traffic.ts';
import { keepWatch } from './watch.ts';

type Parts = Pick<Office, 'store' | 'blobs' | 'queue'> & { config: Config; forge: Forge; pager: Pager };

/** The only writer of proof state on issues, and the only caller of the alert webhook. */
export function clerk(parts: Parts): Route[] {
  return [
    taskRoute(parts, 'clerk', taskSchemas.clerk, async (task, project, log) => {
      const forge = parts.forge(project);
      if (task.about === 'watch') return keepWatch(parts, project, forge, Date.now());
      if (project.dry_run && task.about !== 'alert') return log('INFO', 'Dry run: no issue is touched');

      // Looking before writing is not enough when two deliveries look at once. An alert waits for no note.
      const lease = task.about === 'alert' ? `alert ${project.id} ${task.id}` : `clerk ${project.id}`;
      let finished = false;
      await underLease(parts.store, lease, async (renew) => {
        finished = await work(
          {
            ...parts,
            project,
            forge,
            log,
            renew,
            hasModel: parts.config.model !== undefined,
            boardUrl: parts.config.board?.url,
          },
          task,
        );
      });
      if (!finished) await comeBackLater(parts.queue, 'clerk', task);
    }),
  ];
}

/** False means that the task is to come back later. */
async function work(office: Office & Pick<Parts, 'pager'>, task: Task<'clerk'>): Promise<boolean> {
  const { project } = task;
  switch (task.about) {
    case 'roll': {
      const edited = await reportRoll(office, task.roll);
      const delivery = sha256(JSON.stringify(task));
      for (const issue of edited)
        await office.queue.enqueue('examiner', { about: 'edit', project, issue, delivery });
      return edited.length === 0;
    }
    case 'ending':
      await reportEnding(office, task.issue, task.ending);
      break;
    case 'traffic':
      await reportTraffic(office, task.rollback);
      break;
    case 'reply':
      await reply(office, task);
      break;
    case 'alert':
      await sendAlert(office, project, task.id, office.log);
  }
  return true;
}

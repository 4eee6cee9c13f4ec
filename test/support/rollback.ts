import { table } from '../../shared/store/table.ts';
import { rollbacks } from '../../shared/traffic/records.ts';
import { criteria, startService } from './service.ts';

/** A project on Cloud Run whose feature A has been proven on the first revision. */
export async function provenOnCloudRun({ rollback = {}, first, ...settings } = {}) {
  const service = await startService({ rollback, ...settings });
  const { run, merge, store } = service;
  const issue = await service.ship(criteria('A'), {}, first);
  const weighed = () => table(store, rollbacks).last('library/rooms');
  return {
    ...service,
    issue,
    weighed,
    /** The number of the revision that visitors get. */
    live: () => Number(run.revisionAt(run.url).name.slice(-5)),
    unmet: async () =>
      (await weighed()).conditions.filter(({ met }) => met === false).map(({ name }) => name),
    events: async () => (await weighed()).events.map(({ what }) => what).join(', '),

    /** Merges and deploys a change that has these bugs, and leaves the webhook's task in the queue. */
    async breakIt(bugs = { A: 'failed' }, change = {}, options = {}) {
      const merged = merge(undefined, change);
      await service.release({ bugs, ...options });
      return merged;
    },
    async deployWith(bugs, change, options) {
      const merged = merge(undefined, change);
      await service.deploy({ bugs, ...options });
      return merged;
    },
  };
}

export const isMove = ({ body }) => JSON.parse(body).about === 'move';
export const untilTheMove = (task) => task.delay === 0 && !isMove(task);

import type { Thread } from '../../../shared/forge/thread.ts';
import { allMet } from '../../../shared/note/conditions.ts';
import { code, md } from '../../../shared/note/markdown.ts';
import type { TaskAbout } from '../../../shared/queue/queue.ts';
import { table } from '../../../shared/store/table.ts';
import { eventIn, isPin, type Rollback, rollbacks } from '../../../shared/traffic/records.ts';
import { allTo, type Share } from '../../../shared/traffic/traffic.ts';
import type { Steering } from '../service.ts';
import { amend, isWeighed, open } from './ledger.ts';
import { abandoned, isIntended, moveBack } from './move.ts';
import { liftPin, type Pinned, standingPin } from './pin.ts';
import { BLOCKERS, orderPolicy } from './policy.ts';
import { destinationOf, placesOf, shippedAfter, situationOf } from './situation.ts';

const REMEMBERED = 50;

export interface Order {
  thread: Thread;
  note: number;
  by: string;
}

/** Nothing, where the rollback's own notes are the answer. */
export type Answer = TaskAbout<'clerk', 'reply'>['answer'] | undefined;

/** Goes back to where the last regression held or, with none, to the deploy before. Call it under the traffic lease. */
export async function orderRollback(service: Steering, { thread, note, by }: Order): Promise<Answer> {
  const { project, store, forge } = service;
  const id = `comment-${note}`;
  if (await isWeighed(service, id)) return undefined;
  for (const rollback of await abandoned(service)) await moveBack(service, rollback);
  const recent = await table(store, rollbacks).newest(REMEMBERED, project.id);
  if (recent.some(isIntended) || (await standingPin(service))) return 'under-way';
  const [latest, ...earlier] = await forge.recentDeploys();
  if (!latest) return 'no-deploy';

  const { commit } = latest;
  const weighed = recent.filter(({ from }) => from.commit === commit);
  const broken = new Set([commit, ...recent.flatMap(brokenCommitsIn)]);
  const candidates = [...weighed.flatMap(({ to }) => to ?? []), ...earlier];
  const target = candidates.find((one) => !broken.has(one.commit))?.commit;
  const situation = await situationOf(service, id, commit, target);
  const destination = target === undefined ? undefined : await destinationOf(service, situation, target);
  const conditions = orderPolicy({
    ...situation,
    destination,
    blockers: project.rollback?.blockers ?? [],
    warned: weighed.some(
      ({ to, conditions }) =>
        to?.commit === target && conditions.some(({ name, met }) => name === BLOCKERS && met === false),
    ),
  });

  const { roll, regressed = 0, failures = [] } = weighed.find((one) => one.failures.length > 0) ?? {};
  const lost = target === undefined ? [] : await shippedAfter(service, target);
  const undone = lost
    .map(({ issue }) => issue)
    .filter((issue) => !failures.some((one) => one.issue === issue));
  await open(
    service,
    {
      id,
      by,
      roll,
      threads: [thread],
      ...placesOf(situation, destination),
      conditions,
      regressed,
      failures,
      undone,
    },
    !allMet(conditions) ? 'refused' : project.dry_run ? 'rehearsed' : 'intended',
  );
  return undefined;
}

function brokenCommitsIn(rollback: Rollback): string[] {
  const neverLive = rollback.events.flatMap(({ what, deploy }) =>
    what === 'kept' && deploy ? [deploy.commit] : [],
  );
  return eventIn(rollback, 'moved') ? [rollback.from.commit, ...neverLive] : [];
}

/** Stops a rollback that has not moved yet, or lifts the pin. Call it under the traffic lease. */
export async function undoRollback(service: Steering, { thread, note, by }: Order): Promise<Answer> {
  const { project, store } = service;
  if (project.dry_run) return undefined;
  const recent = await table(store, rollbacks).newest(REMEMBERED, project.id);
  // Marked first, so that this comment, come again, can't undo a later rollback.
  const obeyed = recent.find(({ undoneBy }) => undoneBy?.note === note);
  const target = obeyed ?? recent.find((one) => isIntended(one) || isPin(one));
  if (!target) return 'not-pinned';
  const marked = await amend(service, target, () => ({ undoneBy: { note, thread } }));

  await moveBack(service, marked, md`${code(by)} stopped it.`);
  const pinned = await standingPin(service);
  if (pinned?.pin.id === target.id)
    await liftPin(service, pinned, { what: 'undone', by }, await laterRevision(service, pinned));
  return undefined;
}

/** Where traffic was routed by name, putting it back as it was would pass over what has been deployed since. */
async function laterRevision(
  { traffic }: Steering,
  { pin: { found }, routing: { newest } }: Pinned,
): Promise<Share[] | undefined> {
  const wasNamed = found?.shares.every(({ revision }) => revision);
  return wasNamed && newest !== found?.newest && (await traffic.revision(newest))?.ready
    ? allTo(newest)
    : undefined;
}

import { deploys, savedPlans } from '../../../shared/issue/records.ts';
import { code, type Markdown, md } from '../../../shared/note/markdown.ts';
import type { Job } from '../../../shared/roll/roll.ts';
import { sameCommit } from '../../../shared/roll/verdict.ts';
import { table } from '../../../shared/store/table.ts';
import type { Pin } from '../../../shared/traffic/records.ts';
import { allTo, TrafficRefused } from '../../../shared/traffic/traffic.ts';
import { type Steering, WAIT_FOR_DEPLOY_MS } from '../service.ts';
import { record } from './ledger.ts';
import { liftPin, type Pinned, standingPin } from './pin.ts';
import { trialRoll, whatDidNotHold } from './trial.ts';

/** A deploy's task, or with no deploy a night's, which tries again in case something other than code has been mended. */
export interface Occasion {
  id: string;
  deploy?: number;
}

/** Each deploy that is kept from going live adds to the rollback's record. Later ones are tried all the same. */
export const MAX_KEPT = 300;

type Answer = { why?: Markdown; roll?: string };

/** Lets the newest deploy go live if it mends what was rolled back. Otherwise its merge requests are told why it isn't. */
export async function releaseIfMended(service: Steering, occasion: Occasion): Promise<'waiting' | undefined> {
  const { project, store, traffic } = service;
  const pinned = await standingPin(service);
  const newest = await table(store, deploys).last(project.id);
  if (!pinned || !newest || project.dry_run) return undefined;
  const { pin, routing } = pinned;
  if (newest.id <= pin.deploy) return undefined;

  const revision = await traffic.revision(routing.newest);
  const isReady =
    routing.settled &&
    revision?.ready &&
    revision.name !== pin.from.revision &&
    sameCommit(revision.commit ?? newest.commit, newest.commit);
  if (!isReady && Date.now() < newest.seenAt + WAIT_FOR_DEPLOY_MS) return 'waiting';
  const { why, roll } = isReady
    ? await tryRevision(service, pinned, `${occasion.id}-try-${newest.id}`, newest.commit)
    : { why: md`Cloud Run has no ready revision of it` };

  const current = await standingPin(service);
  if (current?.pin.id !== pin.id) return undefined;
  if (why) {
    const deploy =
      occasion.deploy === undefined
        ? undefined
        : await table(store, deploys).get(project.id, occasion.deploy);
    const hasRoom = pin.events.filter(({ what }) => what === 'kept').length < MAX_KEPT;
    if (deploy && deploy.id > pin.deploy && hasRoom)
      await record(service, pin, {
        what: 'kept',
        why: why.source,
        roll,
        deploy: { id: deploy.id, commit: deploy.commit },
      });
  } else if (current.routing.newest === routing.newest) {
    // Otherwise a still newer revision has come, and gets a try of its own.
    const followedLatest = pin.found?.shares.some((share) => !share.revision);
    const released = { what: 'released', roll, deploy: { id: newest.id, commit: newest.commit } } as const;
    await liftPin(service, current, released, allTo(followedLatest ? undefined : routing.newest));
  }
  return undefined;
}

async function tryRevision(
  service: Steering,
  { pin, routing }: Pinned,
  id: string,
  commit: string,
): Promise<Answer> {
  if (pin.by && pin.failures.length === 0)
    return { why: md`${code(pin.by)} ordered the rollback, and no plan shows what was wrong` };
  const jobs = await plansOf(service, pin);
  if (jobs.length === 0) return {};
  if (!service.project.rollback?.preview)
    return sameCommit(commit, pin.from.commit) ? { why: md`it is the commit that was rolled back` } : {};
  try {
    const roll = await trialRoll(service, { id, commit, jobs, revision: routing.newest });
    return { why: whatDidNotHold(roll), roll: roll.hash };
  } catch (error) {
    if (error instanceof TrafficRefused)
      return { why: md`Cloud Run would not tag it: ${code(error.message)}` };
    throw error;
  }
}

/** The regressed plans as they stand today: since the rollback they may have been edited or retired. */
async function plansOf({ project, store }: Steering, { failures }: Pin): Promise<Job[]> {
  const saved = await Promise.all(
    failures.map(({ issue = 0 }) => table(store, savedPlans).get(project.id, issue)),
  );
  return saved.flatMap((plan) => (plan && !plan.ending ? [plan] : []));
}

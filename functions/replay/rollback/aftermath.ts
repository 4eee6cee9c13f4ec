import { savedPlans } from '../../../shared/issue/records.ts';
import { code, md } from '../../../shared/note/markdown.ts';
import { standings } from '../../../shared/roll/records.ts';
import { table } from '../../../shared/store/table.ts';
import { eventIn, type Pin } from '../../../shared/traffic/records.ts';
import { doubtAbout } from '../commit.ts';
import type { Steering } from '../service.ts';
import { record } from './ledger.ts';
import { liftPin, standingPin } from './pin.ts';
import { trialRoll, whatDidNotHold } from './trial.ts';

/** A change of traffic takes a moment to reach every visitor. */
const WAIT_FOR_TRAFFIC_MS = 2 * 60_000;

/** Replays the failures in production after a move, and puts traffic back if that didn't help. False means: ask again later. */
export async function checkAftermath(service: Steering, id: string): Promise<boolean> {
  const { pin } = (await standingPin(service)) ?? {};
  if (pin?.id !== id || eventIn(pin, 'confirmed', 'unconfirmed')) return true;
  const absent = await doubtAbout(service, pin.to.commit);
  if (absent && Date.now() < (eventIn(pin, 'moved')?.at ?? 0) + WAIT_FOR_TRAFFIC_MS) return false;

  const { failures: jobs, by } = pin;
  const roll =
    jobs.length > 0 ? await trialRoll(service, { id: `${id}-back`, commit: pin.to.commit, jobs }) : undefined;
  const why = (absent ? code(absent) : roll && whatDidNotHold(roll))?.source;
  const has = (wanted: string) => roll?.entries.some(({ verdict }) => verdict === wanted);
  // With a preview we have seen the old revision hold, so only seeing it fail outweighs that.
  const useless = !has('held') && (has('failed') || !service.project.rollback?.preview);

  const pinned = await standingPin(service);
  if (pinned?.pin.id !== id) return true;
  if (useless && !by) {
    await liftPin(service, pinned, {
      what: 'put-back',
      why: why ?? md`nothing could be tried`.source,
      roll: roll?.hash,
    });
  } else {
    await makePending(service, pin);
    await record(service, pin, { what: why ? 'unconfirmed' : 'confirmed', why, roll: roll?.hash });
  }
  return true;
}

/** What the undone deploy shipped is no longer live, so its verdicts wait for the deploy that brings it back. */
async function makePending({ project, store }: Steering, { undone }: Pin): Promise<void> {
  for (const issue of undone) {
    const saved = await table(store, savedPlans).get(project.id, issue);
    if (saved)
      await table(store, standings).update(
        [project.id, saved.subject],
        (standing) => standing && { ...standing, proven: undefined, undone: true },
      );
  }
}

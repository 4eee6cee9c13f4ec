import { DamagedBlob } from '../../shared/blobs/blobs.ts';
import { keepDocument, readDocument } from '../../shared/blobs/documents.ts';
import type { Site } from '../../shared/config/config.ts';
import { type Check, planSchema, stepsOf } from '../../shared/plan/plan.ts';
import { writtenPassword } from '../../shared/plan/review-steps.ts';
import { referencesIn } from '../../shared/plan/values.ts';
import { scriptOf } from '../../shared/plan/write-sentence.ts';
import { type Standing, standings } from '../../shared/roll/records.ts';
import {
  type CheckResult,
  type Cost,
  type Entry,
  type Job,
  type PlanResult,
  planResultSchema,
} from '../../shared/roll/roll.ts';
import { type Verdict, worstFirst, worstOf } from '../../shared/roll/verdict.ts';
import type { Attempt } from '../../shared/runner/runner.ts';
import { table } from '../../shared/store/table.ts';
import { checkWalker } from './attempts.ts';
import type { commitWatch } from './commit.ts';
import type { Darkroom } from './darkroom.ts';
import { frameKeeper } from './frames.ts';

/** Gives each plan of one roll its verdict. With `twice`, a plan that starts to hold must do so again. */
export function planJudge(darkroom: Darkroom, watch: ReturnType<typeof commitWatch>, twice: boolean) {
  const { project, store, blobs } = darkroom;
  // Confirming takes a while, in which the site may visit another commit and come back.
  const walk = checkWalker(darkroom, watch.read);
  const keepFrames = frameKeeper(darkroom);

  async function resultOf(check: Check, cost: Cost, baseline: CheckResult | undefined): Promise<CheckResult> {
    if (!('steps' in check)) return unseen(check, 'needs_person', check.needs_person);
    const { decisive, dissent } = await walk(check, cost);
    const signedOut = seesOnlyWhatAnyoneCan(check, project);
    // The old frames are shown beside the new, to the same people.
    const comparable = signedOut && !baseline?.signedOut ? undefined : baseline;
    return {
      criterion: check.criterion,
      ...(await keepFrames(decisive, cost, comparable)),
      flaky: dissent !== undefined,
      dissent: dissent && (await keepFrames(dissent, cost)),
      signedOut,
      script: check.by_model && scriptOf(check),
    };
  }

  async function baselineOf(standing: Standing | undefined): Promise<CheckResult[]> {
    try {
      return standing?.proven
        ? (await readDocument(blobs, standing.proven.result, planResultSchema)).checks
        : [];
    } catch (error) {
      if (error instanceof DamagedBlob) return [];
      throw error;
    }
  }

  /** The worst attempt of a second run, unless that held too. */
  async function secondRun(checks: Check[], cost: Cost): Promise<Attempt | undefined> {
    const again = await Promise.all(checks.flatMap((check) => ('steps' in check ? walk(check, cost) : [])));
    return worstFirst(again.map(({ decisive }) => decisive)).find(({ verdict }) => verdict !== 'held');
  }

  async function walkPlan(job: Job, checks: Check[], cost: Cost): Promise<PlanResult & { wavers?: boolean }> {
    const standing = await table(store, standings).get(project.id, job.subject);
    const old = await baselineOf(standing);
    const baseline = ({ criterion }: Check, index: number) =>
      [old[index], ...old].find((one) => one?.criterion === criterion);
    const results = await Promise.all(
      checks.map((check, index) => resultOf(check, cost, baseline(check, index))),
    );

    const proven = standing?.proven?.plan === job.plan;
    const settled = proven && standing.last.verdict === 'held';
    const lapse =
      twice && !settled && worstOf(results) === 'held' ? await secondRun(checks, cost) : undefined;
    // Nobody knows yet whether it repeats, so it stays pending for the next roll.
    if (lapse?.verdict === 'not_checked')
      return { checks: results.map((result) => disowned(result, lapse.reason)) };
    // A plan that has been repeated before is not unrepeatable; it has only not recovered for sure.
    return { checks: results, ...(lapse && (proven ? { wavers: true } : { unrepeatable: lapse.reason })) };
  }

  return async (job: Job): Promise<Entry> => {
    const { checks } = await readDocument(blobs, job.plan, planSchema);
    const footprint = { ms: 0, bytes: 0 };
    const walked = watch.doubt() || job.unready ? undefined : await walkPlan(job, checks, footprint);
    const doubt = (await watch.read()) ?? job.unready;
    // Why steps could not be written may quote a sign-in page.
    const unwalked = (check: Check) => ({
      ...unseen(check, 'not_checked', ''),
      ...(job.unready && { signedOut: false }),
    });
    const { wavers = false, ...result } =
      walked && !doubt
        ? walked
        : {
            checks: checks.map((check, index) => disowned(walked?.checks[index] ?? unwalked(check), doubt)),
          };

    const verdict = doubt ? 'not_checked' : worstOf(result.checks);
    const deciding = result.checks.filter((check) => check.verdict === verdict);
    const flaky =
      verdict === 'held'
        ? wavers || deciding.some((check) => check.flaky)
        : deciding.length > 0 && deciding.every((check) => check.flaky);
    return {
      ...job,
      verdict,
      flaky,
      footprint,
      ...(result.unrepeatable && { once: true }),
      result: await keepDocument(blobs, result),
    };
  };
}

function unseen({ criterion, by_model }: Check, verdict: Verdict, reason: string): CheckResult {
  return {
    criterion,
    verdict,
    reason,
    flaky: false,
    signedOut: by_model !== 'from private pages',
    steps: [],
    cleanup: [],
    consoleErrors: [],
    failedRequests: [],
  };
}

/** Keeps the frames, and drops the verdict. */
function disowned(result: CheckResult, reason: string | undefined): CheckResult {
  return {
    ...result,
    verdict: 'not_checked',
    reason,
    mismatch: undefined,
    unfound: undefined,
    flaky: false,
    dissent: undefined,
  };
}

function seesOnlyWhatAnyoneCan(check: Check, { headers }: Site): boolean {
  const steps = stepsOf(check);
  return (
    check.by_model !== 'from private pages' &&
    Object.keys(headers).length === 0 &&
    !steps.some((step) => step.do === 'sign_in' || writtenPassword(step)) &&
    !referencesIn(steps).some(({ kind }) => kind === 'secret' || kind === 'totp')
  );
}

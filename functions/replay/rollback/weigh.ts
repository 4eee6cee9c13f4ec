import { raiseAlert } from '../../../shared/alert/alert.ts';
import { issueThread } from '../../../shared/forge/thread.ts';
import { messageOf } from '../../../shared/input/problem.ts';
import { deploys } from '../../../shared/issue/records.ts';
import { allMet } from '../../../shared/note/conditions.ts';
import { code, commitCode, md } from '../../../shared/note/markdown.ts';
import { standings } from '../../../shared/roll/records.ts';
import type { Entry, Roll } from '../../../shared/roll/roll.ts';
import { table } from '../../../shared/store/table.ts';
import { TrafficRefused } from '../../../shared/traffic/traffic.ts';
import type { Steering } from '../service.ts';
import { isWeighed, open } from './ledger.ts';
import { type Facts, rollbackPolicy, type Trial } from './policy.ts';
import { MAX_TRIED, mostTelling, type Regression, regressionsIn } from './regressions.ts';
import { destinationOf, placesOf, shippedAfter, situationOf, wasRolledBack } from './situation.ts';
import { trialRoll, whatDidNotHold } from './trial.ts';

/** Decides whether a roll's regressions call for a rollback, and records the table either way. */
export async function weighRollback(service: Steering, roll: Roll): Promise<void> {
  const { commit } = roll;
  const failed = roll.entries.some(({ verdict }) => verdict === 'failed');
  if (!commit || !failed || (await isWeighed(service, roll.id))) return;
  try {
    const regressions = await regressionsIn(service, roll);
    // A plan that wavers would otherwise get a table every other night.
    const isNews = regressions.some(({ flaky }) => !flaky || roll.id.startsWith('deploy-'));
    if (isNews) await decide(service, { ...roll, commit }, regressions);
  } catch (error) {
    await raiseAlert(
      service,
      service.project.id,
      `unweighed-${roll.id}`,
      md`**Not rolled back: we can't decide.** A plan fails on ${commitCode(commit)} in roll ${roll.sequence}, and traffic has not moved. We keep trying. The cause: ${code(messageOf(error))}`,
    );
    throw error;
  }
}

async function decide(
  service: Steering,
  roll: Roll & { commit: string },
  regressions: Regression[],
): Promise<void> {
  const { project } = service;
  const failures = mostTelling(regressions);
  const { undone, ...gathered } = await gather(service, roll, regressions);
  let facts: Facts = gathered;

  const { commit, revision } = facts.destination ?? {};
  const worthTrying = rollbackPolicy(facts).every(({ met }) => met !== false);
  // A tag is a change to the service, which a dry run doesn't make.
  if (worthTrying && facts.preview && commit && revision && !project.dry_run) {
    const trial = await tryBoth(service, roll, { commit, revision }, failures);
    facts = { ...facts, ...(await situationOf(service, roll.id, roll.commit, commit)), trial };
  }
  // A refusal is final, so it must not rest on one bad answer.
  if ('error' in facts.cloudRun && facts.cloudRun.isPassing) throw new Error(facts.cloudRun.error);

  const conditions = rollbackPolicy(facts);
  await open(
    service,
    {
      id: roll.id,
      roll: { hash: roll.hash, sequence: roll.sequence },
      threads: regressions.slice(0, MAX_TRIED).map(({ issue }) => issueThread(issue)),
      ...placesOf(facts, facts.destination),
      conditions,
      regressed: regressions.length,
      failures,
      undone,
    },
    project.dry_run && worthTrying ? 'rehearsed' : allMet(conditions) ? 'intended' : 'refused',
  );
}

async function gather(
  service: Steering,
  { id, commit }: Roll & { commit: string },
  regressions: Regression[],
): Promise<Facts & { undone: number[] }> {
  const { project, store, forge } = service;
  const firm = regressions.filter(({ flaky }) => !flaky);
  const [heldOn, ...elsewhere] = new Set((firm.length > 0 ? firm : regressions).map((one) => one.heldOn));
  const target = heldOn && elsewhere.length === 0 ? heldOn : undefined;
  const situation = await situationOf(service, id, commit, target);
  const lost = (target ? await shippedAfter(service, target) : []).filter(
    ({ issue }) => !regressions.some((one) => one.issue === issue),
  );

  const provenBetween: number[] = [];
  for (const { issue, subject, plan, cameWith } of lost.filter((one) => one.cameWith !== commit)) {
    const isProven = (await table(store, standings).get(project.id, subject))?.proven?.plan === plan;
    // What a rolled-back deploy shipped came live with this one.
    if (isProven && !(await wasRolledBack(service, cameWith))) provenBetween.push(issue);
  }
  return {
    ...situation,
    now: Date.now(),
    deployedAt: (await table(store, deploys).newest(100, project.id)).find((one) => one.commit === commit)
      ?.finishedAt,
    regressions,
    destination: target
      ? {
          ...(await destinationOf(service, situation, target)),
          isAncestor: await forge.contains(commit, target),
          provenBetween,
        }
      : undefined,
    blockers: project.rollback?.blockers ?? [],
    preview: project.rollback?.preview ?? true,
    undone: lost.map(({ issue }) => issue),
  };
}

/** Old first and new second, so that an outage which ends in between is not laid at the deploy's door. */
async function tryBoth(
  service: Steering,
  roll: Roll & { commit: string },
  old: { commit: string; revision: string },
  jobs: Entry[],
): Promise<Trial> {
  try {
    const doubt = whatDidNotHold(await trialRoll(service, { id: `${roll.id}-old`, ...old, jobs }));
    if (doubt) return { doubt };
  } catch (error) {
    if (error instanceof TrafficRefused)
      return { doubt: md`Cloud Run would not tag it: ${code(error.message)}` };
    throw error;
  }
  const again = await trialRoll(service, { id: `${roll.id}-again`, commit: roll.commit, jobs });
  return { failsAgain: again.entries.some(({ verdict, flaky }) => verdict === 'failed' && !flaky) };
}

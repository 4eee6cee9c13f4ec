import { pathMatcher } from '../../../shared/config/paths.ts';
import { allMet, type Condition, conditionsOf, type Finding } from '../../../shared/note/conditions.ts';
import { code, commitCode, issueList, listed, type Markdown, md } from '../../../shared/note/markdown.ts';
import { type Pause, pauseWords } from '../../../shared/pause/pause.ts';
import { sameCommit } from '../../../shared/roll/verdict.ts';
import { type Routing, soleRevision } from '../../../shared/traffic/traffic.ts';

const DAY_MS = 24 * 60 * 60_000;
const MAX_AGE_DAYS = 7;

/** How things stand in GitLab and Cloud Run. It is asked again just before traffic moves. */
export interface Situation {
  commit: string;
  latestDeploy: { id: number; commit: string } | undefined;
  cloudRun: { routing: Routing; servingCommit: string | undefined } | { error: string; isPassing: boolean };
  /** Which of this commit and the one to go back to has been rolled back before. */
  rolledBack: string | undefined;
  pause: Pause | undefined;
  timeZone: string;
}

/** Where traffic would go. */
export interface Destination {
  commit: string;
  revision: string | undefined;
  /** Undefined if GitLab can't list them all. */
  pathsChanged: string[] | undefined;
}

export interface Trial {
  /** Why the old revision did not hold, if it didn't. */
  doubt?: Markdown;
  failsAgain?: boolean;
}

export interface Facts extends Situation {
  now: number;
  deployedAt: number | undefined;
  regressions: { issue: number; flaky: boolean; unfound: boolean; heldOn: string | null }[];
  /** Only if there is one commit on which they all last held. */
  destination: (Destination & { isAncestor: boolean; provenBetween: number[] }) | undefined;
  blockers: string[];
  preview: boolean;
  /** It is made only once every other condition is met. */
  trial?: Trial;
}

export type OrderFacts = Situation &
  Pick<Facts, 'blockers'> & {
    destination: Destination | undefined;
    /** A note has already said that a blocker changed. */
    warned: boolean;
  };

export const BLOCKERS = 'No path under `rollback.blockers` changed';
const ALONE = 'This is the latest deployment, and it alone serves traffic';
const FIRST_TIME = 'It was not rolled back before, and the project is not paused';

/** Whether the last deploy, and only it, broke a proven feature. Traffic moves if every condition is met. */
export function rollbackPolicy(facts: Facts): Condition[] {
  return conditionsOf(
    {
      'The regressed issues last held on one commit, an ancestor of this one': onePlaceToGo,
      'Production has changed since': changedSince,
      [`The deploy is at most ${MAX_AGE_DAYS} days old`]: recent,
      'No other deploy with proven features lies between': nothingBetween,
      'The failure is not flaky, and not merely a control that can’t be found': telling,
      'The old revision holds now, and this one then fails again': deployIsAtFault,
      [ALONE]: servesAlone,
      [BLOCKERS]: noBlockers,
      [FIRST_TIME]: firstTimeUnpaused,
    },
    facts,
  );
}

/** A Developer's order needs no evidence. It still can't cut into a rollout, or miss a migration unwarned. */
export function orderPolicy(facts: OrderFacts): Condition[] {
  return conditionsOf<OrderFacts>(
    {
      'There is a revision to go back to': ({ destination }) =>
        destination ? hasRevision(destination) : [false, md`No earlier deploy is known`],
      [ALONE]: servesAlone,
      [BLOCKERS]: (known) => {
        const [met, detail] = noBlockers(known);
        return met === false && known.warned ? [true, md`Overruled: ${detail}`] : [met, detail];
      },
      'It was not rolled back before': (known) => firstTimeUnpaused({ ...known, pause: undefined }),
    },
    facts,
  );
}

/** The conditions that may have changed between deciding and moving. */
export function lastLook(situation: Situation): Condition[] {
  return conditionsOf({ [ALONE]: servesAlone, [FIRST_TIME]: firstTimeUnpaused }, situation);
}

/** Whether a Developer could have traffic moved where the policy would not. */
export function mayBeOrdered(situation: Situation): boolean {
  return allMet(lastLook({ ...situation, pause: undefined }));
}

const NOWHERE: Finding = [null, md`There is no one commit to go back to`];

function onePlaceToGo({ regressions, destination }: Facts): Finding {
  if (destination) {
    const held = md`Last held on ${commitCode(destination.commit)}`;
    return destination.isAncestor
      ? [true, held]
      : [false, md`${held}, which this commit doesn't descend from`];
  }
  const commits = [...new Set(regressions.map(({ heldOn }) => heldOn))];
  return [
    false,
    md`Last held on ${listed(commits.map((one) => (one ? commitCode(one) : md`an unknown commit`)))}`,
  ];
}

function changedSince({ commit, destination }: Facts): Finding {
  if (!destination) return NOWHERE;
  return sameCommit(commit, destination.commit)
    ? [false, md`It fails on the commit that it held on, so something other than a deploy has changed`]
    : [true, md`From ${commitCode(destination.commit)} to ${commitCode(commit)}`];
}

function recent({ now, deployedAt }: Facts): Finding {
  if (deployedAt === undefined) return [false, md`No deploy of this commit has been seen`];
  const age = Math.max(now - deployedAt, 0);
  const [minutes, hours, days] = [age / 60_000, age / 3_600_000, age / DAY_MS];
  const ago =
    days >= 2
      ? md`${Math.floor(days)} days`
      : hours >= 2
        ? md`${Math.floor(hours)} hours`
        : md`${Math.ceil(minutes)} min`;
  return [days <= MAX_AGE_DAYS, md`Deployed ${ago} ago`];
}

function nothingBetween({ destination }: Facts): Finding {
  if (!destination) return NOWHERE;
  return destination.provenBetween.length > 0
    ? [false, md`Going back would also take away ${issueList(destination.provenBetween)}`]
    : [true, md`There is none`];
}

function telling({ regressions }: Facts): Finding {
  const issues = (found: Facts['regressions']) => issueList(found.map(({ issue }) => issue));
  const firm = regressions.filter(({ flaky }) => !flaky);
  const real = firm.filter(({ unfound }) => !unfound);
  if (real.length > 0) return [true, md`${issues(real)} failed on every try`];
  return firm.length > 0
    ? [false, md`${issues(firm)} only can't find a control, which may have been renamed on purpose`]
    : [false, md`${issues(regressions)} held on one try and failed on others`];
}

function hasRevision({ commit, revision }: Destination): Finding {
  return revision
    ? [true, md`${code(revision)} runs ${commitCode(commit)}`]
    : [false, md`No ready revision is labelled with ${commitCode(commit)}, or was seen serving it`];
}

function deployIsAtFault({ destination, cloudRun, preview, trial }: Facts): Finding {
  if (!destination) return NOWHERE;
  if ('error' in cloudRun) return [null, md`Not tried`];
  if (!destination.revision) return hasRevision(destination);
  if (!preview) return [true, md`Previews are off, so it is tried in production after the move`];
  if (!trial) return [null, md`Not tried`];
  const old = code(destination.revision);
  if (trial.doubt)
    return [false, md`${old} was not seen to hold, so the deploy may not be at fault: ${trial.doubt}`];
  return trial.failsAgain
    ? [true, md`${old} held at its tag address, and production then failed again`]
    : [false, md`${old} held, but production then did not fail again`];
}

function servesAlone({ commit, latestDeploy, cloudRun }: Situation): Finding {
  if (latestDeploy && !sameCommit(latestDeploy.commit, commit))
    return [false, md`${commitCode(latestDeploy.commit)} has been deployed since`];
  if ('error' in cloudRun) return [false, md`Cloud Run can't be asked: ${code(cloudRun.error)}`];
  const { routing, servingCommit } = cloudRun;
  const revision = soleRevision(routing);
  if (!routing.settled) return [false, md`A change to the service is under way`];
  if (!revision) {
    const shares = routing.serving.map((share) => md`${code(share.revision)} (${share.percent}%)`);
    return [false, md`Somebody has split traffic between ${listed(shares)}`];
  }
  if (revision !== routing.newest)
    return [false, md`${code(revision)} serves, and not the newest revision, ${code(routing.newest)}`];
  if (servingCommit && !sameCommit(servingCommit, commit))
    return [false, md`${code(revision)} serves, and it runs ${commitCode(servingCommit)}`];
  return [true, md`${code(revision)} has all of it`];
}

function noBlockers({ destination, blockers }: Pick<OrderFacts, 'destination' | 'blockers'>): Finding {
  if (!destination) return NOWHERE;
  if (blockers.length === 0) return [true, md`None is listed`];
  const { pathsChanged } = destination;
  if (!pathsChanged) return [false, md`GitLab can't list every path that changed`];
  const blocking = pathsChanged.filter(pathMatcher(blockers));
  return blocking.length > 0
    ? [false, md`${listed(blocking.map((path) => code(path)))} changed, so the old code may not fit the data`]
    : [true, md`None did`];
}

function firstTimeUnpaused({ rolledBack, pause, timeZone }: Situation): Finding {
  if (rolledBack) return [false, md`${commitCode(rolledBack)} has been rolled back once already`];
  return pause ? [false, pauseWords(pause, timeZone)] : [true, md`This is the first time`];
}

import { randomBytes } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { doubtAbout } from '../../functions/replay/commit.ts';
import type { Darkroom } from '../../functions/replay/darkroom.ts';
import { lineUpOf } from '../../functions/replay/light-table.ts';
import { beginRoll, finishRoll } from '../../functions/replay/roll.ts';
import type { Config, Project } from '../../shared/config/config.ts';
import { BadInput } from '../../shared/input/problem.ts';
import type { Job } from '../../shared/roll/roll.ts';
import { type Home, openHome } from '../local/home.ts';
import { historyOf } from './history.ts';
import { type Invocation, wholeNumber } from './options.ts';
import { DEFAULT_HOME } from './project.ts';
import { reportRoll, verdictLabel } from './roll-report.ts';
import { type Outcome, say } from './terminal.ts';
import { withRunner } from './with-runner.ts';

const ASK_EVERY_MS = 1000;

/** What a command has at hand as it gathers its plans. */
export interface Bench extends Home, Darkroom {
  roll: string;
  /** Why the site can't be taken to run the commit that was asked for. */
  doubt(): Promise<string | undefined>;
}

/** One roll from the command line: the service's own code, with no queue. */
export async function localRoll(
  invocation: Invocation,
  config: Config | undefined,
  site: Project,
  jobsIn: (bench: Bench) => Promise<Job[]>,
): Promise<Outcome> {
  const commit = invocation.commit?.trim() ?? null;
  if (commit !== null && !/^[0-9a-f]{7,64}$/i.test(commit))
    throw new BadInput(`--commit must be 7 hex digits or more, not "${commit}"`);
  const waitSeconds = wholeNumber('--wait', invocation.wait, 0, 86_400) ?? 0;
  const home = openHome(invocation.home ?? DEFAULT_HOME);
  const project = { ...site, id: await historyOf(home, config, invocation) };

  return withRunner(async (runner) => {
    const log: Darkroom['log'] = (severity, message, fields) =>
      severity !== 'INFO' && say(`${message}: ${fields?.error}`);
    const darkroom = { ...home, project, runner, log };
    if (commit && waitSeconds > 0) await waitFor(darkroom, commit, Date.now() + waitSeconds * 1000);

    const id = `${new Date().toISOString().replace(/[-:]|\..*/g, '')}-${randomBytes(3).toString('hex')}`;
    const doubt = async () => (commit ? doubtAbout(darkroom, commit) : undefined);
    const jobs = await jobsIn({ ...darkroom, roll: id, doubt });
    let done = 0;
    const roll = await finishRoll(darkroom, await beginRoll(darkroom, id, commit, lineUpOf(jobs)), {
      onEntry: async ({ verdict, source }) =>
        say([['dim', `[${++done}/${jobs.length}] `], verdictLabel(verdict), ` ${source}`]),
    });
    if (!roll) throw new Error('The roll was not sealed');
    return reportRoll(home, roll, { timeZone: project.time_zone, junit: invocation.junit });
  });
}

async function waitFor(darkroom: Darkroom, commit: string, deadline: number): Promise<void> {
  let told: string | undefined;
  while (Date.now() < deadline) {
    const doubt = await doubtAbout(darkroom, commit);
    if (!doubt) return;
    if (!told) say(`${doubt} Waiting.`);
    told = doubt;
    await setTimeout(Math.min(ASK_EVERY_MS, Math.max(deadline - Date.now(), 0)));
  }
}

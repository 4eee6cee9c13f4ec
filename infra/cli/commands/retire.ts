import { lightTable, retire as takeOff } from '../../../functions/replay/light-table.ts';
import { BadInput } from '../../../shared/input/problem.ts';
import { openHome } from '../../local/home.ts';
import { historyOf, subjectOf } from '../history.ts';
import type { Invocation } from '../options.ts';
import { configOf, DEFAULT_HOME } from '../project.ts';
import { exitStatus, type Outcome } from '../terminal.ts';

/** The files need not exist any more: deleting a plan is the usual reason to retire it. */
export default async function retire(invocation: Invocation): Promise<Outcome> {
  const config = configOf(invocation);
  const home = openHome(invocation.home ?? DEFAULT_HOME);
  const project = await historyOf(home, config, invocation);
  const proven = await lightTable(home.store, project);
  const jobs = invocation.operands.flatMap((path) => {
    const named = subjectOf(home, path);
    const meant = proven.filter(({ subject }) => subject === named || subject.startsWith(`${named}/`));
    if (meant.length === 0) throw new BadInput(`${path}: is not on the light table`);
    return meant;
  });
  for (const { subject } of jobs) await takeOff(home.store, project, subject);
  const retired = [...new Set(jobs)].map(({ source }) => source);
  return { status: exitStatus.fine, json: { retired }, lines: retired.map((source) => `Retired ${source}`) };
}

import { lightTable } from '../../../functions/replay/light-table.ts';
import { localRoll } from '../local-roll.ts';
import type { Invocation } from '../options.ts';
import { configOf, projectOf } from '../project.ts';
import { type Outcome, say } from '../terminal.ts';

export default async function replay(invocation: Invocation): Promise<Outcome> {
  const config = configOf(invocation);
  return localRoll(invocation, config, projectOf(config, invocation), async ({ store, paths, project }) => {
    const jobs = await lightTable(store, project.id);
    if (jobs.length === 0)
      say(`The light table of ${paths.root} is empty. A plan joins it when it holds in proof run.`);
    return jobs;
  });
}

import { existsSync } from 'node:fs';
import { verify as verifyChains } from '../../../functions/replay/verify.ts';
import { isDiskFull, messageOf } from '../../../shared/input/problem.ts';
import { counted } from '../../../shared/input/words.ts';
import { homePaths, openHome } from '../../local/home.ts';
import type { Invocation } from '../options.ts';
import { DEFAULT_HOME } from '../project.ts';
import { exitStatus, type Outcome } from '../terminal.ts';

export default async function verify({ home = DEFAULT_HOME }: Invocation): Promise<Outcome> {
  const result = await verifyHome(home).catch((error) => {
    if (isDiskFull(error)) throw error;
    return { ok: false, rolls: 0, problems: [`The records can't be read: ${messageOf(error)}`] };
  });
  const { ok, rolls, problems } = result;
  const summary = ok
    ? `${counted(rolls, 'roll')} in ${homePaths(home).root}, and nothing is changed or missing`
    : `${counted(problems.length, 'problem')} in ${counted(rolls, 'roll')}`;
  return {
    status: ok ? exitStatus.fine : exitStatus.failed,
    json: result,
    lines: [...problems, [[ok ? 'green' : 'red', summary]]],
  };
}

async function verifyHome(home: string) {
  const paths = homePaths(home);
  if (!existsSync(paths.database)) {
    if (existsSync(paths.blobs)) throw new Error(`${paths.database} is missing`);
    return { ok: true, rolls: 0, problems: [] };
  }
  const { store, blobs } = openHome(home);
  return verifyChains(store, blobs);
}

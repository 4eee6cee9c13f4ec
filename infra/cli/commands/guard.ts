import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { diffPolicy } from '../../../functions/guard/policy.ts';
import { pipelineFiles, protection } from '../../../shared/fix/protected.ts';
import { git } from '../../../shared/git/git.ts';
import { allMet } from '../../../shared/note/conditions.ts';
import { baseOf, changesSince } from '../git-diff.ts';
import type { Invocation } from '../options.ts';
import { configOf, DEFAULT_CONFIG, projectsMeant } from '../project.ts';
import { exitStatus, type Line, type Outcome } from '../terminal.ts';

export default async function guard(invocation: Invocation): Promise<Outcome> {
  const [folder = '.'] = invocation.operands;
  const base = await baseOf(folder, invocation, 'guard');
  const root = (await git(folder, 'rev-parse', '--show-toplevel')).trim();
  const file =
    invocation.config ??
    [DEFAULT_CONFIG, join(folder, DEFAULT_CONFIG), join(root, DEFAULT_CONFIG)].find(existsSync);
  const config = configOf({ ...invocation, config: file });
  const configured = config
    ? projectsMeant(config, invocation).flatMap((project) => project.guard.protect)
    : [];

  const [changes, pipeline] = await Promise.all([
    changesSince(folder, base),
    pipelineFiles('.gitlab-ci.yml', (path) =>
      git(folder, 'cat-file', 'blob', `${base}:${path}`).catch(() => undefined),
    ),
  ]);
  const isProtected = protection([...configured, ...(file ? [`/${relative(root, file)}`] : [])], pipeline);
  const conditions = diffPolicy({ diff: { changes, unlisted: 0 }, isProtected });
  const allowed = allMet(conditions);
  return {
    status: allowed ? exitStatus.fine : exitStatus.failed,
    json: { allowed, conditions },
    lines: [
      ...conditions.map(
        ({ name, met, detail }): Line => [met ? ['green', 'yes  '] : ['red', 'no   '], `${name}: ${detail}`],
      ),
      [['bold', allowed ? 'Allowed' : 'Refused']],
    ],
  };
}

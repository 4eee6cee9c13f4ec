import type { Project } from '../../shared/config/config.ts';
import { pipelineFiles, protection } from '../../shared/fix/protected.ts';
import { type Fix, fixesOf, issueOfBranch } from '../../shared/fix/records.ts';
import type { MergeRequest } from '../../shared/forge/code.ts';
import type { ForgeProject } from '../../shared/forge/forge.ts';
import type { Log } from '../../shared/function/log.ts';
import { savedPlans } from '../../shared/issue/records.ts';
import { pauseOf } from '../../shared/pause/pause.ts';
import { hasEverHeld, standings } from '../../shared/roll/records.ts';
import type { Renew } from '../../shared/store/lease.ts';
import type { Store } from '../../shared/store/store.ts';
import { table } from '../../shared/store/table.ts';
import type { Facts } from './policy.ts';

/** What the guard has at hand for one task. It holds the branch's lease throughout. */
export interface Gate {
  project: Project;
  forge: ForgeProject;
  store: Store;
  log: Log;
  renew: Renew;
}

export async function factsAbout(gate: Gate, branch: string, mergeRequest: MergeRequest): Promise<Facts> {
  const { project, forge, store } = gate;
  const { code } = forge;
  const issue = issueOfBranch(branch);
  const all = issue ? await fixesOf(store, project.id, issue) : [];
  const fix = all.findLast(({ proposal }) => proposal?.branch === branch);
  const [base, first, self, diff, commits, pipeline, scans] = await Promise.all([
    code.head(),
    code.pipelineFile(),
    forge.self(),
    code.diffOf(mergeRequest.number),
    code.commitsOf(mergeRequest.number),
    code.pipelineOf(mergeRequest),
    code.scansOf(mergeRequest),
  ]);
  return {
    mayMerge: project.guard.merge,
    mergeRequest,
    botId: self.id,
    fix,
    earlier: all.filter((one) => one.mergeRequest && one.attempt < (fix?.attempt ?? 0)),
    plan: await planOf(gate, fix),
    diff,
    isProtected: protection(
      project.guard.protect,
      await pipelineFiles(first, (path) => code.text(base, path)),
    ),
    commits,
    pipeline,
    scans,
    pause: await pauseOf(store, project.id),
    timeZone: project.time_zone,
  };
}

async function planOf({ project, store, forge }: Gate, fix: Fix | undefined): Promise<Facts['plan']> {
  const saved = fix && (await table(store, savedPlans).get(project.id, fix.issue));
  const standing = saved && (await table(store, standings).get(project.id, saved.subject));
  if (!standing || saved.ending || saved.plan !== fix.plan) return 'gone';
  if (hasEverHeld(standing, fix.plan)) return 'has held';
  // A person who closes the issue has settled it.
  return standing.last.verdict === 'failed' && !standing.undone && (await forge.issue(fix.issue))?.open
    ? 'never held'
    : 'gone';
}

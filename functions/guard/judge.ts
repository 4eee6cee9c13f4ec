import { type Judgement, judgements } from '../../shared/fix/records.ts';
import type { MergeOutcome } from '../../shared/forge/code.ts';
import { mergeRequestThread } from '../../shared/forge/thread.ts';
import { allMet, conditionTable, objections } from '../../shared/note/conditions.ts';
import { commitCode, type Markdown, md, paragraphs } from '../../shared/note/markdown.ts';
import { ensureNote } from '../../shared/note/marked.ts';
import { table } from '../../shared/store/table.ts';
import { factsAbout, type Gate } from './facts.ts';
import { mergePolicy } from './policy.ts';

const refusals: Record<Exclude<MergeOutcome, 'merged'>, Markdown> = {
  'head moved': md`A commit was pushed after it was judged.`,
  'not mergeable': md`GitLab would not merge it.`,
  'not allowed': md`GitLab doesn't let us merge into the default branch.`,
};

/** What a task may wait for. Once its patience is over, what hasn't settled counts against the merge. */
export interface Patience {
  forPipeline: boolean;
  forGitLab: boolean;
}

/** Merges the branch's merge request, or writes why not. False means: ask again later. */
export async function judgeBranch(gate: Gate, branch: string, patience: Patience): Promise<boolean> {
  const { project, forge, store, renew, log } = gate;
  const mergeRequest = await forge.code.mergeRequestFrom(branch);
  if (!mergeRequest) return true;
  const records = table(store, judgements);
  const save = (judgement: Judgement) => records.update([project.id, branch], () => judgement);

  async function tell(judgement: Judgement, why?: Markdown): Promise<void> {
    const note = { about: 'guard', text: guardNote(judgement, why), membersOnly: false };
    await renew();
    await ensureNote(forge, mergeRequestThread(judgement.mergeRequest), note);
    await save(judgement);
  }

  const { number, head, state } = mergeRequest;
  if (state !== 'open') {
    const last = await records.get(project.id, branch);
    // We crashed between merging it and saying so.
    if (state === 'merged' && last?.outcome === 'merging' && last.head === head)
      await tell({ ...last, outcome: 'merged' });
    else if (last?.outcome !== 'merged')
      await save({
        project: project.id,
        branch,
        at: Date.now(),
        mergeRequest: number,
        head,
        conditions: [],
        ...last,
        outcome: 'closed',
      });
    return true;
  }

  const facts = await factsAbout(gate, branch, mergeRequest);
  // The end of the pipeline asks again.
  if (facts.pipeline?.status === 'running') return !patience.forPipeline;
  const settling = mergeRequest.mergeability === 'pending' || (facts.fix !== undefined && !facts.fix.done);
  if (settling && patience.forGitLab) return false;

  const conditions = mergePolicy(facts);
  const { issue, roll } = facts.fix ?? {};
  const judgement = {
    project: project.id,
    branch,
    at: Date.now(),
    mergeRequest: number,
    issue,
    roll,
    head,
    conditions,
  };
  if (!allMet(conditions)) {
    await tell({ ...judgement, outcome: 'refused' }, objections(conditions));
    log('INFO', 'Fix left for a person', { mergeRequest: number });
    return true;
  }

  await tell({ ...judgement, outcome: 'merging' });
  const outcome = await forge.code.merge(mergeRequest);
  // GitLab now and then says no for a moment, and says it too of what it has just merged.
  if (outcome === 'not mergeable' && patience.forGitLab) return false;
  await tell(
    { ...judgement, outcome: outcome === 'merged' ? 'merged' : 'refused' },
    outcome === 'merged' ? undefined : refusals[outcome],
  );
  log('INFO', outcome === 'merged' ? 'Fix merged' : 'Fix left for a person', {
    mergeRequest: number,
    commit: head,
  });
  return true;
}

function guardNote({ outcome, head, issue, conditions }: Judgement, why: Markdown | undefined): Markdown {
  const headline =
    outcome === 'refused'
      ? md`**Not merged: a person is needed.** ${why}`
      : md`**${outcome === 'merged' ? md`Merged` : md`Merging`}** ${commitCode(head)}, inside the policy. The next deploy replays #${issue}.`;
  return paragraphs(headline, conditionTable(conditions));
}

import { BRANCHES, type ColdStart, coldStarts } from '../../shared/coldstart/records.ts';
import { mergeRequestThread } from '../../shared/forge/thread.ts';
import { BadInput } from '../../shared/input/problem.ts';
import { commandTo } from '../../shared/issue/commands.ts';
import { code, md } from '../../shared/note/markdown.ts';
import { ensureNote } from '../../shared/note/marked.ts';
import { table } from '../../shared/store/table.ts';
import { advance, stop } from './advance.ts';
import { branchOf, type Desk, save } from './desk.ts';
import { PLAN_FILE, readPlan } from './files/files.ts';
import { withRoom } from './room.ts';
import { isOpen, start } from './start.ts';

/** Carries out `verify`, `retry` or `stop`, said on a run's own merge request or on the one that it is about. */
export async function obey(desk: Desk, mergeRequest: number, note: number): Promise<void> {
  const thread = mergeRequestThread(mergeRequest);
  const command = await commandTo(desk, thread, note);
  if (!command) return;
  const run = await runAfter(desk, command, mergeRequest, note).catch(async (error: unknown) => {
    if (!(error instanceof BadInput)) throw error;
    const text = md`**Cold Start did nothing.** ${code(error.message)}`;
    await ensureNote(desk.forge, thread, { about: `reply-${note}`, text, membersOnly: false });
  });
  if (run) await advance(desk, run);
}

async function runAfter(
  desk: Desk,
  { name, by }: { name: string; by: string },
  asked: number,
  note: number,
): Promise<ColdStart> {
  const { project, forge, store } = desk;
  const source = await forge.code.sourceOf(asked);
  if (source.isFork) throw new BadInput("A fork's code is never run in this project's CI.");
  const runs = table(store, coldStarts);
  const last = await (source.branch.startsWith(BRANCHES)
    ? runs.get(project.id, source.branch.slice(BRANCHES.length))
    : runs.last(project.id, asked));
  if (last && (last.note ?? 0) >= note) return last;

  if (last && (await isOpen(desk, last))) {
    if (name !== 'stop') return retry(desk, { ...last, note });
    if (last.stage !== 'ended') return stop(desk, { ...last, note }, `${by} stopped it.`);
  }
  if (name !== 'verify') throw new BadInput(`There is no run here to ${name}.`);
  const base = source.isOpen && (await forge.code.branchHead(source.branch));
  if (!base) throw new BadInput('This merge request is not open.');
  return start(desk, { id: `mr-${asked}-${note}`, base, target: source.branch, asked, note });
}

/** Goes on with the fix that waits or, if a person has pushed, with the plan as they left it. */
async function retry(desk: Desk, run: ColdStart): Promise<ColdStart> {
  const { code: repository } = desk.forge;
  const head = await repository.branchHead(branchOf(run));
  const wasPushedTo = head !== undefined && head !== run.head;
  const isUnderWay = run.stage !== 'waiting' && run.stage !== 'ended';
  if (run.stage === 'committing' || (isUnderWay && !wasPushedTo)) return save(desk, run, { told: run.told });

  const { attempts, earlier } = run.trial;
  const setup = wasPushedTo ? readPlan((await repository.text(head, PLAN_FILE)) ?? '') : run.trial.setup;
  const trial = withRoom({ setup, attempts, earlier: run.stage === 'ended' ? attempts.length : earlier });
  return save(desk, run, { stage: 'committing', head, trial });
}

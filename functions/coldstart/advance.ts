import type { ColdStart } from '../../shared/coldstart/records.ts';
import { BadInput } from '../../shared/input/problem.ts';
import { metered } from '../../shared/model/spending.ts';
import { branchOf, checkoutAt, type Desk, projectAt, save } from './desk.ts';
import { writesFor } from './files/files.ts';
import { JOBS_FILE, PACKAGE_JOB, VERIFY_JOB } from './files/pipeline.ts';
import { judge } from './judge.ts';
import { tell } from './tell.ts';
import { needsPerson } from './verdict.ts';

const MAX_WAIT_MS = 24 * 60 * 60_000;
const PUSHED_TO = 'Somebody else has pushed to the branch.';

/** Takes a run as far as it can go now. Each stage is saved before it is acted on, so this is safe to repeat. */
export async function advance(desk: Desk, from: ColdStart): Promise<void> {
  let run: ColdStart | undefined = from;
  while (run) {
    if (run.stage === 'committing') run = await commit(desk, run);
    if (!run.told) run = await tell(desk, run);
    run = run.stage === 'verifying' || run.stage === 'packaging' ? await readJob(desk, run) : undefined;
  }
}

export function stop(desk: Desk, run: ColdStart, reason: string): Promise<ColdStart> {
  return save(desk, run, { stage: 'ended', trial: needsPerson(run.trial, reason) });
}

async function commit(desk: Desk, run: ColdStart): Promise<ColdStart> {
  const { code } = desk.forge;
  const { setup, attempts, ending } = run.trial;
  const [branch, commits, verified] = [branchOf(run), run.commits + 1, ending !== undefined];
  const found = await code.branchHead(branch);
  const occasion = {
    verified,
    pipelineFile: await code.pipelineFile(),
    stamp: `Run ${run.id}, commit ${commits}`,
  };
  const writes = await writesFor(checkoutAt(desk, found ?? run.base), setup, occasion).catch(
    (error: unknown) => {
      if (error instanceof BadInput) return error;
      throw error;
    },
  );
  if (writes instanceof BadInput) return stop(desk, run, `${writes.message}.`);

  // With nothing left to write, the commit was made by a try that ended before it could be recorded.
  let head = found;
  if (writes.length > 0) {
    if (found !== run.head) return stop(desk, run, PUSHED_TO);
    await desk.renew();
    head = await code.commit({
      branch,
      base: found ? undefined : run.base,
      message: `Cold Start: ${verified ? 'Document the verified setup' : (attempts.at(-1)?.fix?.what ?? 'Try the setup')}`,
      files: Object.fromEntries(writes.map(({ path, text }) => [path, text])),
      created: writes.filter(({ before }) => before === undefined).map(({ path }) => path),
    });
  }
  if (!head) return stop(desk, run, `GitLab refused the commit to ${branch}.`);
  const builds = verified && (await code.text(head, JOBS_FILE))?.includes(PACKAGE_JOB);
  const stage = builds ? 'packaging' : verified ? 'ended' : 'verifying';
  return save(desk, run, { stage, head, commits, committedAt: Date.now() });
}

/** Undefined while the job has not ended. Only our job counts, whatever else the pipeline does. */
async function readJob(desk: Desk, run: ColdStart): Promise<ColdStart | undefined> {
  const { project, forge, store, adviser } = desk;
  const name = run.stage === 'verifying' ? VERIFY_JOB : PACKAGE_JOB;
  const job = await forge.code.jobOn(run.head ?? '', name);
  if (job === 'pending' && Date.now() - (run.committedAt ?? 0) < MAX_WAIT_MS) return undefined;
  if (typeof job === 'string') {
    // GitLab cancels a pipeline whose branch has moved on.
    const wasPushedTo = ((await forge.code.branchHead(branchOf(run))) ?? run.head) !== run.head;
    const unrun = `The job ${name} did not run to its end. See to the pipeline's rules and runners.`;
    return stop(desk, run, wasPushedTo ? PUSHED_TO : unrun);
  }
  if ((await forge.code.mergeRequestFrom(branchOf(run)))?.state !== 'open')
    return stop(desk, run, 'Its merge request is no longer open.');
  if (run.stage === 'packaging')
    return job.passed
      ? save(desk, run, { stage: 'ended' })
      : stop(desk, run, `The setup runs, but ${name} could not build the Dockerfile.`);

  const model = adviser && metered(adviser, store, project.id, `coldstart-${run.id}`);
  const trial = await judge(run.trial, await projectAt(desk, run.base), job, model);
  const waits = !trial.ending && project.coldstart?.auto_retry === false;
  return save(desk, run, {
    trial,
    stage: trial.ending?.verdict === 'needs_person' ? 'ended' : waits ? 'waiting' : 'committing',
  });
}

import { diagnosisOf, findingsIn } from '../../../functions/coldstart/diagnose/diagnose.ts';
import { outcomeOf } from '../../../functions/coldstart/diagnose/outcome.ts';
import { PLAN_FILE, readPlan, writesFor } from '../../../functions/coldstart/files/files.ts';
import { makePlan } from '../../../functions/coldstart/plan/make-plan.ts';
import { projectOf } from '../../../functions/coldstart/plan/project.ts';
import { snapshotOf } from '../../../functions/coldstart/plan/snapshot.ts';
import { BadInput } from '../../../shared/input/problem.ts';
import { unknown } from '../../../shared/input/words.ts';
import { folderCheckout, writeInto } from '../coldstart/folder.ts';
import { diagnosisLine, planJson, planLines, trialLines } from '../coldstart/report.ts';
import { readLogFile } from '../log-file.ts';
import type { Invocation } from '../options.ts';
import { exitStatus, type Outcome } from '../terminal.ts';

const pipelineFile = '.gitlab-ci.yml';

export default async function coldstart(invocation: Invocation): Promise<Outcome> {
  const [mode = '', path, extra] = invocation.operands;
  if (extra) throw new BadInput(`proof coldstart: did not expect "${extra}"`);
  if (mode === 'plan') return plan(path ?? '.', invocation);
  if (mode === 'run') return run(path ?? '.', invocation);
  if (mode !== 'diagnose')
    throw new BadInput(`proof coldstart: ${unknown('mode', mode, ['plan', 'run', 'diagnose'])}`);
  if (!path) throw new BadInput('proof coldstart diagnose: needs a LOG');
  return diagnose(path);
}

async function plan(folder: string, { write }: Invocation): Promise<Outcome> {
  const checkout = folderCheckout(folder);
  const { setup, leftOut } = makePlan(await projectOf(await snapshotOf(checkout)));
  if (write) writeInto(folder, await writesFor(checkout, setup, { verified: false, pipelineFile }));
  return {
    status: exitStatus.fine,
    json: { ...planJson(setup), left_out: leftOut },
    lines: [
      ...planLines(setup),
      ...leftOut.map(({ run, source, why }) => `Left out  ${run}  (${source}: it ${why})`),
    ],
  };
}

async function run(folder: string, invocation: Invocation): Promise<Outcome> {
  const [{ tryOut }, { configOf }] = await Promise.all([
    import('../coldstart/try-out.ts'),
    import('../project.ts'),
  ]);
  const config = configOf(invocation);
  const adviser =
    config?.model && (await import('../../../shared/model/adviser.ts')).adviserOf(config, process.env);
  const checkout = folderCheckout(folder);
  const project = await projectOf(await snapshotOf(checkout));
  const edited = await checkout.text(PLAN_FILE);
  const { trial, log } = await tryOut(
    folder,
    project,
    edited === undefined ? makePlan(project).setup : readPlan(edited),
    adviser?.model,
  );

  const verified = trial.ending?.verdict !== 'needs_person';
  const writes =
    invocation.write && verified ? await writesFor(checkout, trial.setup, { verified, pipelineFile }) : [];
  writeInto(folder, writes);
  const written = writes.map(({ path }) => path);
  const attempts = trial.attempts.map(({ setup, realVersion, ...attempt }) => ({
    runtime: realVersion,
    ...attempt,
  }));
  return {
    status: verified ? exitStatus.fine : exitStatus.undecided,
    json: { ...trial.ending, plan: planJson(trial.setup), attempts, written, log: log.slice(-20_000) },
    lines: [...trialLines(trial), ...written.map((path) => `Wrote ${path}`)],
  };
}

async function diagnose(file: string): Promise<Outcome> {
  const log = await readLogFile(file);
  const diagnosis = diagnosisOf(findingsIn(outcomeOf(log.lines))[0]);
  return { status: exitStatus.fine, json: diagnosis, lines: [diagnosisLine(diagnosis)] };
}

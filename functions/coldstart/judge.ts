import type { Bytes } from '../../shared/ci-log/blocks.ts';
import { readLog } from '../../shared/ci-log/log.ts';
import { runtimeWords } from '../../shared/coldstart/plan.ts';
import type { Attempt, Diagnosis, Trial } from '../../shared/coldstart/trial.ts';
import type { Model } from '../../shared/model/model.ts';
import { askAbout } from './diagnose/ask.ts';
import { diagnosisOf, type Finding, findingsIn } from './diagnose/diagnose.ts';
import { fixFor } from './diagnose/mend.ts';
import { outcomeOf } from './diagnose/outcome.ts';
import type { Project } from './plan/project.ts';
import { endingOf, needsPerson } from './verdict.ts';

export const MAX_ATTEMPTS = 5;

/** The trial after one more run of its setup: ended, or with a mended setup to run next. */
export async function judge(
  trial: Trial,
  project: Project,
  run: { passed: boolean; log: Bytes },
  model?: Model,
): Promise<Trial> {
  const { setup, attempts, earlier = 0 } = trial;
  const outcome = outcomeOf((await readLog(run.log)).lines);
  const attempt: Attempt = {
    setup,
    realVersion: outcome.runtime?.version,
    steps: setup.steps.map((_, at) =>
      outcome.failed?.step === at + 1 ? 'failed' : outcome.passed.has(at + 1) ? 'ok' : 'not run',
    ),
  };
  const stop = (reason: string, diagnosis?: Diagnosis) =>
    needsPerson({ setup, attempts: [...attempts, { ...attempt, diagnosis }] }, reason);

  if (run.passed && outcome.done && attempt.steps.every((step) => step === 'ok')) {
    const ran = { setup, attempts: [...attempts, attempt] };
    return { ...ran, ending: endingOf(ran, project, outcome) };
  }
  if (
    outcome.unavailable ||
    /failed to pull image.*(not found|manifest unknown)/i.test(
      outcome.suspect
        .slice(-20)
        .map(({ text }) => text)
        .join('\n'),
    )
  )
    return stop(
      `${runtimeWords(setup.runtime)} is not to be had here, and no other version was put in its place.`,
    );
  if (outcome.failed?.why === 'no tests ran') return stop('The test command passes, but it runs no tests.');

  const findings = findingsIn(outcome);
  const [likeliest] = findings;
  const tried = attempts.map(({ fix }) => fix?.what);
  const mend = (finding: Finding | undefined, byModel: boolean) => {
    const fix = finding && fixFor(finding.cause, setup, project, outcome.failed?.step ?? 0);
    return fix && !tried.includes(fix.what) ? [{ ...fix, finding, byModel }] : [];
  };
  const secret = findings.findIndex(({ cause }) => cause.kind === 'missing_variable');
  let [fix] = findings.slice(0, secret < 0 ? undefined : secret).flatMap((finding) => mend(finding, false));
  const isLast = attempts.length - earlier + 1 >= MAX_ATTEMPTS;
  if (!fix && model && !isLast && secret < 0 && likeliest.cause.kind !== 'app_bug')
    [fix] = mend(await askAbout(model, setup, outcome.suspect), true);

  const diagnosis = diagnosisOf(fix?.finding ?? findings[secret] ?? likeliest);
  if (!fix) return stop(whyUnmended(diagnosis), diagnosis);
  if (isLast) return stop(`It still fails after ${MAX_ATTEMPTS} attempts.`, diagnosis);
  const { what, why, byModel } = fix;
  return {
    earlier,
    setup: fix.setup,
    attempts: [...attempts, { ...attempt, diagnosis, fix: { what, why, byModel } }],
  };
}

function whyUnmended({ kind, variables }: Diagnosis): string {
  if (kind === 'missing_variable')
    return `It needs a value for ${variables.join(', ')}, and Cold Start invents none.`;
  if (kind === 'app_bug')
    return "The failure is in the project's code or tests, which Cold Start never changes.";
  if (kind === 'unknown') return 'The failure is of no kind that Cold Start can mend.';
  return 'No fix is left that has not been tried.';
}

import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { blobPath } from '../../shared/blobs/folder.ts';
import { spending } from '../../shared/model/spending.ts';
import {
  type CheckResult,
  type KeptAttempt,
  type KeptStep,
  type Roll,
  type Walked,
  withResult,
} from '../../shared/roll/roll.ts';
import { tallyOf, type Verdict, verdictWords, worstFirst, worstOf } from '../../shared/roll/verdict.ts';
import { document } from '../../shared/sheet/page.ts';
import { sheetPage, wholeSheet } from '../../shared/sheet/sheet.ts';
import { table } from '../../shared/store/table.ts';
import type { Home } from '../local/home.ts';
import { junitReport } from './junit.ts';
import { exitStatus, type Line, type Outcome } from './terminal.ts';

const statuses = {
  held: exitStatus.fine,
  failed: exitStatus.failed,
  needs_person: exitStatus.undecided,
  not_checked: exitStatus.undecided,
};
const colours = { held: 'green', failed: 'red', needs_person: 'yellow', not_checked: 'yellow' } as const;

export function verdictLabel(verdict: Verdict): [(typeof colours)[Verdict], string] {
  return [colours[verdict], verdictWords[verdict]];
}

/** Writes the roll's sheet, and says how the roll went. */
export async function reportRoll(
  { store, blobs, paths }: Home,
  roll: Roll,
  { timeZone, junit }: { timeZone: string; junit?: string },
): Promise<Outcome> {
  const plans: Walked[] = [];
  for (const entry of roll.entries) plans.push(await withResult(blobs, entry));
  const file = join(paths.sheets, `${roll.id}.html`);
  await mkdir(paths.sheets, { recursive: true });
  const sheet = wholeSheet(roll, plans, timeZone, await table(store, spending).get(roll.project, roll.id));
  // Relative, so that the home can be moved or kept as a job's artifact.
  const frame = (_: Walked, name: string) => blobPath('../blobs', name).replaceAll(sep, '/');
  await writeFile(file, await document(sheetPage(sheet, { frame })));

  const pathOf = (frame: string) => blobPath(paths.blobs, frame);
  if (junit) {
    await mkdir(dirname(junit), { recursive: true });
    await writeFile(junit, await junitReport(roll, plans, pathOf));
  }
  const { id, hash, previous, commit } = roll;
  return {
    status: plans.length > 0 ? statuses[worstOf(plans)] : exitStatus.fine,
    json: {
      id,
      hash,
      previous,
      commit,
      sheet: file,
      footprint: sheet.footprint,
      plans: plans.map((plan) => planJson(plan, pathOf)),
    },
    lines: [
      ...worstFirst(plans)
        .toReversed()
        .flatMap((plan) => [...plan.checks.flatMap(scriptLines), ...planLines(plan, pathOf)]),
      [['bold', tallyOf(plans)], `. Sheet: ${file}`],
    ],
  };
}

type PathOf = (frame: string) => string;

function planJson({ source, title, verdict, checks }: Walked, pathOf: PathOf) {
  const stepJson = ({ sentence, ok, frame, changed, overlay, dialogs }: KeptStep) => ({
    sentence,
    ok,
    frame: frame && pathOf(frame),
    changed,
    overlay: overlay && pathOf(overlay),
    dialogs,
  });
  const attemptJson = (attempt: KeptAttempt) => ({
    verdict: attempt.verdict,
    reason: attempt.reason,
    ...attempt.mismatch,
    steps: attempt.steps.map(stepJson),
    cleanup: attempt.cleanup.map(stepJson),
    console_errors: attempt.consoleErrors,
    failed_requests: attempt.failedRequests,
  });
  const checkJson = (check: CheckResult) => ({
    criterion: check.criterion,
    flaky: check.flaky,
    written_by_model: check.script,
    ...attemptJson(check),
    other_try: check.dissent && attemptJson(check.dissent),
  });
  return { source, title, verdict, checks: checks.map(checkJson) };
}

/** A check that held at once needs no line. */
function planLines({ source, checks }: Walked, pathOf: PathOf): Line[] {
  if (checks.length === 0) return [[verdictLabel('needs_person'), ` ${source}: it has no criteria`], ''];
  return checks.flatMap((check): Line[] => {
    const { verdict, criterion, dissent, cleanup } = check;
    const unswept = cleanup
      .filter(({ ok }) => !ok)
      .map(({ sentence }) => `  Its cleanup did not work at: ${sentence}`);
    if (verdict === 'held' && !dissent && unswept.length === 0) return [];
    const { steps, reason } = verdict === 'held' ? (dissent ?? check) : check;
    const stopped = steps.findIndex(({ ok }) => !ok);
    const step = steps[stopped];
    return [
      [verdictLabel(verdict), `${dissent ? ' (flaky)' : ''} ${source}: `, ['bold', criterion]],
      ...(step ? [`  Step ${stopped + 1}: ${step.sentence}`] : []),
      ...(reason ? [`  ${reason}`] : []),
      ...(step?.frame ? [[['dim', `  ${pathOf(step.frame)}`]] satisfies Line] : []),
      ...unswept,
      '',
    ];
  });
}

function scriptLines({ criterion, script }: CheckResult): Line[] {
  return script
    ? [
        ['A model wrote the steps of ', ['bold', criterion]],
        ...script.map((sentence) => `  - ${sentence}`),
        '',
      ]
    : [];
}

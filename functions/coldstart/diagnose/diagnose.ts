import type { LogLine } from '../../../shared/ci-log/lines.ts';
import type { Diagnosis } from '../../../shared/coldstart/trial.ts';
import { releasesIn } from '../plan/runtime.ts';
import type { Outcome } from './outcome.ts';
import { type Cause, causeIn } from './rules.ts';

export interface Finding {
  cause: Cause | { kind: 'unknown' };
  evidence: LogLine;
}

const MAX_FINDINGS = 20;
const passwordInAddress = /(:\/\/[^\s:/@]*:)[^\s/]+@/g;

/** What npm says before it says what went wrong. */
const preamble =
  /\bwarn|^npm (ERR!|error) *($|code |errno |path |syscall |Linux |argv |node v|npm +v|Error while executing)/i;

/** What may have failed, likeliest first. A fault of the setup comes before the test failures that it causes. */
export function findingsIn(outcome: Outcome): [Finding, ...Finding[]] {
  const { suspect } = outcome;
  const found = suspect.flatMap((evidence, at) => {
    const cause = causeIn(
      evidence.text,
      suspect
        .slice(Math.max(at - 8, 0), at)
        .map(({ text }) => text)
        .join('\n'),
    );
    return cause ? [{ cause: inDependency(outcome, at) ?? given(outcome, cause), evidence }] : [];
  });
  const rank = ({ cause, evidence }: Finding) =>
    cause.kind !== 'app_bug' ? 0 : /Error\b/.test(evidence.text) ? 1 : 2;
  const written = suspect.filter(({ text }) => text.trim() && !text.startsWith('COLDSTART '));
  const evidence = written.find(
    ({ text }) => /(error|fatal) *[:\]]|\bERR[!_]|^(npm )?error /i.test(text) && !preamble.test(text),
  ) ??
    written.at(-1) ??
    suspect.at(-1) ?? { line: 1, text: '' };
  const [first = { cause: { kind: 'unknown' }, evidence }, ...others] = found.sort(
    (a, b) => rank(a) - rank(b),
  );
  return [first, ...others.slice(0, MAX_FINDINGS)];
}

/** A published package has no syntax errors, so one that an old Node finds there is Node's. */
function inDependency({ runtime, suspect }: Outcome, at: number): Cause | undefined {
  const major = Number.parseInt(runtime?.name === 'node' ? runtime.version : '', 10);
  const place = suspect
    .slice(Math.max(at - 5, 0), at)
    .some(({ text }) => /node_modules\/\S{1,300}:\d+$/.test(text));
  if (!(major < 22 && place && suspect[at]?.text.startsWith('SyntaxError'))) return undefined;
  return { kind: 'runtime_version', wanted: { name: 'node', range: `>=${Math.max(major + 2, 18)}` } };
}

/** A runtime that has the feature is not why the feature is missing. */
function given({ runtime }: Outcome, cause: Cause): Cause {
  if (cause.kind !== 'runtime_version' || !runtime) return cause;
  const { name, range } = cause.wanted;
  const suffices = releasesIn(name, range).some((release) => runtime.version.startsWith(`${release}.`));
  return suffices ? { kind: 'app_bug' } : cause;
}

export function diagnosisOf({ cause, evidence }: Finding): Diagnosis {
  return {
    kind: cause.kind,
    evidence: { line: evidence.line, text: evidence.text.trim().replace(passwordInAddress, '$1***@') },
    variables: cause.kind === 'missing_variable' ? cause.variables : [],
  };
}

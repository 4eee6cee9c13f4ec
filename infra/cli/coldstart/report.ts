import { runtimeWords, type Setup } from '../../../shared/coldstart/plan.ts';
import { type Diagnosis, type Trial, verdictWords } from '../../../shared/coldstart/trial.ts';
import type { Line } from '../terminal.ts';

const sourced = (text: string, source: string): Line => [text, ['dim', `  (${source})`]];

export function planJson({ services, variables, system_packages, ...rest }: Setup) {
  const names = (named: { name: string }[]) => named.map(({ name }) => name);
  return {
    ...rest,
    services: names(services),
    variables: names(variables),
    system_packages: names(system_packages),
    sources: Object.fromEntries(
      [...services, ...variables, ...system_packages].map(({ name, source }) => [name, source]),
    ),
  };
}

export function planLines(setup: Setup): Line[] {
  const named = (label: string, all: { name: string; source: string }[]) =>
    all.map(({ name, source }) => sourced(`${label.padEnd(10)}${name}`, source));
  return [
    ...named('Runtime', [{ ...setup.runtime, name: runtimeWords(setup.runtime) }]),
    ...named('Manager', [setup.package_manager]),
    ...named('System', setup.system_packages),
    ...named('Service', setup.services),
    ...named('Variable', setup.variables),
    ...setup.steps.map(({ run, source }, at) => sourced(`${`Step ${at + 1}`.padEnd(10)}${run}`, source)),
  ];
}

export function diagnosisLine({ kind, evidence }: Diagnosis): string {
  return `${kind.replaceAll('_', ' ')}, at line ${evidence.line}: ${evidence.text}`;
}

export function trialLines({ attempts, ending }: Trial): Line[] {
  const marks = {
    ok: ['green', 'ok       '],
    failed: ['red', 'failed   '],
    'not run': ['dim', 'not run  '],
  } as const;
  return [
    ...attempts.flatMap(({ setup, realVersion, steps, diagnosis, fix }, index): Line[] => [
      [
        ['bold', `Attempt ${index + 1}`],
        `, on ${runtimeWords({ ...setup.runtime, version: realVersion || setup.runtime.version })}`,
      ],
      ...setup.steps.map(
        ({ run, source }, at): Line => [
          '  ',
          [...marks[steps[at] ?? 'not run']],
          run,
          ['dim', `  (${source})`],
        ],
      ),
      ...(diagnosis ? [`  Cause: ${diagnosisLine(diagnosis)}`] : []),
      ...(fix ? [`  Fix: ${fix.what}. ${fix.why}`] : []),
    ]),
    ...(ending ? [[['bold', `${verdictWords[ending.verdict]}. `], ending.reason] satisfies Line] : []),
    ...(ending?.disproved ?? []).map(({ source, why }) => `Disproved: ${source}. ${why}`),
  ];
}

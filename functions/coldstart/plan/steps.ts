import {
  INFERRED,
  type Manager,
  managerVersion,
  type Runtime,
  type SetupStep,
} from '../../../shared/coldstart/plan.ts';
import type { Purpose } from './commands.ts';
import type { Kept, LeftOut } from './documented.ts';
import type { Project } from './project.ts';
import { wordsOf } from './shell.ts';
import { usualForNode, usualForPython } from './usual.ts';

const lockFiles: Record<Runtime['name'], [Manager['name'], string][]> = {
  node: [
    ['pnpm', 'pnpm-lock.yaml'],
    ['yarn', 'yarn.lock'],
    ['npm', 'package-lock.json'],
  ],
  python: [
    ['uv', 'uv.lock'],
    ['poetry', 'poetry.lock'],
    ['pipenv', 'Pipfile'],
  ],
};
const managerIn = (run: string) =>
  /^(npm|yarn|pnpm|pip|uv|poetry|pipenv)3?$/.exec(
    wordsOf(run.replace(/^python[\d.]* -m /, ''))[0] ?? '',
  )?.[1];

/** The one that the documents install with. Where they offer several, or none, the lock file decides. */
export function managerOf(project: Project, runtime: Runtime['name'], kept: Kept[]): Manager {
  const [declared, version] = project.node?.packageManager?.split(/@|\+/) ?? [];
  const plain = runtime === 'node' ? 'npm' : 'pip';
  const known: Manager['name'][] = [...lockFiles[runtime].map(([name]) => name), plain];
  const filed: Manager[] = [
    ...known
      .filter((name) => name === declared)
      .map((name) => ({ name, version: managerVersion.safeParse(version).data, source: 'package.json' })),
    ...lockFiles[runtime]
      .filter(([, file]) => project.names.includes(file))
      .map(([name, source]) => ({ name, source })),
    ...(runtime === 'python' && project.pyproject?.tool?.poetry
      ? [{ name: 'poetry' as const, source: 'pyproject.toml' }]
      : []),
  ];
  const documented = kept
    .filter(({ purpose }) => purpose === 'install')
    .flatMap(({ run, source }) =>
      known.filter((name) => name === managerIn(run)).map((name) => ({ name, source })),
    );
  const agreed = filed.find(({ name }) => documented.some((one) => one.name === name));
  return agreed ?? documented[0] ?? filed[0] ?? { name: plain, source: INFERRED };
}

/** Two scripts are two suites. Other test commands are mostly other ways to run the same tests. */
function areTwoSuites(...runs: [string, string]): boolean {
  const [one, other] = runs.map((run) => /^(?:npm|yarn|pnpm|make) (?:run )?([\w:-]+)$/.exec(run)?.[1]);
  return one !== undefined && other !== undefined && one !== other;
}

/** One way through the documents, which often give several. */
export function oneWay(
  runtime: Runtime['name'],
  manager: Manager,
  kept: Kept[],
): { chosen: Kept[]; leftOut: LeftOut[] } {
  const usesOurs = kept.some(({ run }) => managerIn(run) === manager.name);
  const isOtherManager = ({ run, purpose }: Kept) =>
    usesOurs &&
    /^(npm|yarn|pnpm)$/.test(managerIn(run) ?? '') === (runtime === 'node') &&
    (managerIn(run) ?? manager.name) !== manager.name &&
    (runtime === 'node' || purpose !== 'prepare');
  const [chosen, leftOut]: [Kept[], LeftOut[]] = [[], []];
  const leaveOut = ({ run, source }: Kept, why: string) => leftOut.push({ run, source, why });
  // A folder that was entered is part of what a command means.
  let sinceMove: Kept[] = [];
  for (const command of kept) {
    if (sinceMove.some(({ run }) => run === command.run)) continue;
    const rival = sinceMove.find(
      ({ run, purpose }) =>
        purpose === command.purpose &&
        (purpose === 'test'
          ? !areTwoSuites(run, command.run)
          : purpose === 'server' || (purpose === 'install' && runtime === 'node')),
    );
    if (isOtherManager(command)) leaveOut(command, `is an alternative to ${manager.name}`);
    else if (rival) leaveOut(command, `is an alternative to "${rival.run}"`);
    else {
      chosen.push(command);
      sinceMove = command.run.startsWith('cd ') ? [] : [...sinceMove, command];
    }
  }

  const dropLast = (isSpare: (step: Kept) => boolean, why: string) => {
    for (const step of chosen.splice(chosen.findLastIndex((one) => !isSpare(one)) + 1)) leaveOut(step, why);
  };
  dropLast(({ run }) => /^(cd|export) /.test(run), 'has no step after it');
  // What is installed after the tests have run is for something else, such as the documentation.
  const provedAt = chosen.findLastIndex(({ purpose }) => purpose === 'test');
  if (chosen.slice(0, Math.max(provedAt, 0)).some(({ purpose }) => purpose === 'install'))
    dropLast(({ purpose }) => purpose === 'install', 'installs what the tests do without');
  return { chosen, leftOut };
}

/** What is documented, in its order, with what it takes for granted: an install before it, and the tests. */
export function stepsOf(
  project: Project,
  runtime: Runtime['name'],
  manager: Manager,
  steps: Kept[],
): SetupStep[] {
  const has = (purpose: Purpose) => steps.some((step) => step.purpose === purpose);
  const usual = runtime === 'node' ? usualForNode(project, manager) : usualForPython(project, manager, steps);
  const missing = (purpose: Purpose) =>
    has(purpose) ? [] : usual.filter((step) => step.purpose === purpose);
  const firstInstall = steps.findIndex(({ purpose }) => purpose === 'install');
  // A README often says how to build or test before it says how to install.
  const early = steps.filter(
    ({ purpose, run }, at) =>
      at < firstInstall && (/test|server/.test(purpose) || (runtime === 'node' && managerIn(run))),
  );
  const ordered = steps.filter((step) => !early.includes(step));
  ordered.splice(
    ordered.findLastIndex(({ purpose }) => purpose === 'install') + 1,
    0,
    ...early.filter(({ purpose }) => purpose === 'prepare'),
  );
  ordered.push(...early.filter(({ purpose }) => purpose !== 'prepare'));
  const afterVenv = ordered.findLastIndex(({ run }) => /\/activate"?$/.test(run)) + 1;
  ordered.splice(afterVenv, 0, ...missing('install'));
  if (!steps.some(({ run }) => run.startsWith('cd '))) ordered.push(...missing('test'));
  if (!ordered.some(({ purpose }) => purpose === 'test')) ordered.push(...missing('server'));
  return ordered.map(({ run, purpose, source }) => ({
    run,
    kind: purpose === 'test' || purpose === 'server' ? purpose : 'setup',
    source,
  }));
}

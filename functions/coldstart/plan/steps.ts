import {
  INFERRED,
  isOneLine,
  type Manager,
  managerVersion,
  type Runtime,
  type SetupStep,
} from '../../../shared/coldstart/plan.ts';
import { commandsOn, type Purpose, readCommand, UNKNOWN, wordsOf } from './commands.ts';
import type { DocLine } from './document.ts';
import { isAboutSetup, type Project } from './project.ts';

interface Command {
  run: string;
  source: string;
}
type Kept = Command & { purpose: Purpose };
export type LeftOut = Command & { why: string };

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
const elsewhere =
  /deploy|releas|publish|production|docker|windows|benchmark|upgrad|migrating|uninstall|troubleshoot|faq|example|\bapi\b(?!.*(run|start))|documentation|\bdocs\b|changelog/i;

/** Such as "Tests and benchmarks". */
const alsoHere = /^(running (the )?)?(test(s|ing)?|develop(ment|ing)|install(ation)?|set ?up)( and |, | & )/i;

/** The commands of the documents, in blocks and in prose, parted into what is run and what is not. */
export function documentedCommands(project: Project): { kept: Kept[]; leftOut: LeftOut[] } {
  const [kept, leftOut]: [Kept[], LeftOut[]] = [[], []];
  let clone: string | undefined;
  for (const line of project.docs)
    for (const run of spansOf(line).flatMap(commandsOn)) {
      // The clone's folder often has the name of a package inside it.
      const entersClone = clone !== undefined && run.replace(/\/$/, '') === `cd ${clone}`;
      clone = run.startsWith('git clone ') ? /([\w.-]+?)(\.git)?\/?$/.exec(run)?.[1] : undefined;
      if (entersClone) continue;
      const reading = readCommand(run, project);
      const heading = line.headings.findLast((one) => elsewhere.test(one) && !alsoHere.test(one));
      const { source } = line;
      if ('leftOut' in reading) {
        if (line.isCommand && reading.leftOut !== UNKNOWN)
          leftOut.push({ run, source, why: reading.leftOut });
      } else if (heading) leftOut.push({ run, source, why: `is under "${heading}"` });
      else kept.push({ run, source, ...reading });
    }
  return { kept, leftOut };
}

function spansOf(line: DocLine): string[] {
  if (!isOneLine(line.text)) return [];
  if (line.isCommand) return [line.text];
  if (/\b(don't|do not|never|instead of|no need)\b/i.test(line.text)) return [];
  // We would run it at the root, where it means something else.
  if (/\bin(side)? the (?!root|project|repo|clone|top|same)\S+ (folder|directory)/i.test(line.text))
    return [];
  if (!isAboutSetup(line) && !/\brun\b/i.test(line.text)) return [];
  // In a link, a command is the name of a page about it.
  const spans = [...line.text.replace(/\[[^[\]]*\][([]/g, '').matchAll(/`(?:\$ )?([^`]+)`/g)].map(
    ([, span = '']) => span.trim(),
  );
  // One word in a code span is mostly a name.
  return spans.filter(
    (span) => span.includes(' ') || (/^(pytest|tox|yarn|make)$/.test(span) && /\brun\b/i.test(line.text)),
  );
}

const managerIn = (run: string) =>
  /^(npm|yarn|pnpm|pip|uv|poetry|pipenv)3?$/.exec(wordsOf(run)[0] ?? '')?.[1];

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

/** What is documented, in its order, with what it takes for granted: an install before it, and the tests. */
export function stepsOf(
  project: Project,
  runtime: Runtime['name'],
  manager: Manager,
  kept: Kept[],
): SetupStep[] {
  const usesOurs = kept.some(({ run }) => managerIn(run) === manager.name);
  const isAlternative = ({ run, purpose }: Kept) =>
    usesOurs &&
    /^(npm|yarn|pnpm)$/.test(managerIn(run) ?? '') === (runtime === 'node') &&
    (managerIn(run) ?? manager.name) !== manager.name &&
    (runtime === 'node' || purpose !== 'prepare');
  const steps: Kept[] = [];
  // A folder that was entered is part of what a command means.
  let sinceMove: Kept[] = [];
  for (const command of kept.filter((one) => !isAlternative(one))) {
    const isRepeat = ({ run, purpose }: Kept) =>
      run === command.run ||
      (purpose === command.purpose &&
        (purpose === 'test'
          ? !areTwoSuites(run, command.run)
          : purpose === 'server' || (purpose === 'install' && runtime === 'node')));
    if (sinceMove.some(isRepeat)) continue;
    steps.push(command);
    sinceMove = command.run.startsWith('cd ') ? [] : [...sinceMove, command];
  }
  while (steps.at(-1)?.run.match(/^(cd|export) /)) steps.pop();

  // What is installed after the tests have run is for something else, such as the documentation.
  const provedAt = steps.findLastIndex(({ purpose }) => purpose === 'test');
  const wasInstalled = steps.slice(0, Math.max(provedAt, 0)).some(({ purpose }) => purpose === 'install');
  while (wasInstalled && steps.at(-1)?.purpose === 'install') steps.pop();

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
  const afterVenv = ordered.findLastIndex(({ run }) => run.endsWith('/activate')) + 1;
  ordered.splice(afterVenv, 0, ...missing('install'));
  if (!steps.some(({ run }) => run.startsWith('cd '))) ordered.push(...missing('test'));
  if (!ordered.some(({ purpose }) => purpose === 'test')) ordered.push(...missing('server'));
  return ordered.map(({ run, purpose, source }) => ({
    run,
    kind: purpose === 'test' || purpose === 'server' ? purpose : 'setup',
    source,
  }));
}

function usualForNode(project: Project, { name }: Manager): Kept[] {
  if (!project.node) return [];
  const scripts = ['test', 'start'].filter((script) => project.node?.scripts[script]);
  const commands = [
    { run: `${name} install`, source: INFERRED },
    ...scripts.map((script) => ({ run: `${name} ${script}`, source: 'package.json' })),
  ];
  return commands.flatMap((command) => {
    const reading = readCommand(command.run, project);
    return 'purpose' in reading ? [{ ...command, ...reading }] : [];
  });
}

function usualForPython({ names, pyproject, texts }: Project, { name }: Manager, documented: Kept[]): Kept[] {
  const forTests = (groups = {}) => ['test', 'tests', 'testing', 'dev'].find((group) => group in groups);
  const [extra, group] = [
    forTests(pyproject?.project?.['optional-dependencies']),
    forTests(pyproject?.['dependency-groups']),
  ];
  const lists = names.filter((file) => /^((dev|test)[-_])?requirements([-_](dev|tests?))?\.txt$/.test(file));
  const isPackage = names.includes('setup.py') || pyproject?.project !== undefined;
  const installs: Partial<Record<Manager['name'], Command[]>> = {
    uv: [
      { run: `uv sync${group ? ` --group ${group}` : extra ? ` --extra ${extra}` : ''}`, source: INFERRED },
    ],
    poetry: [{ run: 'poetry install', source: INFERRED }],
    pipenv: [{ run: 'pipenv install --dev', source: INFERRED }],
    pip: [
      ...lists.map((file) => ({ run: `pip install -r ${file}`, source: file })),
      ...(isPackage ? [{ run: `pip install -e ${extra ? `'.[${extra}]'` : '.'}`, source: INFERRED }] : []),
    ],
  };
  const usesPytest = [...texts].some(([path, text]) => !/\.(md|rst)$/i.test(path) && /\bpytest\b/.test(text));
  const within = name === 'pip' ? '' : `${name} run `;
  const runner = usesPytest
    ? 'python -m pytest'
    : names.includes('manage.py')
      ? 'python manage.py test'
      : `python -m unittest discover${names.includes('tests') ? ' -s tests' : ''}`;
  const hasTests = names.some((file) => /^(tests?|test_.*\.py|tests?\.py|manage\.py)$/.test(file));
  const isListed = [...lists, 'setup.py', 'pyproject.toml'].some(
    (file) => /\bpytest\b/.test(texts.get(file) ?? '') && (file !== 'pyproject.toml' || extra),
  );
  const needsPytest =
    hasTests &&
    usesPytest &&
    name === 'pip' &&
    !isListed &&
    !documented.some(({ purpose }) => purpose === 'test');
  return [
    ...(installs[name] ?? []).map((command): Kept => ({ ...command, purpose: 'install' })),
    ...(needsPytest ? [{ run: 'pip install pytest', source: INFERRED, purpose: 'install' as const }] : []),
    ...(hasTests ? [{ run: within + runner, source: INFERRED, purpose: 'test' as const }] : []),
  ];
}

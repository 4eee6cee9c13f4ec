import { INFERRED, type Manager } from '../../../shared/coldstart/plan.ts';
import { readCommand } from './commands.ts';
import type { Command, Kept } from './documented.ts';
import type { Project } from './project.ts';

// The steps that a project's documents take for granted.

export function usualForNode(project: Project, { name }: Manager): Kept[] {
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

export function usualForPython(
  { names, pyproject, texts }: Project,
  { name }: Manager,
  documented: Kept[],
): Kept[] {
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

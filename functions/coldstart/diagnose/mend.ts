import { FIX, runtimeWords, type Setup } from '../../../shared/coldstart/plan.ts';
import { readCommand } from '../plan/commands.ts';
import type { Project } from '../plan/project.ts';
import { compareVersions, releasesIn } from '../plan/runtime.ts';
import { services } from '../services.ts';
import type { Finding } from './diagnose.ts';

export interface Fix {
  /** Also its identity: the same words are never tried twice. */
  what: string;
  why: string;
  setup: Setup;
}

/** The smallest change to the setup that answers a cause. `failed` counts steps from 1. */
export function fixFor(
  cause: Finding['cause'],
  setup: Setup,
  project: Project,
  failed: number,
): Fix | undefined {
  const withStep = (run: string, why: string): Fix | undefined => {
    const at = Math.max(failed - 1, 0);
    if (setup.steps.slice(0, at + 1).some((step) => step.run === run)) return undefined;
    const later = setup.steps.slice(at).filter((step) => step.run !== run);
    return {
      what: `Add the step: ${run}`,
      why,
      setup: {
        ...setup,
        steps: [...setup.steps.slice(0, at), { run, kind: 'setup', source: FIX }, ...later],
      },
    };
  };

  switch (cause.kind) {
    case 'runtime_version': {
      const { name, version: current } = setup.runtime;
      const allowed = cause.wanted.name === name ? releasesIn(name, cause.wanted.range) : [];
      const version = allowed.find((release) => compareVersions(release, current) > 0) ?? allowed.at(-1);
      if (!version || allowed.includes(current)) return undefined;
      const runtime = { name, version, source: FIX };
      return {
        what: `Use ${runtimeWords(runtime)}`,
        why: `${runtimeWords(setup.runtime)} causes this error, and that is the nearest release which does not.`,
        setup: { ...setup, runtime },
      };
    }
    case 'missing_package':
      if (
        folderLike.test(cause.name) &&
        !isDeclared(cause.name, project) &&
        !isOwnModule(cause.name, setup, project)
      )
        return undefined;
      // Only a package manager's scripts have the project's own tools on their path.
      if (
        cause.isProgram &&
        isDeclared(cause.name, project) &&
        !/^(npm|yarn|pnpm)\b/.test(setup.steps[failed - 1]?.run ?? '')
      )
        return withStep(
          'export PATH="$PWD/node_modules/.bin:$PATH"',
          `The step expects ${cause.name} to be installed globally, and the project has its own.`,
        );
      return withStep(
        installOf(cause.name, setup, project),
        `${cause.name} is used, and no step installs it. It belongs in the manifest.`,
      );
    case 'missing_build_step': {
      const run = ['build', 'compile', 'generate']
        .filter((script) => project.node?.scripts[script])
        .map((script) => `${setup.package_manager.name} run ${script}`)
        .find((command) => 'purpose' in readCommand(command, project));
      return run ? withStep(run, 'A built file is used before any step builds it.') : undefined;
    }
    case 'missing_system_package': {
      const { name } = cause;
      if (!name || setup.system_packages.some((one) => one.name === name)) return undefined;
      const system_packages = [...setup.system_packages, { name, source: FIX }];
      return {
        what: `Install the system package ${name}`,
        why: 'The project uses something of it that a clean system lacks.',
        setup: { ...setup, system_packages },
      };
    }
    case 'missing_service': {
      const { name } = cause;
      if (setup.services.some((one) => one.name === name)) return undefined;
      const { title, port } = services[name];
      return {
        what: `Start ${title}`,
        why: `The project connects to port ${port}, where nothing listens.`,
        setup: { ...setup, services: [...setup.services, { name, source: FIX }] },
      };
    }
    case 'transient':
      return {
        what: 'Run it again, unchanged',
        why: 'The network or the runner failed, and not the project.',
        setup,
      };
    default:
      return undefined;
  }
}

/** An import by such a name means a folder of the project, and the registry has a stranger's package by each. */
const folderLike =
  /^(src|lib|app|apps|utils?|config|settings|common|core|shared|helpers?|components|models|services|types|tests?|main)$/;

function isOwnModule(
  name: string,
  { runtime }: Pick<Setup, 'runtime'>,
  { names, pyproject }: Project,
): boolean {
  const own = [
    ...names.map((file) => file.replace(/\.py$/, '')),
    pyproject?.project?.name?.replaceAll('-', '_'),
  ];
  return runtime.name === 'python' && own.includes(name);
}

function isDeclared(name: string, { node }: Project): boolean {
  return Object.hasOwn({ ...node?.dependencies, ...node?.devDependencies }, name);
}

function installOf(
  name: string,
  { runtime, package_manager: { name: manager } }: Setup,
  project: Project,
): string {
  if (runtime.name === 'node') {
    if (/^(yarn|pnpm)$/.test(name)) return `npm install --global ${name}`;
    if (isDeclared(name, project))
      return manager === 'npm' ? 'npm install --include=dev' : `${manager} install`;
    return manager === 'npm' ? `npm install --save-dev ${name}` : `${manager} add -D ${name}`;
  }
  const pip = manager === 'pip' ? 'pip' : manager === 'uv' ? 'uv pip' : `${manager} run pip`;
  if (!isOwnModule(name, { runtime }, project)) return `${pip} install ${name}`;
  return project.pyproject || project.names.includes('setup.py')
    ? `${pip} install -e .`
    : 'export PYTHONPATH="$PWD"';
}

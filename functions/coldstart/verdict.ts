import { FIX, runtimeWords, type Setup } from '../../shared/coldstart/plan.ts';
import type { Ending, Trial } from '../../shared/coldstart/trial.ts';
import type { Outcome } from './diagnose/outcome.ts';
import { withOurSection } from './files/readme.ts';
import type { Project } from './plan/project.ts';
import { statedVersions } from './plan/runtime.ts';
import { filesNamed, readmeName } from './plan/snapshot.ts';

export function needsPerson(trial: Trial, reason: string): Trial {
  return { ...trial, ending: { verdict: 'needs_person', reason, disproved: [] } };
}

const isDocumented = ({ source }: { source: string }) => /:\d+$/.test(source);

/** The verdict on a setup whose every step has passed. */
export function endingOf(trial: Trial, project: Project, { passed }: Outcome): Ending {
  const { setup } = trial;
  const shown = setup.steps.flatMap(({ kind }, at) =>
    kind === 'setup' ? [] : (proofIn(passed.get(at + 1) ?? '') ?? []),
  );
  if (shown.length === 0)
    return {
      verdict: 'needs_person',
      reason: 'The steps pass, but no test ran and no server answered, so nothing shows that it works.',
      disproved: [],
    };

  const parts = [...setup.steps, ...setup.services, ...setup.system_packages];
  const wasFixed = [setup.runtime, ...parts].some(({ source }) => source === FIX);
  return {
    verdict:
      isInOurSection(setup, project) || (!wasFixed && parts.every(isDocumented))
        ? 'as_documented'
        : wasFixed
          ? 'with_fixes'
          : 'undocumented',
    reason: [...new Set(shown)].join(' '),
    disproved: disprovedBy(trial, project),
  };
}

/** Plans are made without our section, but one from an earlier run documents the setup all the same. */
function isInOurSection(setup: Setup, project: Project): boolean {
  return filesNamed(project, readmeName).some(([path, text]) => withOurSection(path, text, setup) === text);
}

/** A program that ends at once may have done nothing, so it proves nothing. */
function proofIn(remark: string): string | undefined {
  if (remark === 'tests ran') return 'The tests ran and passed.';
  const [, port, status] = /^port (\d+) answered (\d+)$/.exec(remark) ?? [];
  if (port) return `The server started, and answered ${status} on port ${port}.`;
  return remark === 'ended by itself' ? undefined : 'The test command passed, and printed no count of tests.';
}

/** The lines that sent a newcomer into a failure which a fix then cured. */
function disprovedBy({ attempts, setup: last }: Trial, project: Project): Ending['disproved'] {
  const disproved = attempts.flatMap(({ setup, steps, diagnosis, fix }) => {
    if (!fix || diagnosis?.kind === 'transient') return [];
    if (diagnosis?.kind === 'runtime_version')
      return claimsOf(setup, project).map((source) => ({
        source,
        why: `It fails on ${runtimeWords(setup.runtime)}, and runs on ${runtimeWords(last.runtime)}.`,
      }));
    const step = setup.steps[steps.indexOf('failed')];
    return step && isDocumented(step)
      ? [{ source: step.source, why: `It fails as written, from a ${diagnosis?.kind.replaceAll('_', ' ')}.` }]
      : [];
  });
  return [...new Map(disproved.map((one) => [JSON.stringify(one), one])).values()];
}

function claimsOf({ runtime }: Setup, project: Project): string[] {
  const stated = statedVersions(project, runtime.name).filter(({ version }) => version === runtime.version);
  return [...(/^(inferred|fix|plan\.yml)$/.test(runtime.source) ? [] : [runtime]), ...stated].map(
    ({ source }) => source,
  );
}

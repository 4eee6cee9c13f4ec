import { existsSync } from 'node:fs';
import {
  type Config,
  type Project,
  projectNamed,
  projectSchema,
  webAddress,
} from '../../shared/config/config.ts';
import { loadConfig } from '../../shared/config/read-config.ts';
import { BadInput } from '../../shared/input/problem.ts';
import { unknown } from '../../shared/input/words.ts';
import { MAX_TIMEOUT_MS } from '../../shared/plan/step.ts';
import { type Invocation, wholeNumber } from './options.ts';

export const DEFAULT_CONFIG = 'proof.yml';
export const DEFAULT_HOME = '.proof';
/** The project of a command that has no config. */
export const UNNAMED_PROJECT = 'local';

export function configOf({ config }: Invocation): Config | undefined {
  return config || existsSync(DEFAULT_CONFIG) ? loadConfig(config ?? DEFAULT_CONFIG) : undefined;
}

/** The project that --project names or, without it, all of them. */
export function projectsMeant(config: Config, { project: id }: Invocation): Project[] {
  if (id === undefined) return config.projects;
  const named = projectNamed(config, id);
  if (!named)
    throw new BadInput(
      `--project: ${unknown(
        'project',
        id,
        config.projects.map((one) => one.id),
      )}`,
    );
  return [named];
}

export function onlyProject(config: Config, invocation: Invocation): Project | undefined {
  const projects = projectsMeant(config, invocation);
  if (projects.length > 1)
    throw new BadInput(`Say which project, with --project: ${projects.map(({ id }) => id).join(', ')}`);
  return projects[0];
}

export function checkedAddress(written: string): string {
  const [issue] = webAddress.safeParse(written).error?.issues ?? [];
  if (issue) throw new BadInput(`The URL ${issue.message}`);
  return written;
}

/** The config's project, with what the command line says in place of what the file does. */
export function projectOf(config: Config | undefined, invocation: Invocation): Project {
  const configured = config && onlyProject(config, invocation);
  const url = invocation.url ?? configured?.url;
  if (!url) throw new BadInput('Say where the site is, with --url');
  checkedAddress(url);
  const project = configured ?? projectSchema.parse({ id: invocation.project ?? UNNAMED_PROJECT, url });
  const concurrency =
    wholeNumber('--concurrency', invocation.concurrency, 1, 64) ?? project.replay.concurrency;
  const timeout_ms = wholeNumber('--timeout', invocation.timeout, 1, MAX_TIMEOUT_MS) ?? project.timeout_ms;
  return { ...project, url, timeout_ms, replay: { ...project.replay, concurrency } };
}

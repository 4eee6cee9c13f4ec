import { existsSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import type { Config } from '../../shared/config/config.ts';
import { BadInput } from '../../shared/input/problem.ts';
import { links } from '../../shared/roll/records.ts';
import { table } from '../../shared/store/table.ts';
import { type Home, homePaths, openHome } from '../local/home.ts';
import type { Invocation } from './options.ts';
import { DEFAULT_HOME, onlyProject, UNNAMED_PROJECT } from './project.ts';

/** Names a file across rolls, from whichever folder the command is run and wherever the checkout moves. */
export function subjectOf({ paths }: Home, file: string): string {
  return relative(paths.root, resolve(file)).replaceAll(sep, '/');
}

/** The project whose chain and light table a command continues. Adding a config, or leaving it out, loses neither. */
export async function historyOf(
  { store }: Home,
  config: Config | undefined,
  invocation: Invocation,
): Promise<string> {
  const chain = table(store, links);
  const id = (config && onlyProject(config, invocation)?.id) ?? invocation.project ?? UNNAMED_PROJECT;
  if (await chain.last(id)) return id;
  if (config)
    return config.projects.length === 1 && (await chain.last(UNNAMED_PROJECT)) ? UNNAMED_PROJECT : id;
  if (invocation.project) return id;
  const [only = id, ...others] = await projectsIn({ store }, {});
  if (others.length > 0)
    throw new BadInput(
      `This home has several projects. Say which, with --project: ${[only, ...others].join(', ')}`,
    );
  return only;
}

/** Looking must not make a home where there was none. */
export function homeToRead({ home = DEFAULT_HOME }: Invocation): Home {
  return openHome(home, existsSync(homePaths(home).database) ? undefined : ':memory:');
}

/** Those that have a roll in the home. */
export async function projectsIn(
  { store }: Pick<Home, 'store'>,
  { project: wanted }: Pick<Invocation, 'project'>,
): Promise<string[]> {
  const all = new Set((await table(store, links).all()).map(({ project }) => project));
  return [...all].filter((id) => id === (wanted ?? id));
}

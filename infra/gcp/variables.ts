import { readFileSync } from 'node:fs';
import type { Config } from '../../shared/config/config.ts';
import { loadConfig } from '../../shared/config/read-config.ts';
import { neededVariables, pagerVariable } from '../../shared/config/variables.ts';
import { BadInput } from '../../shared/input/problem.ts';

/** What the infrastructure needs to know of proof.yml, read by the same parser as the functions use. */
export function infrastructureVariables(config: Config, text: string) {
  if (!config.gitlab) throw new BadInput('The config needs gitlab.url, such as https://gitlab.com');
  const distinct = (values: string[]) => [...new Set(values)];
  return {
    config: text,
    gitlab_url: config.gitlab.url.replace(/\/+$/, ''),
    time_zones: distinct(config.projects.map(({ time_zone }) => time_zone)),
    rollback_services: distinct(config.projects.flatMap(({ rollback }) => rollback?.service ?? [])),
    pager_variable: pagerVariable(config) ?? '',
    needed_variables: neededVariables(config),
    uses_vertex: config.model?.provider === 'vertex',
  };
}

if (import.meta.main) {
  const file = process.argv[2] ?? 'proof.yml';
  process.stdout.write(JSON.stringify(infrastructureVariables(loadConfig(file), readFileSync(file, 'utf8'))));
}

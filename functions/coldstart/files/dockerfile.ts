import type { Setup } from '../../../shared/coldstart/plan.ts';
import { services } from '../services.ts';
import { toolCommands } from './script.ts';

/** What needs a running service, and so can't be done while an image is built. */
const atStart = /migrat|\bseed|createdb|\bdb[: ]|alembic/;

const HEADER = '# Written by Cold Start from the setup that it verified. It is a development image.';

export const isOurDockerfile = (text: string) => text.startsWith(HEADER);

export function imageOf({ runtime }: Setup): string {
  return `${runtime.name}:${runtime.version}`;
}

export function aptInstall(names: string[]): string[] {
  return names.length > 0
    ? [`apt-get update -qq && apt-get install -y -qq --no-install-recommends ${names.join(' ')}`]
    : [];
}

export function dockerfile(setup: Setup): string {
  const commands = setup.steps.filter(({ kind }) => kind === 'setup').map(({ run }) => run);
  const later = commands.filter((run) => setup.services.length > 0 && atStart.test(run));
  const build = commands.filter((run) => !later.includes(run));
  const main =
    setup.steps.find(({ kind }) => kind === 'server') ?? setup.steps.find(({ kind }) => kind === 'test');
  const before = setup.steps.slice(0, main ? setup.steps.indexOf(main) : 0).map(({ run }) => run);
  const start = [
    ...before.filter((run) => /^(cd|export|source|\.) /.test(run) || later.includes(run)),
    main?.run ?? 'true',
  ];
  const inBash = (lines: string[]) => JSON.stringify(['bash', '-c', lines.join(' && ')]);
  return `${[
    HEADER,
    ...setup.services.map(
      ({ name }) => `# It expects ${services[name].title} on localhost:${services[name].port}.`,
    ),
    `FROM ${imageOf(setup)}`,
    ...[...aptInstall(setup.system_packages.map(({ name }) => name)), ...toolCommands(setup)].map(
      (line) => `RUN ${line}`,
    ),
    'WORKDIR /app',
    'COPY . .',
    ...(build.length > 0 ? [`RUN ${inBash(build)}`] : []),
    `CMD ${inBash(start)}`,
  ].join('\n')}\n`;
}

import type { Runtime, Setup } from '../../../shared/coldstart/plan.ts';
import { compareVersions } from '../plan/runtime.ts';
import { services } from '../services.ts';
import { quoted, rootSettings, toolCommands } from './script.ts';

/** What needs a running service, and so can't be done while an image is built. */
const atStart = /migrat|\bseed|create(db|user)|(init|sync)-?db|loaddata|\bdb[: ]|alembic/;

const HEADER = '# Written by Cold Start from the setup that it verified. It is a development image.';

export const isOurDockerfile = (text: string) => text.startsWith(HEADER);

export function imageOf({ runtime }: Setup): string {
  return `${runtime.name}:${runtime.version}`;
}

/** The last release whose image is of Debian 11 or earlier, which leave the mirrors for the archive. */
const lastOnOldDebian = { node: '17', python: '3.6' };
const toArchive = String.raw`sed -i -E '/-updates/d; s/(deb|security)\.debian/archive.debian/' /etc/apt/sources.list`;

export function aptInstall({ name, version }: Runtime, packages: string[]): string[] {
  if (packages.length === 0) return [];
  const release = version.split('.', name === 'node' ? 1 : 2).join('.');
  const update =
    compareVersions(release, lastOnOldDebian[name]) > 0
      ? 'apt-get update -qq'
      : `(apt-get update -qq || (${toArchive} && apt-get update -qq -o Acquire::Check-Valid-Until=false))`;
  return [`${update} && apt-get install -y -qq --no-install-recommends ${packages.join(' ')}`];
}

/** As in run.sh, a failure in a pipe counts, and no step's punctuation reaches into the next. */
function inBash(commands: string[]): string {
  const chain = commands.map((run) => (/[#;&|]|\\$/.test(run) ? `eval ${quoted(run)}` : run)).join(' && ');
  return JSON.stringify(['bash', ...(chain.includes('|') ? ['-o', 'pipefail'] : []), '-c', chain]);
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
  return `${[
    HEADER,
    ...setup.services.map(
      ({ name }) => `# It expects ${services[name].title} on localhost:${services[name].port}.`,
    ),
    '',
    '# What git ignores, such as .env and node_modules, stays out of the image.',
    `FROM ${imageOf(setup)} AS clone`,
    'WORKDIR /app',
    'COPY . .',
    'RUN (test -d .git || rm -f .git) && git init -q && git clean -fdXq',
    '',
    `FROM ${imageOf(setup)}`,
    ...rootSettings(setup.runtime).map((setting) => `ENV ${setting}`),
    ...[
      ...aptInstall(
        setup.runtime,
        setup.system_packages.map(({ name }) => name),
      ),
      ...toolCommands(setup),
    ].map((line) => `RUN ${line}`),
    'WORKDIR /app',
    'COPY --from=clone /app .',
    ...(build.length > 0 ? [`RUN ${inBash(build)}`] : []),
    `CMD ${inBash(start)}`,
  ].join('\n')}\n`;
}

import semver from 'semver';
import { INFERRED, type Runtime } from '../../../shared/coldstart/plan.ts';
import { BadInput } from '../../../shared/input/problem.ts';
import { yamlScalars } from '../../../shared/input/yaml-tree.ts';
import { type Bound, boundsIn } from './bounds.ts';
import type { Project } from './project.ts';
import { ciName, filesNamed, manifestName } from './snapshot.ts';

type Name = Runtime['name'];
type Claim = Omit<Runtime, 'name'>;

/** The releases that a fix may move to, oldest first. */
const releases: Record<Name, string[]> = {
  node: ['10', '12', '14', '16', '18', '20', '22', '24', '26'],
  python: ['2.7', '3.6', '3.7', '3.8', '3.9', '3.10', '3.11', '3.12', '3.13', '3.14'],
};
const usual: Record<Name, string> = { node: '26', python: '3.12' };
const MAX_RANGE = 500;
const ltsNames = 'argon boron carbon dubnium erbium fermium gallium hydrogen iron jod krypton lithium'.split(
  ' ',
);

function runtimeName({ node, names, docs }: Project): Name {
  const isPython = names.some((name) =>
    /^(pyproject\.toml|setup\.py|Pipfile|manage\.py)$|requirements.*\.txt$/.test(name),
  );
  if (node && isPython) {
    const first = docs.find(
      ({ isCommand, text }) => isCommand && /^(npm|yarn|pnpm|node|pip|python|uv|poetry)/.test(text),
    );
    return /^(npm|yarn|pnpm|node)/.test(first?.text ?? (node.scripts.test ? 'npm' : '')) ? 'node' : 'python';
  }
  if (node) return 'node';
  if (isPython || names.some((name) => name.endsWith('.py'))) return 'python';
  if (names.some((name) => /\.[cm]?js$/.test(name))) return 'node';
  throw new BadInput(
    'Cold Start knows Node and Python projects, and found no manifest of either at the root',
  );
}

/** What a newcomer would install: the documents' word first, then version files, CI and the manifest. */
export function runtimeOf(project: Project): Runtime {
  const name = runtimeName(project);
  const [claim = { version: usual[name], source: INFERRED }] = [
    ...statedVersions(project, name),
    ...testedVersion(project, name),
    ...allowedVersion(project, name),
  ];
  return { name, ...claim };
}

/** A Node major, or a Python minor. */
function versionIn(name: Name, written: string): string | undefined {
  if (name === 'python') return /\b[23]\.\d{1,2}\b/.exec(written)?.[0];
  const alias = /^(?:lts\/|lts-)?([a-z]+|\*)$/.exec(written.trim().toLowerCase())?.[1] ?? '';
  if (ltsNames.includes(alias)) return String(4 + 2 * ltsNames.indexOf(alias));
  if (['*', 'lts', 'node', 'stable', 'latest', 'current'].includes(alias)) return usual.node;
  return /(?<![\d.])(0\.\d{1,2}|[1-9]\d?)(?!\d)/.exec(written)?.[1];
}

/** The least that a document asks for. Where it gives only a ceiling, the newest release under that. */
function versionWithin(name: Name, bounds: Bound[]): string {
  const range = bounds.map(({ sign, version }) => sign + version).join(' ');
  const floor = bounds.find(({ sign }) => !sign.startsWith('<'));
  if (floor && floor.sign !== '>') return floor.version;
  const allowed = releasesIn(name, range);
  return (floor ? allowed[0] : allowed.at(-1)) ?? '';
}

/** Every version that a document or a version file tells people to use. */
export function statedVersions(project: Project, name: Name): Claim[] {
  const documented = project.docs.flatMap((line) => {
    const bounds = boundsIn(line, name);
    return bounds.length > 0 ? [[line.source, versionWithin(name, bounds)]] : [];
  });
  const own = name === 'node' ? /^\.(nvmrc|node-version)$/ : /^(\.python-version|runtime\.txt)$/;
  const filed = filesNamed(project, manifestName).flatMap(([path, text]) => {
    const lines = text.split('\n').map((line) => line.replace(/#.*/, '').trim());
    if (own.test(path)) return [[path, lines.find(Boolean) ?? '']];
    const tool = path === '.tool-versions' && lines.find((line) => line.startsWith(name));
    return tool ? [[path, tool.replace(/^\S+\s+/, '')]] : [];
  });
  const pinned = name === 'node' ? [['package.json', project.node?.volta.node ?? '']] : [];
  return [...documented, ...filed, ...pinned].flatMap(([source = '', written = '']) => {
    const version = versionIn(name, written);
    return version ? [{ version, source }] : [];
  });
}

export function compareVersions(a: string, b: string): number {
  return a.localeCompare(b, 'en', { numeric: true });
}

/** The newest that the project's own CI runs on and its manifest allows. */
function testedVersion(project: Project, name: Name): Claim[] {
  const key = name === 'node' ? /^node([-_]?(js|version))?$/i : /^python([-_]?version)?$/i;
  const allowed = manifestReleases(project, name)?.allowed ?? releases[name];
  const claims = filesNamed(project, ciName).flatMap(([source, text]) =>
    (yamlScalars(text) ?? []).flatMap(({ keys, value }) => {
      const written = key.test(keys.at(-1) ?? '')
        ? value
        : keys.includes('image') && value.split(`${name}:`)[1];
      const version = written && /^v?\d/.test(written) && versionIn(name, written);
      return version && allowed.includes(version) ? [{ version, source }] : [];
    }),
  );
  return claims.sort((a, b) => compareVersions(b.version, a.version)).slice(0, 1);
}

/** The releases that a range allows, in npm's notation or Python's. */
export function releasesIn(name: Name, range: string): string[] {
  if (range.length > MAX_RANGE) return [];
  const npmRange = range
    .replace(/!=\s*[\d.*]+/g, '')
    .replace(/~=\s*(\d+\.\d+)(?![.\d])/g, '^$1')
    .replace(/[~=]=/g, '~')
    .replaceAll(',', ' ');
  if (!semver.validRange(npmRange)) return [];
  return releases[name].filter((release) => semver.intersects(npmRange, `${release}.x`));
}

function manifestReleases(
  { node, pyproject, setupCfg, texts }: Project,
  name: Name,
): { allowed: string[]; source: string } | undefined {
  const ranges =
    name === 'node'
      ? { 'package.json': node?.engines.node }
      : {
          'pyproject.toml':
            pyproject?.project?.['requires-python'] ?? pyproject?.tool?.poetry?.dependencies.python,
          'setup.cfg': setupCfg?.options.python_requires,
          'setup.py': /python_requires\s*=\s*["']([^"']+)/.exec(texts.get('setup.py') ?? '')?.[1],
        };
  return Object.entries(ranges)
    .map(([source, range]) => ({ source, allowed: range ? releasesIn(name, range) : [] }))
    .find(({ allowed }) => allowed.length > 0);
}

/** The oldest release that the manifest promises to run on, which is the promise most likely to be broken. */
function allowedVersion(project: Project, name: Name): Claim[] {
  const { allowed = [], source = '' } = manifestReleases(project, name) ?? {};
  // A floor that shuts out no release says nothing of which to use.
  const version =
    allowed[0] === releases[name][0]
      ? allowed.findLast((release) => compareVersions(release, usual[name]) <= 0)
      : allowed[0];
  return version ? [{ version, source }] : [];
}

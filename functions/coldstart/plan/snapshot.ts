/** A project's files, in a folder or on a forge. */
export interface Checkout {
  /** The names in one folder. None if it doesn't exist. */
  names(folder: string): Promise<string[]>;
  text(path: string): Promise<string | undefined>;
}

/** The few files that say how a project is set up, so that planning costs the same at any size. */
export interface Snapshot {
  /** What is at the root. */
  names: string[];
  texts: Map<string, string>;
  /** What is there, and gave no text. */
  unread: string[];
}

export const UNREADABLE =
  'must be UTF-8 text in the project, of at most 256 KB on GitLab or 1 MB in a folder';

export const readmeName = /^readme(\.(md|markdown|rst|txt))?$/i;
export const guideName = /(^|\/)(contributing|development|hacking|install)(\.(md|markdown|rst|txt))?$/i;
export const ciName = /^(\.gitlab-ci|\.travis|\.github\/workflows\/[^/]+)\.ya?ml$/;
export const composeName = /^(docker-)?compose\.ya?ml$/;
export const sampleEnvName = /^(\.env[.-](example|sample|template|dist)|\.?(example|sample)\.env)$/;
export const manifestName =
  /^(package\.json|pyproject\.toml|setup\.(py|cfg)|Pipfile|[\w-]*requirements[\w-]*\.txt|\.(nvmrc|node-version|python-version|tool-versions)|runtime\.txt)$/;

const wanted = [
  readmeName,
  guideName,
  ciName,
  composeName,
  sampleEnvName,
  manifestName,
  /^Makefile$/,
  /^[\w-]+\.sh$/,
  /^scripts?\/[\w-]+(\.sh)?$/,
];
const MAX_FILES = 80;

export async function snapshotOf(checkout: Checkout): Promise<Snapshot> {
  const names = (await checkout.names('')).sort();
  const folders = ['.github', '.github/workflows', 'docs', 'script', 'scripts'].filter((folder) =>
    names.includes(folder.replace(/\/.*/, '')),
  );
  const deeper = await Promise.all(
    folders.map(async (folder) => (await checkout.names(folder)).sort().map((name) => `${folder}/${name}`)),
  );
  const paths = [...names, ...deeper.flat()].filter((path) => wanted.some((name) => name.test(path)));
  // However many scripts there are, they crowd out no manifest.
  const isScript = (path: string) => Number(/\.sh$|^scripts?\//.test(path));
  const chosen = paths.toSorted((a, b) => isScript(a) - isScript(b)).slice(0, MAX_FILES);
  const read = await Promise.all(
    chosen.map(async (path): Promise<[string, string][]> => {
      const text = await checkout.text(path);
      return text === undefined ? [] : [[path, text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n')]];
    }),
  );
  const texts = new Map(read.flat());
  // A name with no dot, such as docs/install, may be a folder's.
  const unread = chosen.filter(
    (path) => !texts.has(path) && (/\.\w[\w-]*$/.test(path) || readmeName.test(path)),
  );
  return { names, texts, unread };
}

export function filesNamed({ texts }: Snapshot, name: RegExp): [path: string, text: string][] {
  return [...texts].filter(([path]) => name.test(path));
}

/** Where a project has several, the one that GitLab shows. */
export function readmeIn(names: string[]): string | undefined {
  const readmes = names.filter((name) => readmeName.test(name));
  return readmes.find((name) => /\.(md|markdown|rst)$/i.test(name)) ?? readmes[0];
}

import { BadInput } from '../../../shared/input/problem.ts';

/** Past this a file is generated, or data. */
const MAX_FILE_BYTES = 1024 * 1024;
const MAX_TREE_BYTES = 200 * 1024 * 1024;
const MAX_PATHS = 500_000;

/** The files of one commit. Only those that are worth reading have their text. */
export type Tree = Map<string, string | undefined>;

const otherLanguages: Record<string, string> = {
  c: 'C',
  h: 'C',
  cc: 'C++',
  cpp: 'C++',
  hpp: 'C++',
  cs: 'C#',
  dart: 'Dart',
  ex: 'Elixir',
  go: 'Go',
  java: 'Java',
  kt: 'Kotlin',
  php: 'PHP',
  rb: 'Ruby',
  rs: 'Rust',
  scala: 'Scala',
  swift: 'Swift',
};

export const folderOf = (path: string) => path.slice(0, Math.max(path.lastIndexOf('/'), 0));
export const fileNameOf = (path: string) => path.slice(path.lastIndexOf('/') + 1);
export const extensionOf = (path: string) => /\.(\w+)$/.exec(path)?.[1] ?? '';
export const inside = (folder: string, name: string) => (folder ? `${folder}/${name}` : name);

/** Nearest first, ending with the root, which is ''. */
export function foldersAbove(path: string): string[] {
  const folder = folderOf(path);
  return folder ? [folder, ...foldersAbove(folder)] : [''];
}

export const isPython = (path: string) => /\.pyi?$/.test(path);
const isJavaScript = (path: string) => /\.([cm]?[jt]s|[jt]sx|vue|svelte)$/.test(path);
export const isInstalled = (path: string) =>
  /(^|\/)(node_modules|bower_components|site-packages|\.venv|\.yarn|\.git)\/|\.min\.js$/.test(path);
export const isSource = (path: string) => (isPython(path) || isJavaScript(path)) && !isInstalled(path);

/** The name of a language that isn't parsed. */
export function otherLanguageOf(path: string): string | undefined {
  const extension = extensionOf(path);
  return Object.hasOwn(otherLanguages, extension) ? otherLanguages[extension] : undefined;
}

export const isNamedAsTest = (path: string) =>
  /[._-](test|spec|cy|e2e|test-d)s?\.\w+$|(^|\/)(tests?\.\w+|test_[^/]*\.py)$/.test(path);
export const isAmongTests = (path: string) =>
  isNamedAsTest(path) ||
  /(^|\/)(([\w-]+[-_])?tests?|specs?|e2e|cypress|__\w*(tests|mocks)\w*__)\/|(^|\/)conftest\.py$/.test(path);
/** Not what the project ships. */
export const isAside = (path: string) =>
  isAmongTests(path) ||
  /(^|\/)(_*(examples?|samples?|demos?|docs?|bench(marks?)?|fixtures?|scripts|vendor|third_party|dist|build|migrations)_*|\.[^/]+)\/|\.(d\.[cm]?ts|pyi|(config|stories|bench)\.\w+)$/.test(
    path,
  );

const isManifest = (path: string) =>
  /^(package\.json|[tj]sconfig[\w.-]*\.json|lerna\.json|pnpm-workspace\.yaml|pyproject\.toml|index\.html|Procfile|Dockerfile)$/.test(
    fileNameOf(path),
  ) || /(^|\/)[\w-]*(tsconfig|typescript-config|config-typescript)[\w-]*\/[^/]+\.json$/.test(path);

/** Fills a tree within the limits. `wants` takes note of a file, and says whether to hand over its bytes. */
export function treeBuilder() {
  const tree: Tree = new Map();
  const decoder = new TextDecoder();
  let total = 0;
  return {
    tree,
    wants(path: string, size: number): boolean {
      if (tree.set(path, undefined).size > MAX_PATHS)
        throw new BadInput('The repository has over 500,000 files');
      if (size > MAX_FILE_BYTES || isInstalled(path) || !(isSource(path) || isManifest(path))) return false;
      total += size;
      if (total > MAX_TREE_BYTES) throw new BadInput('The repository has over 200 MB of source');
      return true;
    },
    fill: (path: string, bytes: Uint8Array) => tree.set(path, decoder.decode(bytes)),
  };
}

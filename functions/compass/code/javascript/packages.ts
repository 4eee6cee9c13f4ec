import { posix } from 'node:path';
import { parse as parseJson } from 'jsonc-parser';
import picomatch from 'picomatch';
import * as z from 'zod';
import { yamlScalars } from '../../../../shared/input/yaml-tree.ts';
import { fileNameOf, folderOf, foldersAbove, inside, type Tree } from '../files.ts';

// A field that isn't what it should be is as good as absent.
const text = z.string().optional().catch(undefined);
const texts = z.record(z.string(), z.string()).catch({});
const globs = z.array(z.string());
const workspaces = z
  .union([globs, z.object({ packages: globs }).transform(({ packages }) => packages)])
  .catch([]);

const manifestSchema = z.object({
  name: text,
  private: z.boolean().catch(false),
  source: text,
  module: text,
  main: text,
  types: text,
  exports: z.unknown().optional(),
  imports: z.unknown().optional(),
  bin: z.union([z.string().transform((file) => ({ file })), texts]),
  scripts: texts,
  workspaces,
  dependencies: texts,
  devDependencies: texts,
  peerDependencies: texts,
  optionalDependencies: texts,
});

export type Package = z.infer<typeof manifestSchema> & { folder: string; ranges: Map<string, string> };
export type Packages = ReturnType<typeof packagesIn>;

export function jsonAt(tree: Tree, path: string): object {
  return Object(parseJson(tree.get(path) ?? '{}', [], { allowTrailingComma: true }));
}

/** Undefined if it leaves the repository. */
export function pathFrom(folder: string, relative: string): string | undefined {
  const path = posix.join(folder, relative).replace(/^\/|\/$/g, '');
  return path === '.' ? '' : /^\.\.(\/|$)/.test(path) ? undefined : path;
}

function workspaceGlobs(tree: Tree, { folder, workspaces: own }: Package): string[] {
  const pnpm = tree.get(inside(folder, 'pnpm-workspace.yaml'));
  const listed = [
    ...own,
    ...workspaces.parse(jsonAt(tree, inside(folder, 'lerna.json'))),
    ...((pnpm && yamlScalars(pnpm)) || []).flatMap(({ keys, value }) =>
      keys[0] === 'packages' ? [value] : [],
    ),
  ];
  return listed.flatMap((glob) => (glob.startsWith('!') ? [] : pathFrom(folder, glob) || []));
}

/** Every package.json in a tree. */
export function packagesIn(tree: Tree) {
  const byFolder = new Map<string, Package>();
  for (const [path, written] of tree) {
    if (written === undefined || fileNameOf(path) !== 'package.json') continue;
    const manifest = manifestSchema.parse({ ...jsonAt(tree, path) });
    const { dependencies, devDependencies, peerDependencies, optionalDependencies } = manifest;
    const ranges = new Map(
      Object.entries({ ...peerDependencies, ...optionalDependencies, ...devDependencies, ...dependencies }),
    );
    byFolder.set(folderOf(path), { ...manifest, folder: folderOf(path), ranges });
  }
  const all = [...byFolder.values()];
  const root = byFolder.get('') ?? { ...manifestSchema.parse({}), folder: '', ranges: new Map() };
  const isWorkspace = picomatch([root, ...all].flatMap((one) => workspaceGlobs(tree, one)));
  // Where two share a name, the workspace wins, and then the one nearer the root.
  const rank = ({ folder }: Package) => (isWorkspace(folder) ? 0 : 1000) + folder.split('/').length;
  const byName = new Map(all.toSorted((a, b) => rank(b) - rank(a)).map((one) => [one.name, one]));
  const above = (path: string) => foldersAbove(path).flatMap((folder) => byFolder.get(folder) ?? []);

  return {
    all,
    above,
    at: (folder: string) => byFolder.get(folder),

    /** The package of this repository that a file means by a name, or "installed" for one from a registry. */
    meant(name: string, by: string): Package | 'installed' | undefined {
      const holders = above(by);
      if (holders[0]?.name === name && !holders[0].ranges.has(name)) return holders[0];
      for (const { folder, ranges } of holders) {
        const range = ranges.get(name) ?? ranges.get(`@types/${name.replace(/^@(.*)\//, '$1__')}`);
        if (range === undefined) continue;
        const [, relative] = /^(?:file:|link:|portal:|workspace:(?=\.))(.+)/.exec(range) ?? [];
        const [, realName = name] = /^workspace:(.+)@/.exec(range) ?? [];
        const local = relative ? byFolder.get(pathFrom(folder, relative) ?? '/') : byName.get(realName);
        return local && (relative || range.startsWith('workspace:') || isWorkspace(local.folder))
          ? local
          : 'installed';
      }
      return byName.get(name);
    },
  };
}

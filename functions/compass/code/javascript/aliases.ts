import * as z from 'zod';
import { folderOf, inside, type Tree } from '../files.ts';
import { jsonAt, type Packages, pathFrom } from './packages.ts';

const configSchema = z.object({
  extends: z.union([z.string().transform((one) => [one]), z.array(z.string())]).catch([]),
  references: z.array(z.object({ path: z.string() })).catch([]),
  compilerOptions: z
    .object({
      baseUrl: z.string().optional().catch(undefined),
      paths: z.record(z.string(), z.array(z.string())).optional().catch(undefined),
    })
    .catch({}),
});

interface Aliases {
  baseUrl?: { folder: string; path: string };
  paths?: { folder: string; patterns: [string, string[]][] };
  /** The folder of the config that extends the others. */
  configDir?: string;
}

const configDirPrefix = /^\$\{configDir\}\/?/;

/** What the nearest tsconfig.json or jsconfig.json makes of a specifier. */
export function aliasesIn(tree: Tree, packages: Packages) {
  const [known, byFolder] = [new Map<string, Aliases>(), new Map<string, Aliases>()];
  const fileAt = (path: string | undefined) =>
    path === undefined
      ? undefined
      : [path, `${path}.json`, inside(path, 'tsconfig.json')].find((one) => tree.has(one));

  function extended(name: string, by: string): string | undefined {
    if (name.startsWith('.')) return fileAt(pathFrom(folderOf(by), name));
    const { name: packageName, subpath } = splitSpecifier(name);
    const holder = packages.meant(packageName, by);
    return typeof holder === 'object' ? fileAt(pathFrom(holder.folder, subpath)) : undefined;
  }

  function read(file: string | undefined): Aliases {
    if (file === undefined) return {};
    const remembered = known.get(file);
    if (remembered) return remembered;
    // Set first, so that two configs that extend each other come to an end.
    known.set(file, {});
    const [folder, config] = [folderOf(file), configSchema.parse({ ...jsonAt(tree, file) })];
    const { baseUrl, paths } = config.compilerOptions;
    const own: Aliases = Object.assign(
      {},
      ...config.extends.map((name) => read(extended(name, file))),
      baseUrl !== undefined && { baseUrl: { folder, path: baseUrl } },
      paths && { paths: { folder, patterns: Object.entries(paths) } },
      { configDir: folder },
    );
    // A config may only list others, as Vite's templates do.
    const referred = own.paths || own.baseUrl !== undefined ? [] : config.references;
    const aliases =
      referred.map(({ path }) => read(fileAt(pathFrom(folder, path)))).find((one) => one.paths) ?? own;
    known.set(file, aliases);
    return aliases;
  }

  function nearest(folder: string): Aliases {
    const aliases =
      byFolder.get(folder) ??
      ['tsconfig.json', 'jsconfig.json', 'tsconfig.base.json']
        .map((name) => inside(folder, name))
        .map((file) => read(tree.has(file) ? file : undefined))
        .find((one) => one.paths || one.baseUrl !== undefined) ??
      (folder ? nearest(folderOf(folder)) : {});
    byFolder.set(folder, aliases);
    return aliases;
  }

  return (specifier: string, by: string): { mapped: string[]; underBase?: string } => {
    const { baseUrl: base, paths, configDir = '' } = nearest(folderOf(by));
    const from = (folder: string, path: string) =>
      pathFrom(configDirPrefix.test(path) ? configDir : folder, path.replace(configDirPrefix, ''));
    const baseUrl = base && from(base.folder, base.path);
    const matches = (paths?.patterns ?? []).flatMap(([pattern, targets]) => {
      const [start = '', end] = pattern.split('*');
      const fits =
        end === undefined ? specifier === start : specifier.startsWith(start) && specifier.endsWith(end);
      const star = specifier.slice(start.length, specifier.length - (end?.length ?? 0));
      return fits
        ? [{ fixed: start.length, targets: targets.map((target) => target.replace('*', () => star)) }]
        : [];
    });
    const [best] = matches.sort((a, b) => b.fixed - a.fixed);
    return {
      mapped: best?.targets.flatMap((target) => from(baseUrl ?? paths?.folder ?? '', target) ?? []) ?? [],
      underBase: baseUrl === undefined ? undefined : pathFrom(baseUrl, specifier),
    };
  };
}

/** `@scope/name/a` is the subpath `./a` of `@scope/name`. */
export function splitSpecifier(specifier: string): { name: string; subpath: string } {
  const [name = specifier] = /^(@[^/]+\/)?[^/]+/.exec(specifier) ?? [];
  return { name, subpath: `.${specifier.slice(name.length)}` };
}

import { parse as parseToml } from 'smol-toml';
import * as z from 'zod';
import { fileNameOf, folderOf, inside, isAside, isPython } from './files.ts';
import { type Package, pathFrom } from './javascript/packages.ts';
import type { CodeMap } from './map.ts';
import { MAIN } from './module.ts';

const commands = z.record(z.string(), z.string()).catch({});
const scriptsOf = z.object({ scripts: commands }).catch({ scripts: {} });
const pyprojectSchema = z.object({
  project: scriptsOf,
  tool: z.object({ poetry: scriptsOf }).optional().catch(undefined),
});

/** Each entry point's path, and what makes it one. */
export type EntryPoints = Map<string, string>;

function pythonCommands(text: string): string[] {
  try {
    const { project, tool } = pyprojectSchema.parse(parseToml(text));
    return Object.values({ ...project.scripts, ...tool?.poetry.scripts });
  } catch {
    return [];
  }
}

/** Where the project's own files say that it starts. */
export function entryPointsOf(map: CodeMap): EntryPoints {
  const { tree, modules, importers, packages, javaScript, python } = map;
  const entries: EntryPoints = new Map();
  const add = (path: string | undefined, why: string) => {
    if (path && modules.has(path) && !entries.has(path)) entries.set(path, why);
  };

  /** The files and Python modules that a command line names. */
  function addNamedIn(command: string, manifest: string, why: string, holder?: Package): void {
    for (const word of command.split(/[\s"',=[\]]+/).filter((one) => /\w[.:/]\w/.test(one))) {
      const module = python(word.split(':')[0] ?? '', manifest);
      add(pathFrom(folderOf(manifest), word), why);
      if (holder) add(javaScript.sourceFor(holder, word), why);
      if (word.includes(':') && typeof module === 'object') add(module.path, why);
    }
  }

  for (const holder of packages.all.filter(({ folder }) => !isAside(inside(folder, 'package.json')))) {
    const { folder, bin, scripts, exports, main, module } = holder;
    for (const file of Object.values(bin)) add(javaScript.sourceFor(holder, file), 'a command');
    addNamedIn(scripts.start ?? 'server.js', inside(folder, 'package.json'), 'the start script', holder);
    // A private workspace is reached only from inside the repository, where we see who uses it.
    if (folder && holder.private) continue;
    if (exports || main || module || tree.has(inside(folder, 'index.js')))
      add(javaScript.inPackage(holder, '.'), "the package's entry");
    for (const subpath of Object.keys(Object(exports)).filter((key) => key.startsWith('./')))
      add(javaScript.inPackage(holder, subpath), "one of the package's exports");
  }

  for (const [path, text] of tree) {
    if (text === undefined || isAside(path)) continue;
    const name = fileNameOf(path);
    if (name === 'pyproject.toml') addNamedIn(pythonCommands(text).join(' '), path, 'a command');
    else if (name === 'Procfile') addNamedIn(text, path, 'a process', packages.above(path)[0]);
    else if (name === 'Dockerfile')
      addNamedIn(
        text.match(/^(CMD|ENTRYPOINT)\b.*/gm)?.join(' ') ?? '',
        path,
        "the image's command",
        packages.above(path)[0],
      );
    else if (name === 'index.html')
      addNamedIn(text.match(/<script\b[^<>]*>/g)?.join(' ') ?? '', path, "the page's script");
    else if (
      /^(__main__|manage|[aw]sgi)\.py$/.test(name) ||
      (!importers.has(path) && modules.get(path)?.pieces.has(MAIN))
    )
      add(path, 'a program');
    else if (isPython(path) && isTopPackage(map, path)) add(path, "the package's entry");
  }
  return entries;
}

/** The `__init__.py` of a package that lies beside its project's manifest, or in its `src`. */
function isTopPackage({ tree, modules }: CodeMap, path: string): boolean {
  const project = folderOf(folderOf(path)).replace(/(^|\/)src$/, '');
  const isEmpty = modules.get(path)?.pieces.size === 0;
  return (
    fileNameOf(path) === '__init__.py' &&
    !isEmpty &&
    ['pyproject.toml', 'setup.py'].some((name) => tree.has(inside(project, name)))
  );
}

import { setImmediate } from 'node:timers/promises';
import { isAmongTests, isNamedAsTest, isPython, isSource, type Tree } from './files.ts';
import { addImplied } from './implied.ts';
import { javaScriptLocator } from './javascript/locate.ts';
import { packagesIn } from './javascript/packages.ts';
import type { Location, Target } from './location.ts';
import { EFFECTS, EVERY, type Import, type Module, opaqueModule } from './module.ts';
import { mayDeclare } from './python/imports.ts';
import { pythonLocator } from './python/locate.ts';
import { importsReader, readModule } from './read.ts';
import { batchesOf, readWhole } from './readers.ts';

/** An import that leads nowhere we can see. One that is computed has no specifier. */
export interface LooseEnd {
  path: string;
  line: number;
  specifier?: string;
}

type Extent = 'imports' | 'whole';

export type CodeMap = Awaited<ReturnType<typeof mapOf>>;

/**
 * A tree's source files, and which imports which. Each is read as far as its last import, or whole.
 * A `changed` file that is deleted can still be found, by those who miss it.
 */
export async function mapOf(tree: Tree, extent: Extent = 'whole', changed = new Set<string>()) {
  const deleted = [...changed].filter((path) => !tree.has(path));
  const findable: Tree = new Map([...deleted.map((path) => [path, undefined] as const), ...tree]);
  const packages = packagesIn(findable);
  const [javaScript, python] = [javaScriptLocator(findable, packages), pythonLocator(findable)];
  let living: Record<'python' | 'javaScript', typeof python> | undefined;

  /** A deleted file may have a successor that answers to its name, as when a.js becomes a.ts or a/index.js. */
  function locate(specifier: string, by: string): Location {
    const location = (isPython(by) ? python : javaScript.locate)(specifier, by);
    if (typeof location !== 'object' || deleted.length === 0 || tree.has(location.path)) return location;
    living ??= { python: pythonLocator(tree), javaScript: javaScriptLocator(tree, packages).locate };
    const successor = living[isPython(by) ? 'python' : 'javaScript'](specifier, by);
    return typeof successor === 'object' && changed.has(successor.path) ? successor : location;
  }

  const modules = new Map<string, Module>();
  const unread: string[] = [];

  const readImports = importsReader((specifier, by) => locate(specifier, by) === 'elsewhere');

  function keep(path: string, module: Module | undefined): Module {
    if (module) addImplied(module, tree);
    else unread.push(path);
    const kept = module ?? opaqueModule(path, modules.get(path) ?? readImports(path, tree.get(path)));
    modules.set(path, kept);
    return kept;
  }

  async function readAll(paths: string[]): Promise<void> {
    const whole = await readWhole(tree, paths);
    for (const path of paths) keep(path, whole.get(path));
  }
  const readRest = (paths: Iterable<string>) =>
    readAll([...paths].filter((path) => modules.get(path)?.isPartial));

  const sources = [...tree.keys()].filter(isSource);
  for (const batch of extent === 'imports' ? batchesOf(tree, sources) : []) {
    for (const [path, text] of batch) {
      const module = readImports(path, text);
      if (module) keep(path, module);
    }
    await setImmediate();
  }
  await readAll(sources.filter((path) => !modules.has(path)));

  /** Whether a Python package has something of its own by the name of one of its modules. */
  function declares(path: string, name: string): boolean {
    const [module, text = ''] = [modules.get(path), tree.get(path)];
    const isOpen = module?.isPartial && (module.pieces.has(name) || mayDeclare(text, name));
    return (isOpen ? keep(path, readModule(path, text)) : module)?.pieces.has(name) ?? false;
  }

  /** The file and the name in it. `from a import b` may mean the module `a.b`. */
  function findTarget({ specifier, name }: Import, by: string): Target {
    const location = locate(specifier, by);
    const holder = typeof location === 'object' ? location.path : undefined;
    const mayHaveModules = isPython(by) && (holder?.endsWith('__init__.py') ?? true);
    if (mayHaveModules && name !== EVERY && name !== EFFECTS) {
      const inner = locate(specifier.endsWith('.') ? specifier + name : `${specifier}.${name}`, by);
      if (typeof inner === 'object' && !(holder && holder !== by && declares(holder, name)))
        return { path: inner.path, name: EVERY };
    }
    return typeof location === 'object' ? { path: location.path, name } : location;
  }

  function targetOf(one: Import, by: string): Target {
    one.target ??= findTarget(one, by);
    return one.target;
  }

  const importers = new Map<string, Set<string>>();
  const looseEnds: LooseEnd[] = [];
  for (const { path, pieces, computed } of modules.values()) {
    const loose = new Map<string, number>();
    for (const { imports } of pieces.values())
      for (const one of imports) {
        const target = targetOf(one, path);
        if (target === 'elsewhere') continue;
        if (target === 'unresolved' || !tree.has(target.path)) loose.set(one.specifier, one.line);
        if (target !== 'unresolved' && target.path !== path)
          importers.getOrInsert(target.path, new Set()).add(path);
      }
    for (const [specifier, line] of loose) looseEnds.push({ path, line, specifier });
    for (const line of new Set(computed)) looseEnds.push({ path, line });
  }

  /** Something to run, and not a helper that tests import. */
  const isTest = (path: string) =>
    isSource(path) &&
    (isNamedAsTest(path) ||
      (isAmongTests(path) &&
        !isPython(path) &&
        !importers.has(path) &&
        !/(^|\/)_*(fixtures?|support|helpers?|mocks)_*\/|\.config\./.test(path)));

  return {
    tree,
    modules,
    unread,
    importers,
    looseEnds,
    packages,
    javaScript,
    python,
    targetOf,
    isTest,
    readRest,
  };
}

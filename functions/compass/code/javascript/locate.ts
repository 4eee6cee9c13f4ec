import { isBuiltin } from 'node:module';
import { resolve as throughManifest } from 'resolve.exports';
import { folderOf, inside, type Tree } from '../files.ts';
import type { Location } from '../location.ts';
import { aliasesIn, splitSpecifier } from './aliases.ts';
import { type Package, type Packages, pathFrom } from './packages.ts';

const typeScriptFirst = [
  '.ts',
  '.tsx',
  '.d.ts',
  '.js',
  '.jsx',
  '.mts',
  '.cts',
  '.mjs',
  '.cjs',
  '.json',
  '.vue',
];
const javaScriptFirst = ['.js', '.jsx', '.json', ...typeScriptFirst];
const conditionSets = [
  ['source', 'development', 'import', 'node'],
  ['require', 'node'],
  ['browser', 'import'],
  ['types'],
];
const builtFolders = /^(?:\.\/)?(?:(?:dist|lib|build|out|esm?|cjs|umd|types)\/)+/;

/** Finds the files that specifiers mean, as Node, TypeScript and bundlers would, with nothing installed or built. */
export function javaScriptLocator(tree: Tree, packages: Packages) {
  const aliasesOf = aliasesIn(tree, packages);

  function fileAt(path: string | undefined, by = '.ts', isFolder = false): string | undefined {
    if (path === undefined) return undefined;
    const endings = /\.[cm]?tsx?$/.test(by) ? typeScriptFirst : javaScriptFirst;
    const withEnding = (stem: string) => endings.map((ending) => stem + ending).find((one) => tree.has(one));
    const file = tree.has(path) ? path : (withEnding(path) ?? sourceOfOutput(path));
    if (file && !isFolder) return file;
    const main = packages.at(path)?.main;
    const viaMain = main && pathFrom(path, main);
    return (
      (viaMain && (tree.has(viaMain) ? viaMain : withEnding(viaMain))) || withEnding(inside(path, 'index'))
    );
  }

  /** TypeScript has `a.js` mean `a.ts`. */
  function sourceOfOutput(path: string): string | undefined {
    const [, stem, flavour] = /^(.*)\.([cm]?)jsx?$/.exec(path) ?? [];
    if (stem === undefined) return undefined;
    return [`.${flavour}ts`, '.tsx', `.d.${flavour}ts`]
      .map((ending) => stem + ending)
      .find((one) => tree.has(one));
  }

  /** A manifest names built files, which are rarely committed. */
  function sourceFor({ folder }: Package, target: string): string | undefined {
    const stem = target.replace(builtFolders, '').replace(/(\.(d|esm?|cjs|umd|min))?\.[cm]?[jt]s$/, '');
    const guesses = builtFolders.test(target) ? [`src/${stem}`, target, stem] : [target, stem, `src/${stem}`];
    return firstOf(guesses, (guess) => fileAt(pathFrom(folder, guess)));
  }

  function targetsOf({ name = '', exports, imports }: Package, entry: string): string[] {
    return conditionSets.flatMap((conditions) => {
      try {
        return throughManifest({ name, exports, imports }, entry, { conditions, unsafe: true }) ?? [];
      } catch {
        // It throws for an entry that the manifest doesn't have.
        return [];
      }
    });
  }

  function inPackage(holder: Package, subpath: string): string | undefined {
    const { source, module, main, types } = holder;
    const plain = subpath === '.' ? [source, module, main, types, 'index'] : [subpath];
    const targets = [...targetsOf(holder, subpath), ...plain.filter((one) => one !== undefined)];
    return firstOf(targets, (target) => sourceFor(holder, target));
  }

  function locate(written: string, by: string): Location {
    const specifier = written.replace(/^.*!|\?.*$/g, '');
    if (/^\.\.?(\/|$)/.test(specifier))
      return found(fileAt(pathFrom(folderOf(by), specifier), by, /[/.]$/.test(specifier)));
    if (isBuiltin(specifier) || /^\w+:/.test(specifier)) return 'elsewhere';

    const { mapped, underBase } = aliasesOf(specifier, by);
    const { name, subpath } = splitSpecifier(specifier);
    const [holder, [own]] = [packages.meant(name, by), packages.above(by)];
    const aliased = firstOf(mapped, (path) => fileAt(path, by));
    if (aliased && aliased !== by) return found(aliased);
    // A package wins over a file that happens to have its name.
    if (holder === 'installed') return 'elsewhere';
    if (holder) return found(inPackage(holder, subpath));
    if (own && specifier.startsWith('#')) {
      const targets = targetsOf(own, specifier);
      if (targets[0] && !/^[.#]/.test(targets[0])) return locate(targets[0], by);
      return found(firstOf(targets, (target) => sourceFor(own, target)));
    }
    // A bundler's config is code, and we run none. These prefixes nearly always mean the same.
    const [, prefix, rest] = /^([@~]?|\$lib)\/(.+)/.exec(specifier) ?? [];
    const usual = rest
      ? prefix === '$lib'
        ? [`src/lib/${rest}`]
        : [`src/${rest}`, rest, `app/${rest}`]
      : [];
    return found(
      fileAt(underBase, by) ?? firstOf(usual, (path) => fileAt(pathFrom(own?.folder ?? '', path), by)),
    );
  }

  const known = new Map<string, Map<string, Location>>();
  const locateOnce = (specifier: string, by: string) =>
    known
      .getOrInsertComputed(by, () => new Map())
      .getOrInsertComputed(specifier, () => locate(specifier, by));

  return { locate: locateOnce, inPackage, sourceFor };
}

const found = (path: string | undefined): Location => (path === undefined ? 'unresolved' : { path });

function firstOf<T>(candidates: T[], look: (candidate: T) => string | undefined): string | undefined {
  for (const candidate of candidates) {
    const result = look(candidate);
    if (result !== undefined) return result;
  }
  return undefined;
}

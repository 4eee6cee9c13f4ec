import { fileNameOf, folderOf, foldersAbove, inside, isPython, isSource, type Tree } from '../files.ts';
import type { Location } from '../location.ts';

/** Finds the files that dotted module names mean. */
export function pythonLocator(tree: Tree) {
  const files = [...tree.keys()].filter((path) => isPython(path) && isSource(path));
  const folders = new Set(files.flatMap(foldersAbove));
  const isPackage = (folder: string) => folder !== '' && tree.has(`${folder}/__init__.py`);
  const projects = [...tree.keys()].filter((path) =>
    /^(pyproject\.toml|setup\.(py|cfg))$/.test(fileNameOf(path)),
  );
  const installable = ['', ...projects.map(folderOf)]
    .flatMap((folder) => [folder, inside(folder, 'src')])
    .filter((folder) => folders.has(folder));
  const fileAt = (stem: string) =>
    [inside(stem, '__init__.py'), `${stem}.py`, `${stem}.pyi`].find((one) => tree.has(one));
  /** Where a project with no manifest, or an unusual one, keeps the package of this name. */
  const shelves = (folder: string, name: string) =>
    ['src', 'lib']
      .map((shelf) => inside(folder, shelf))
      .filter((shelf) => isPackage(inside(shelf, name)) && !isPackage(shelf));

  return (specifier: string, by: string): Location => {
    const dots = specifier.search(/[^.]|$/);
    const parts = specifier.slice(dots).split('.').filter(Boolean);
    const above = foldersAbove(by);
    // Beside a file in a package is nowhere that Python looks, so its `json.py` hides nothing.
    const outside = above.filter((folder) => !isPackage(folder));
    const roots =
      dots > 0
        ? above.slice(dots - 1, dots)
        : [...outside, ...installable, ...outside.flatMap((folder) => shelves(folder, parts[0] ?? ''))];
    const stems = roots.map((root) => parts.reduce(inside, root));
    const path = stems.map(fileAt).find((file) => file !== undefined && (dots > 0 || file !== by));
    if (path) return { path };
    const isOurs = dots > 0 || roots.some((root) => isPackage(inside(root, parts[0] ?? '')));
    // A folder with no __init__.py is a package too, with nothing in it but its modules.
    return isOurs && !stems.some((stem) => folders.has(stem)) ? 'unresolved' : 'elsewhere';
  };
}

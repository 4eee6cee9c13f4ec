import { fileNameOf, folderOf, foldersAbove, inside, isPython, isSource, type Tree } from '../files.ts';
import type { Location } from '../location.ts';

type Search = (name: string, except?: string) => Location;

/** Finds the files that dotted module names mean. */
export function pythonLocator(tree: Tree) {
  const files = [...tree.keys()].filter((path) => isPython(path) && isSource(path));
  const folders = new Set(files.flatMap(foldersAbove));
  const packages = new Set(files.filter((path) => path.endsWith('/__init__.py')).map(folderOf));
  const isPackage = (folder: string) => packages.has(folder);
  const projects = [...tree.keys()].filter((path) =>
    /^(pyproject\.toml|setup\.(py|cfg))$/.test(fileNameOf(path)),
  );
  const installable = ['', ...projects.map(folderOf)]
    .flatMap((folder) => [folder, inside(folder, 'src')])
    .filter((folder) => folders.has(folder));
  // Where files share a module's name, the later here is the one meant.
  const byStem = new Map(
    [/\.pyi$/, /\.py$/, /(^|\/)__init__\.py$/].flatMap((ending) =>
      files.filter((path) => ending.test(path)).map((path) => [path.replace(ending, ''), { path }] as const),
    ),
  );
  /** Where a project with no manifest, or an unusual one, keeps its packages. */
  const shelvesIn = (folder: string) =>
    ['src', 'lib'].map((shelf) => inside(folder, shelf)).filter((one) => folders.has(one) && !isPackage(one));

  function look(roots: string[], name: string, isRelative: boolean) {
    const [[first = ''], rest] = [name.split('.', 1), name.replaceAll('.', '/')];
    const stems = roots.map((root) => (rest ? inside(root, rest) : root));
    const isOurs = isRelative || roots.some((root) => isPackage(inside(root, first)));
    // A folder with no __init__.py is a package too, with nothing in it but its modules.
    const otherwise: Location =
      isOurs && !stems.some((stem) => folders.has(stem)) ? 'unresolved' : 'elsewhere';
    const found = stems.flatMap((stem) => byStem.get(stem) ?? []);
    return { found, otherwise };
  }

  /** Most files look for the same names in the same places, so each answer is kept. */
  function searchIn(rootsFor: (name: string) => string[], isRelative = false): Search {
    const known = new Map<string, ReturnType<typeof look>>();
    const lookFor = (name: string) => look(rootsFor(name), name, isRelative);
    return (name, except) => {
      const { found, otherwise } = known.getOrInsertComputed(name, lookFor);
      return found.find(({ path }) => path !== except) ?? otherwise;
    };
  }

  const [byRoots, absolute, relative] = [
    new Map<string, Search>(),
    new Map<string, Search>(),
    new Map<string, Search>(),
  ];
  function absoluteSearch(by: string): Search {
    // Beside a file in a package is nowhere that Python looks, so its `json.py` hides nothing.
    const outside = foldersAbove(by).filter((folder) => !isPackage(folder));
    return byRoots.getOrInsertComputed(outside.join('\0'), () => {
      const [roots, shelves] = [[...new Set([...outside, ...installable])], outside.flatMap(shelvesIn)];
      return searchIn((name) => [
        ...roots,
        ...shelves.filter((one) => isPackage(inside(one, name.split('.')[0] ?? ''))),
      ]);
    });
  }

  return (specifier: string, by: string): Location => {
    const dots = specifier.search(/[^.]|$/);
    if (dots === 0) return absolute.getOrInsertComputed(by, absoluteSearch)(specifier, by);
    const root = foldersAbove(by)[dots - 1];
    if (root === undefined) return 'unresolved';
    return relative.getOrInsertComputed(root, () => searchIn(() => [root], true))(specifier.slice(dots));
  };
}

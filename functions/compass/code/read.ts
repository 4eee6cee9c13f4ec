import { isPython, isSource } from './files.ts';
import { readJavaScript } from './javascript/read.ts';
import type { Module } from './module.ts';
import { readPython } from './python/read.ts';

/** Every way to import has one of these. So has much else, which costs only time. */
const mayImport = {
  python: /\bimport\b|import_module|__import__/g,
  javaScript: new RegExp(
    [
      /(?<!-)\bfrom\s*(?:["']\S|\/[/*])/,
      /\bimport\s*(?:[(/]|["']\S|\.meta\.url)/,
      /\brequire\s*(?:\(|\.resolve)|\bproxyquire\s*\(|(?<![\w.])define\s*\(/,
      /\b(?:jest|vi)\s*\.\s*(?:mock|doMock|\w+Actual)\b|<reference/,
    ]
      .map(({ source }) => source)
      .join('|'),
    'g',
  ),
};

/** Drops the uses that can lead nowhere, which are most of them. A call of a method stays, as some class may have it. */
function withoutGlobals(module: Module): Module {
  const rootOf = (name: string) => name.split('.', 1)[0];
  // After `from a import *`, any name may be one of a's.
  if (isPython(module.path) && [...module.pieces.values()].some(({ kind }) => kind === 'star')) return module;
  const roots = new Set(['exports', ...[...module.pieces.keys()].map(rootOf)]);
  for (const piece of module.pieces.values())
    piece.uses = piece.uses.filter(
      ({ name, called }) => roots.has(rootOf(name)) || (called && name.includes('.')),
    );
  return module;
}

/** Undefined if it can't be parsed, or nests too deep to follow. */
export function readModule(path: string, text: string | undefined, strictly = false): Module | undefined {
  if (text === undefined || !isSource(path)) return undefined;
  try {
    return withoutGlobals(isPython(path) ? readPython(path, text, strictly) : readJavaScript(path, text));
  } catch {
    return undefined;
  }
}

/** Where the last thing that may import a file of the tree stands. */
function lastImportIn(path: string, text: string, isElsewhere: (specifier: string) => boolean) {
  return [...text.matchAll(isPython(path) ? mayImport.python : mayImport.javaScript)].findLast(
    ({ index }) => {
      const [, specifier] =
        /^(?:from |(?:require|import)\()["']([^"'\s]+)["'](?!\s*[+.])/.exec(text.slice(index, index + 200)) ??
        [];
      return specifier === undefined || !isElsewhere(specifier);
    },
  )?.index;
}

/** Reads up to the first gap between statements after the last import. A cut that doesn't parse was in a bad place. */
export function readImports(
  path: string,
  text: string | undefined,
  isElsewhere: (specifier: string) => boolean,
): Module | undefined {
  // What a Python package declares decides what an import from it means.
  if (text === undefined || /\.(vue|svelte)$|__init__\.py$/.test(path)) return readModule(path, text);
  const last = lastImportIn(path, text, isElsewhere);
  const gap = last === undefined ? 0 : text.slice(last).search(/\n\r?\n[^\s)\]}]/);
  const end = gap < 0 ? text.length : (last ?? 0) + gap;
  const start = end < text.length / 2 ? readModule(path, `${text.slice(0, end)}\n`, true) : undefined;
  return start ? { ...start, isPartial: true } : readModule(path, text);
}

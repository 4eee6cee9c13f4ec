import { isPython, isSource } from './files.ts';
import { headerOf } from './javascript/header.ts';
import { readJavaScript } from './javascript/read.ts';
import type { Module } from './module.ts';
import { pythonImportsReader } from './python/imports.ts';
import { readPython } from './python/read.ts';

const rootOf = (name: string) => (name.includes('.') ? name.slice(0, name.indexOf('.')) : name);

/** Drops the uses that can lead nowhere, which are most of them. A call of a method stays, as some class may have it. */
function withoutGlobals(module: Module): Module {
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
export function readModule(path: string, text: string | undefined): Module | undefined {
  if (text === undefined || !isSource(path)) return undefined;
  try {
    return withoutGlobals(isPython(path) ? readPython(path, text) : readJavaScript(path, text));
  } catch {
    return undefined;
  }
}

/** Reads files for their imports alone. It gives undefined for one that has to be read whole to know them. */
export function importsReader(isElsewhere: (specifier: string, by: string) => boolean) {
  const python = pythonImportsReader();
  function javaScript(path: string, text: string): Module | undefined {
    if (/\.(vue|svelte)$/.test(path)) return undefined;
    return readModule(
      path,
      headerOf(text, (specifier) => isElsewhere(specifier, path)),
    );
  }

  return (path: string, text: string | undefined): Module | undefined => {
    try {
      const module = text === undefined ? undefined : (isPython(path) ? python : javaScript)(path, text);
      return module && Object.assign(module, { isPartial: true });
    } catch {
      return undefined;
    }
  };
}

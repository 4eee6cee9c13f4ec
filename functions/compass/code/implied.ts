import { fileNameOf, foldersAbove, inside, isNamedAsTest, isPython, type Tree } from './files.ts';
import { declare, EFFECTS, type Module, TOP_LEVEL } from './module.ts';

/** The JavaScript that a declaration file describes. Any other file is its own code. */
export const codeOf = (path: string) => path.replace(/\.d\.([cm]?)ts$/, '.$1js');

function impliedBy(path: string, tree: Tree): string[] {
  // pytest hands a test the fixtures of each conftest.py above it.
  if (isPython(path) && isNamedAsTest(path))
    return foldersAbove(path).flatMap((folder, up) =>
      tree.has(inside(folder, 'conftest.py')) ? [`${'.'.repeat(up + 1)}conftest`] : [],
    );
  // Whoever imports a declaration file runs the code beside it.
  const code = codeOf(path);
  return code !== path && tree.has(code) ? [`./${fileNameOf(code)}`] : [];
}

/** Adds what a file depends on with no import. */
export function addImplied(module: Module, tree: Tree): void {
  const imports = impliedBy(module.path, tree).map((specifier) => ({ specifier, name: EFFECTS, line: 1 }));
  if (imports.length > 0) declare(module, { name: TOP_LEVEL, kind: 'code', line: 1, imports });
}

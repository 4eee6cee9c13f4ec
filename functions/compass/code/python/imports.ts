import { declare, declareStar, EVERY, emptyModule, type Import, type Module } from '../module.ts';
import { bindingsOf, isImport, statementsOf } from './syntax.ts';
import { commentOrString, lineCounter } from './text.ts';

const gap = String.raw`(?:[ \t]|\\\r?\n){0,200}`;
const from = String.raw`\bfrom\b${gap}[^\s;#'"]{0,200}?${gap}`;
const names = String.raw`${gap}\((?:#[^\n]*\n|[^)#])*\)?|(?:\\\r?\n|[^\n;#])*`;
const importStatement = new RegExp(
  String.raw`${commentOrString.source}|(?:${from})?\bimport\b(?:${names})`,
  'gs',
);

export function declareImport(module: Module, name: string, one: Import): void {
  if (name === EVERY) declareStar(module, one.specifier, one.line);
  else declare(module, { name, kind: 'import', line: one.line, imports: [one] });
  // `import a.b` brings `a` too.
  const outer = name.slice(0, Math.max(name.lastIndexOf('.'), 0));
  if (outer && !module.pieces.has(outer)) declareImport(module, outer, { ...one, specifier: outer });
}

/** Parses only the import statements of files, wherever they stand. Most recur, and each is parsed once. */
export function pythonImportsReader() {
  const known = new Map<string, [string, Import][]>();
  const parsed = (statement: string) => statementsOf(statement).filter(isImport).flatMap(bindingsOf);

  return (path: string, text: string): Module | undefined => {
    // These are calls, which only the whole file can make sense of.
    if (/import_module|__import__/.test(text)) return undefined;
    const [module, lineAt, last] = [emptyModule(path), lineCounter(text), text.lastIndexOf('import')];
    for (const { index, 0: found } of text.matchAll(importStatement)) {
      if (index > last) break;
      if (/^[#"']/.test(found)) continue;
      for (const [local, { specifier, name, line }] of known.getOrInsertComputed(found, parsed))
        declareImport(module, local, { specifier, name, line: lineAt(index) + line - 1 });
    }
    return module;
  };
}

/** False only where a file is sure not to define or assign this name. */
export function mayDeclare(text: string, name: string): boolean {
  const word = RegExp.escape(name);
  return new RegExp(String.raw`\b(?:def|class|type)\s+${word}\b|(?<![.\w])${word} *[,:=)\]]`).test(text);
}

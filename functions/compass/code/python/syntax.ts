import { type Alias, type ExprNode, parse, type StmtNode } from 'py-ast';
import { EVERY, type Import } from '../module.ts';

export type ImportStatement = Extract<StmtNode, { names: Alias[] }>;

/** Code on one line, with any colon in it inside a string or brackets. */
const upToColon = /(?:"[^"\n]*"|'[^'\n]*'|\{[^{}\n]*\}|\[[^[\]\n]*\]|[^:"'{[#\n]){1,200}?/.source;

/** Python that the parser doesn't know, and a spelling that uses the same names. No statement moves. */
const respellings: [RegExp, string][] = [
  [/\f/g, ' '],
  // except A, B:
  [/(?<=\bexcept\*? [\w., ]{1,500}),(?=[\w., ]{0,500}:)/g, '|'],
  // match a, b:  and  case a, b:
  [/^([ \t]*(?:match|case)) (?!=)([^#\r\n]{1,500}?)((?: if [^#\r\n]{1,500})?:)(?= *(#|$))/gm, '$1[$2]$3'],
  // case a, b: pass
  [
    new RegExp(
      String.raw`^([ \t]*case) (?=[^=\n][^\n]{0,500},)(${upToColon})((?: if ${upToColon})?:)(?!=)`,
      'gm',
    ),
    '$1[$2]$3',
  ],
  // {a async for a in b}
  [/\basync for\b/g, 'for      '],
  // def f[T,](…)
  [/,(?=\s{0,100}\] ?[(:=])/g, ' '],
  // [*a for a in b]
  [/(?<=[[(]\s{0,100})\*(?=[^,\n]{1,200}?\sfor )/g, ' '],
];

/** Throws if it can't be parsed. */
export function statementsOf(text: string): StmtNode[] {
  try {
    return parse(text).body;
  } catch {
    return parse(respellings.reduce((soFar, [from, to]) => soFar.replace(from, to), text)).body;
  }
}

/** Undefined unless it is a plain chain of names. */
export function dotted(node: ExprNode): string | undefined {
  if (node.nodeType === 'Name') return node.id;
  const start = node.nodeType === 'Attribute' && dotted(node.value);
  return start ? `${start}.${node.attr}` : undefined;
}

export const literalOf = (node: ExprNode | undefined) =>
  node?.nodeType === 'Constant' && typeof node.value === 'string' ? node.value : undefined;
export const isBareString = (node: StmtNode | undefined) =>
  node?.nodeType === 'Expr' && literalOf(node.value) !== undefined;
export const isImport = (node: StmtNode): node is ImportStatement =>
  node.nodeType === 'Import' || node.nodeType === 'ImportFrom';

/** The local names that an import statement binds. `from a import *` binds `*`. */
export function bindingsOf(node: ImportStatement): [string, Import][] {
  const from = node.nodeType === 'ImportFrom' && '.'.repeat(node.level ?? 0) + (node.module ?? '');
  return node.names.map(({ name, asname, lineno: line }) => [
    asname ?? name,
    from ? { specifier: from, name, line } : { specifier: name, name: EVERY, line },
  ]);
}

import type { parser } from '@lezer/python';
import { EVERY, type Import } from '../module.ts';

export type SyntaxNode = ReturnType<typeof parser.parse>['topNode'];
export type Source = ReturnType<typeof sourceOf>;

export function childrenOf(node: SyntaxNode | null | undefined): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node?.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/** What the nodes of one file say, and where. */
export function sourceOf(text: string) {
  const starts = [0];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  const written = (node: SyntaxNode | null | undefined) => (node ? text.slice(node.from, node.to) : '');

  function lineAt(offset: number): number {
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  /** Undefined unless it is a plain chain of names. */
  function dotted(node: SyntaxNode | null): string | undefined {
    if (node?.name === 'VariableName') return written(node);
    const start =
      node?.name === 'MemberExpression' && node.lastChild?.name === 'PropertyName' && dotted(node.firstChild);
    return start ? `${start}.${written(node.lastChild)}` : undefined;
  }

  /** The local names that an import statement binds. `from a import *` binds `*`. */
  function bindingsOf(statement: SyntaxNode): [string, Import][] {
    const tokens = childrenOf(statement).filter(({ name }) => !/^([()]|Comment)$/.test(name));
    const keyword = tokens.findIndex(({ name }) => name === 'import');
    const from = tokens.slice(1, Math.max(keyword, 1)).map(written).join('');
    const clauses: SyntaxNode[][] = [[]];
    for (const token of tokens.slice(keyword + 1))
      if (token.name === ',') clauses.push([]);
      else clauses.at(-1)?.push(token);
    return clauses.flatMap((clause): [string, Import][] => {
      const [name, alias] = clause
        .map((token) => (token.name === 'as' ? ' ' : written(token)))
        .join('')
        .split(' ');
      if (!name) return [];
      const line = lineAt(clause[0]?.from ?? 0);
      return [
        [alias ?? name, from ? { specifier: from, name, line } : { specifier: name, name: EVERY, line }],
      ];
    });
  }

  return { written, lineAt, dotted, bindingsOf };
}

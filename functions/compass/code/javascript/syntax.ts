import type { Node, VariableDeclarator } from '@babel/types';
import { EVERY, type Import } from '../module.ts';

export const lineOf = (node: Node) => node.loc?.start.line ?? 1;

export function literalOf(node: Node | null | undefined): string | undefined {
  if (node?.type === 'StringLiteral') return node.value;
  return node?.type === 'TemplateLiteral' && node.expressions.length === 0
    ? node.quasis[0]?.value.raw
    : undefined;
}

export function keyOf(node: Node): string | undefined {
  if (node.type === 'PrivateName') return `#${node.id.name}`;
  return node.type === 'Identifier' || node.type === 'JSXIdentifier' ? node.name : literalOf(node);
}

/** Without what only a type checker sees. */
export function bare(node: Node): Node {
  const isWrapped = /^(TS(As|Satisfies|NonNull)|TypeCast)Expression$/.test(node.type);
  return isWrapped && 'expression' in node ? bare(node.expression as Node) : node;
}

/** The two halves of `a.b`, however it is spelt. */
export function memberOf(node: Node): [object: Node, property: string] | undefined {
  if (node.type === 'TSQualifiedName') return [node.left, node.right.name];
  if (node.type === 'JSXMemberExpression') return [node.object, node.property.name];
  if (node.type !== 'MemberExpression' && node.type !== 'OptionalMemberExpression') return undefined;
  const property = node.computed ? literalOf(node.property) : keyOf(node.property);
  return property === undefined ? undefined : [node.object, property];
}

/** Such as `res.send` for `res.prototype.send`. Undefined unless it is a plain chain of names. */
export function dotted(node: Node): string | undefined {
  if (node.type === 'Identifier' || node.type === 'JSXIdentifier') return node.name;
  if (node.type === 'ThisExpression') return 'this';
  const [object, property] = memberOf(node) ?? [];
  const start = object && dotted(object);
  if (!start || property === 'prototype') return start;
  return start === 'module' && property === 'exports' ? 'exports' : `${start}.${property}`;
}

export function namesIn(pattern: Node | null | undefined): string[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern.name];
    case 'ObjectPattern':
      return pattern.properties.flatMap(namesIn);
    case 'ArrayPattern':
      return pattern.elements.flatMap(namesIn);
    case 'ObjectProperty':
      return namesIn(pattern.value);
    case 'AssignmentPattern':
      return namesIn(pattern.left);
    case 'RestElement':
      return namesIn(pattern.argument);
    case 'TSParameterProperty':
      return namesIn(pattern.parameter);
    case 'VariableDeclaration':
      return pattern.declarations.flatMap(({ id }) => namesIn(id));
    case 'FunctionDeclaration':
    case 'ClassDeclaration':
      return namesIn(pattern.id);
    default:
      return [];
  }
}

/** The argument of a `require` or an `import()`. */
export function loadedBy(node: Node): Node | undefined {
  if (node.type === 'TSImportType' || node.type === 'ImportExpression') return node.source;
  if (node.type !== 'CallExpression') return undefined;
  return node.callee.type === 'Identifier' && node.callee.name === 'require' ? node.arguments[0] : undefined;
}

/** What `require('a')`, `require('a').b` or `await import('a')` brings in. */
export function importOf(node: Node): Import | undefined {
  if (node.type === 'AwaitExpression') return importOf(node.argument);
  const [object, name] = memberOf(node) ?? [node, EVERY];
  const specifier = literalOf(loadedBy(object.type === 'AwaitExpression' ? object.argument : object));
  if (specifier === undefined) return undefined;
  const isOfPromise = name === 'then' || name === 'catch';
  return { specifier, name: isOfPromise ? EVERY : name, line: lineOf(node) };
}

/** The local names of a declaration that only imports, each with what it stands for. */
export function bindingsOf({ id, init }: VariableDeclarator): [string, Import][] | undefined {
  const imported = init && importOf(bare(init));
  if (!imported) return undefined;
  if (id.type !== 'ObjectPattern' || imported.name !== EVERY)
    return namesIn(id).map((name) => [name, imported]);
  return id.properties.flatMap((property) => {
    const key = property.type === 'ObjectProperty' && !property.computed ? keyOf(property.key) : undefined;
    return namesIn(property).map((name): [string, Import] => [name, { ...imported, name: key ?? EVERY }]);
  });
}

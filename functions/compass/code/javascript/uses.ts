import type { CallExpression, NewExpression, Node, OptionalCallExpression } from '@babel/types';
import { EVERY, type Import, type Module } from '../module.ts';
import { noticeUses } from '../notice.ts';
import { bindingsOf, dotted, importOf, lineOf, literalOf, loadedBy, memberOf, namesIn } from './syntax.ts';

/** These name a file without importing it in the usual way. */
const namesAFile =
  /^(?:(?:jest|vi)\.(?:mock|doMock|requireActual|importActual)|require\.resolve|proxyquire|define)$/;

/** The names that a node declares for what is inside it. */
function scopeOf(node: Node): string[] | undefined {
  if ('params' in node) return (node.params as Node[]).flatMap(namesIn);
  switch (node.type) {
    case 'BlockStatement':
      return node.body.flatMap(namesIn);
    case 'ForStatement':
      return node.init?.type === 'VariableDeclaration' ? namesIn(node.init) : undefined;
    case 'ForOfStatement':
    case 'ForInStatement':
      return node.left.type === 'VariableDeclaration' ? namesIn(node.left) : undefined;
    case 'CatchClause':
      return namesIn(node.param);
    default:
      return undefined;
  }
}

/** The outer names that some code mentions, and the files that it loads. `this` stands for the owner. */
export function usesIn(module: Module, roots: (Node | null | undefined)[], owner?: string) {
  const { notice, within, uses } = noticeUses(owner ? { self: 'this', owner } : undefined);
  const imports: Import[] = [];

  function visitCall(node: CallExpression | OptionalCallExpression | NewExpression): void {
    const [callee = '', [first, second]] = [dotted(node.callee), node.arguments];
    const isBesideThis = callee === 'URL' && second && memberOf(second)?.[0].type === 'MetaProperty';
    if (first && (isBesideThis || namesAFile.test(callee)))
      for (const one of first.type === 'ArrayExpression' ? first.elements : [first]) {
        const specifier = literalOf(one);
        if (specifier && /^\..*[^./]$/.test(specifier))
          imports.push({ specifier, name: EVERY, line: lineOf(node) });
      }
    visit(node.callee, true);
    for (const argument of [...node.arguments, node.typeParameters]) if (argument) visit(argument);
  }

  function visitChildren(node: Node): void {
    const fields = node as unknown as Record<string, unknown>;
    for (const field in fields) {
      const value = fields[field];
      if (typeof value !== 'object' || value === null || field === 'loc' || field === 'label') continue;
      if (field === 'key' && !fields.computed) continue;
      if (!Array.isArray(value)) visit(value as Node);
      else for (const child of value) if (child) visit(child);
    }
  }

  function visit(node: Node, called = false): void {
    const name = dotted(node);
    if (name) {
      notice(name, lineOf(node), called);
      if (node.type === 'Identifier' && (node.typeAnnotation || node.decorators)) visitChildren(node);
      return;
    }
    const imported = importOf(node);
    const bindings = node.type === 'VariableDeclarator' && bindingsOf(node);
    const member = memberOf(node);
    if (imported) imports.push(imported);
    else if (bindings) imports.push(...bindings.map(([, one]) => one));
    else if (member) {
      if (called) notice(`.${member[1]}`, lineOf(node), true);
      visit(member[0]);
    } else if (
      node.type === 'CallExpression' ||
      node.type === 'OptionalCallExpression' ||
      node.type === 'NewExpression'
    ) {
      if (loadedBy(node)) module.computed.push(lineOf(node));
      visitCall(node);
    } else if (node.type === 'JSXOpeningElement') {
      if (!/^[a-z][^.]*$/.test(dotted(node.name) ?? '')) visit(node.name, true);
      for (const attribute of node.attributes) visit(attribute);
    } else if (node.type === 'JSXAttribute') {
      if (node.value) visit(node.value);
    } else if (node.type !== 'JSXClosingElement') within(scopeOf(node), () => visitChildren(node));
    if (node.type === 'TSImportType' && node.typeParameters) visit(node.typeParameters);
  }

  for (const root of roots) if (root) visit(root);
  return { uses: uses(), imports };
}

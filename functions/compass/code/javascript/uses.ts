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
    if (loadedBy(node)) {
      if (isLoading(node)) return;
      module.computed.push(lineOf(node));
    }
    const [callee = '', [first, second]] = [dotted(node.callee), node.arguments];
    const isBesideThis = callee === 'URL' && second && memberOf(second)?.[0].type === 'MetaProperty';
    if (first && (isBesideThis || namesAFile.test(callee)))
      for (const one of first.type === 'ArrayExpression' ? first.elements : [first]) {
        const specifier = literalOf(one);
        if (specifier && /^\..*[^./]$/.test(specifier))
          imports.push({ specifier, name: EVERY, line: lineOf(node) });
      }
    visit(node.callee, true);
    for (const argument of node.arguments) visit(argument);
    if (node.typeArguments) visit(node.typeArguments);
  }

  function visitChildren(node: Node): void {
    const fields = node as unknown as Record<string, unknown>;
    for (const field in fields) {
      const value = fields[field];
      if (typeof value !== 'object' || value === null || field === 'loc' || field === 'extra') continue;
      if (field === 'label' || (field === 'key' && !fields.computed)) continue;
      if (!Array.isArray(value)) visit(value as Node);
      else for (const child of value) if (child) visit(child);
    }
  }

  /** Takes note of a node that loads a file, and says whether it does. */
  function isLoading(node: Node): boolean {
    const imported = importOf(node);
    if (imported) imports.push(imported);
    return imported !== undefined;
  }

  function visitName(node: Node, called: boolean): void {
    const name = dotted(node);
    if (name) notice(name, lineOf(node), called);
    else if (!isLoading(node)) {
      const member = memberOf(node);
      if (member && called) notice(`.${member[1]}`, lineOf(node), true);
      if (member) visit(member[0]);
      else visitChildren(node);
    }
  }

  function visit(node: Node, called = false): void {
    switch (node.type) {
      case 'StringLiteral':
      case 'NumericLiteral':
      case 'TemplateElement':
      case 'JSXClosingElement':
        break;
      case 'Identifier':
        notice(node.name, lineOf(node), called);
        if (node.typeAnnotation || node.decorators) visitChildren(node);
        break;
      case 'ThisExpression':
      case 'MemberExpression':
      case 'OptionalMemberExpression':
      case 'TSQualifiedName':
      case 'JSXIdentifier':
      case 'JSXMemberExpression':
        visitName(node, called);
        break;
      case 'CallExpression':
      case 'OptionalCallExpression':
      case 'NewExpression':
        visitCall(node);
        break;
      case 'ImportExpression':
        if (isLoading(node)) break;
        module.computed.push(lineOf(node));
        visitChildren(node);
        break;
      case 'TSImportType':
        isLoading(node);
        if (node.typeArguments) visit(node.typeArguments);
        break;
      case 'VariableDeclarator': {
        const bindings = bindingsOf(node);
        if (bindings) imports.push(...bindings.map(([, one]) => one));
        else visitChildren(node);
        break;
      }
      case 'JSXOpeningElement':
        if (!/^[a-z][^.]*$/.test(dotted(node.name) ?? '')) visit(node.name, true);
        for (const attribute of node.attributes) visit(attribute);
        break;
      case 'JSXAttribute':
        if (node.value) visit(node.value);
        break;
      default: {
        const names = scopeOf(node);
        if (names) within(names, () => visitChildren(node));
        else visitChildren(node);
      }
    }
  }

  for (const root of roots) if (root) visit(root);
  return { uses: uses(), imports };
}

import type { Arguments, ASTNodeUnion, Call } from 'py-ast';
import { EVERY, type Import, type Module } from '../module.ts';
import { noticeUses } from '../notice.ts';
import { bindingsOf, dotted, literalOf } from './syntax.ts';

const parametersOf = ({ posonlyargs, args, vararg, kwonlyargs, kwarg }: Arguments) =>
  [...posonlyargs, ...args, vararg, ...kwonlyargs, kwarg].flatMap((one) => one?.arg ?? []);

/** The outer names that some code mentions, and the modules that it loads. `self` stands for the owner. */
export function usesIn(module: Module, roots: ASTNodeUnion[], owner?: string) {
  const { notice, within, uses } = noticeUses(owner ? { self: 'self', owner } : undefined);
  const imports: Import[] = [];

  function visitCall({ func, args, keywords, lineno: line }: Call): void {
    if (/^(importlib\.)?import_module$|^__import__$/.test(dotted(func) ?? '')) {
      const specifier = literalOf(args[0]);
      if (specifier && /^[\w.]+$/.test(specifier)) imports.push({ specifier, name: EVERY, line });
      else module.computed.push(line);
    }
    visit(func, true);
    visitAll(args);
    visitAll(keywords);
  }

  function visitAll(nodes: (ASTNodeUnion | null | undefined)[], called = false): void {
    for (const node of nodes) if (node) visit(node, called);
  }

  function visitChildren(node: ASTNodeUnion): void {
    for (const field in node) {
      const value: unknown = node[field as keyof ASTNodeUnion];
      if (typeof value !== 'object' || value === null) continue;
      if (Array.isArray(value)) visitAll(value, field === 'decorator_list');
      else visit(value as ASTNodeUnion);
    }
  }

  function visit(node: ASTNodeUnion, called = false): void {
    switch (node.nodeType) {
      case 'Constant':
        break;
      case 'Name':
        notice(node.id, node.lineno, called);
        break;
      case 'Attribute': {
        const name = dotted(node);
        if (name) notice(name, node.lineno, called);
        else if (called) notice(`.${node.attr}`, node.end_lineno ?? node.lineno, true);
        if (!name) visit(node.value);
        break;
      }
      case 'Call':
        visitCall(node);
        break;
      case 'FunctionDef':
      case 'AsyncFunctionDef':
        visitAll(node.decorator_list, true);
        visitAll([...node.type_params, node.args, node.returns]);
        within(parametersOf(node.args), () => visitAll(node.body));
        break;
      case 'Lambda':
        visit(node.args);
        within(parametersOf(node.args), () => visit(node.body));
        break;
      case 'Import':
      case 'ImportFrom':
        for (const [, one] of bindingsOf(node)) imports.push(one);
        break;
      case 'MatchClass':
        visitAll([node.cls, ...node.patterns, ...node.kwd_patterns]);
        break;
      case 'Global':
      case 'Nonlocal':
        for (const name of node.names) notice(name, node.lineno, false);
        break;
      default:
        visitChildren(node);
    }
  }

  visitAll(roots);
  return { uses: uses(), imports };
}

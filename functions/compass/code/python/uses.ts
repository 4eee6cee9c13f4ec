import { EVERY, type Import, type Module } from '../module.ts';
import { noticeUses } from '../notice.ts';
import { childrenOf, type Source, type SyntaxNode } from './syntax.ts';

/** The outer names that some code mentions, and the modules that it loads. `self` stands for the owner. */
export function usesIn(module: Module, source: Source, roots: SyntaxNode[], owner?: string) {
  const { written, lineAt, dotted, bindingsOf } = source;
  const { notice, within, uses } = noticeUses(owner ? { self: 'self', owner } : undefined);
  const imports: Import[] = [];
  const isDefault = (node: SyntaxNode) => node.prevSibling?.name === 'AssignOp';

  function visitCall(node: SyntaxNode): void {
    const [callee, list] = childrenOf(node);
    if (!callee) return;
    if (/^(importlib\.)?import_module$|^__import__$/.test(dotted(callee) ?? '')) {
      const line = lineAt(node.from);
      const [, specifier] = /^\(\s*["']([\w.]+)["']\s*[,)]/.exec(written(list)) ?? [];
      if (specifier) imports.push({ specifier, name: EVERY, line });
      else module.computed.push(line);
    }
    visit(callee, true);
    if (list) visit(list);
  }

  function visitFunction(node: SyntaxNode): void {
    const parameters = childrenOf(node.getChild('ParamList'));
    const isName = (one: SyntaxNode) => one.name === 'VariableName' && !isDefault(one);
    for (const one of parameters) if (!isName(one)) visit(one);
    within(parameters.filter(isName).map(written), () => {
      for (let after = node.getChild('ParamList')?.nextSibling; after; after = after.nextSibling)
        visit(after);
    });
  }

  function visit(node: SyntaxNode, called = false): void {
    const name = dotted(node);
    if (name) notice(name, lineAt(node.from), called);
    else if (node.name === 'CallExpression') visitCall(node);
    else if (node.name === 'FunctionDefinition' || node.name === 'LambdaExpression') visitFunction(node);
    else if (node.name === 'ImportStatement') imports.push(...bindingsOf(node).map(([, one]) => one));
    else if (node.name === 'Decorator') {
      notice(decoratorName(source, node), lineAt(node.from), true);
      for (const list of node.getChildren('ArgList')) visit(list);
    } else {
      if (called && node.lastChild?.name === 'PropertyName')
        notice(`.${written(node.lastChild)}`, lineAt(node.to), true);
      const isArguments = node.name === 'ArgList';
      for (let child = node.firstChild; child; child = child.nextSibling)
        if (!isArguments || child.nextSibling?.name !== 'AssignOp') visit(child);
    }
  }

  for (const root of roots) visit(root);
  return { uses: uses(), imports };
}

export function decoratorName({ written }: Source, decorator: SyntaxNode): string {
  return decorator.getChildren('VariableName').map(written).join('.');
}

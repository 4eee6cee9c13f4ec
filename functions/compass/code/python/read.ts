import { parser } from '@lezer/python';
import {
  declare,
  declareExport,
  declareStar,
  EVERY,
  emptyModule,
  type Import,
  MAIN,
  type Module,
  type Piece,
  TOP_LEVEL,
} from '../module.ts';
import { childrenOf, type SyntaxNode, sourceOf } from './syntax.ts';
import { decoratorName, usesIn } from './uses.ts';

const isBareString = (node: SyntaxNode | undefined) =>
  node?.name === 'ExpressionStatement' && node.firstChild?.name === 'String' && !node.firstChild.nextSibling;
const definitionIn = (node: SyntaxNode) =>
  node.name === 'DecoratedStatement' ? (node.lastChild ?? node) : node;
const statementsOf = (body: SyntaxNode | null) =>
  childrenOf(body).filter(({ name }) => name !== ':' && name !== 'Comment');

/** It reads on past a syntax error, unless it is to read `strictly`, when it throws. */
export function readPython(path: string, text: string, strictly: boolean): Module {
  const tree = (strictly ? parser.configure({ strict: true }) : parser).parse(text);
  const [module, source] = [emptyModule(path), sourceOf(text)];
  const { written, lineAt } = source;

  function add(name: string, kind: Piece['kind'], whole: SyntaxNode, parts = [whole], owner?: string): void {
    const end = whole.from + written(whole).trimEnd().length;
    declare(module, {
      ...usesIn(module, source, parts, owner ?? (kind === 'class' ? name : undefined)),
      ...{ name, kind, owner, line: lineAt(definitionIn(whole).from), endLine: lineAt(end) },
      spans: [[whole.from, end]],
      documented: isBareString(statementsOf(definitionIn(whole).getChild('Body'))[0]),
    });
  }
  const nameOf = (node: SyntaxNode) => written(definitionIn(node).getChild('VariableName'));

  function addDefinition(whole: SyntaxNode): void {
    const [name, node, decorators] = [nameOf(whole), definitionIn(whole), whole.getChildren('Decorator')];
    if (node.name !== 'ClassDefinition') add(name, 'function', whole);
    else {
      const members = statementsOf(node.getChild('Body'));
      const isMethod = (one: SyntaxNode) =>
        definitionIn(one).name === 'FunctionDefinition' && nameOf(one) !== '__init__';
      add(name, 'class', whole, [
        ...decorators,
        ...node.getChildren('ArgList'),
        ...members.filter((one) => !isMethod(one)),
      ]);
      for (const method of members.filter(isMethod))
        add(`${name}.${nameOf(method)}`, 'method', method, [method], name);
    }
    // `@app.route(…)` hands the function to `app`, and whoever has `app` can reach it.
    for (const decorator of decorators) {
      const [root = '', method] = decoratorName(source, decorator).split('.');
      const holder = method ? module.pieces.get(root) : undefined;
      if (!holder || holder.imports.some((one) => one.name === EVERY)) continue;
      const line = lineAt(decorator.from);
      const uses = [{ name, line, called: true }];
      declare(module, { name: holder.kind === 'import' ? TOP_LEVEL : root, kind: 'code', line, uses });
    }
  }

  function addAssignment(node: SyntaxNode): void {
    const parts = childrenOf(node);
    const last = parts.findLastIndex(({ name }) => name === 'AssignOp' || name === 'UpdateOp');
    const names = parts.slice(0, last < 0 ? 1 : last).filter(({ name }) => name === 'VariableName');
    for (const name of names) add(written(name), 'value', node);
    if (names.length === 0) add(TOP_LEVEL, 'code', node);
  }

  function addImport(name: string, one: Import): void {
    if (name === EVERY) declareStar(module, one.specifier, one.line);
    else declare(module, { name, kind: 'import', line: one.line, imports: [one] });
    // `import a.b` brings `a` too.
    const outer = name.slice(0, Math.max(name.lastIndexOf('.'), 0));
    if (outer && !module.pieces.has(outer)) addImport(outer, { ...one, specifier: outer });
  }

  function addStatement(node: SyntaxNode): void {
    if (node.name === 'ImportStatement') for (const binding of source.bindingsOf(node)) addImport(...binding);
    else if (/^(Function|Class)Definition$/.test(definitionIn(node).name)) addDefinition(node);
    else if (node.name === 'AssignStatement' || node.name === 'UpdateStatement') addAssignment(node);
    else if (node.name === 'TypeDefinition') add(nameOf(node), 'type', node);
    else if (node.name === 'IfStatement' && /\b__name__\b/.test(written(node.firstChild?.nextSibling)))
      add(MAIN, 'code', node);
    else if (node.name === 'IfStatement' || node.name === 'TryStatement')
      for (const part of childrenOf(node)) {
        if (part.name === 'Body') statementsOf(part).forEach(addStatement);
        else if (
          /Expression$/.test(part.name) ||
          (/^(el)?if$/.test(part.prevSibling?.name ?? '') && written(part) !== 'TYPE_CHECKING')
        )
          add(TOP_LEVEL, 'code', part);
      }
    else if (!isBareString(node) && node.name !== 'PassStatement') add(TOP_LEVEL, 'code', node);
  }

  statementsOf(tree.topNode).forEach(addStatement);
  for (const { name, kind, line, owner } of [...module.pieces.values()])
    if (!owner && kind !== 'code' && kind !== 'star' && !name.includes('.'))
      declareExport(module, name, name, line);
  tree.iterate({
    enter({ name, from, to, node }) {
      if (name === 'Comment' || (name === 'ExpressionStatement' && isBareString(node)))
        module.comments.push({ span: [from, to], line: lineAt(from), text: text.slice(from, to) });
    },
  });
  return module;
}

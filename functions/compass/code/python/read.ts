import type { ASTNodeUnion, ClassDef, ExprNode, StmtNode } from 'py-ast';
import {
  type Comment,
  declare,
  declareExport,
  EVERY,
  emptyModule,
  MAIN,
  type Module,
  type Piece,
  TOP_LEVEL,
} from '../module.ts';
import { declareImport } from './imports.ts';
import { bindingsOf, dotted, isBareString, isImport, statementsOf } from './syntax.ts';
import { commentOrString, lineCounter, offsetsIn } from './text.ts';
import { usesIn } from './uses.ts';

type Definition = Extract<StmtNode, { decorator_list: ExprNode[] }>;

const isDefinition = (node: StmtNode | ExprNode): node is Definition => 'decorator_list' in node;
const isMethod = (node: StmtNode): node is Definition =>
  isDefinition(node) && node.nodeType !== 'ClassDef' && node.name !== '__init__';

function namesIn(target: ExprNode): string[] {
  if (target.nodeType === 'Name') return [target.id];
  if (target.nodeType === 'Starred') return namesIn(target.value);
  return 'elts' in target ? target.elts.flatMap(namesIn) : [];
}

/** Comments, and the strings that stand alone as docstrings do. */
function commentsIn(text: string, statements: StmtNode[]): Comment[] {
  const [docstrings, all] = [new Set<number>(), [...statements]];
  for (const node of all)
    if (isBareString(node)) docstrings.add(node.lineno);
    else if (node.nodeType !== 'Expr' && 'body' in node) for (const inner of node.body) all.push(inner);
  const [comments, lineAt] = [[] as Comment[], lineCounter(text)];
  for (const { 0: written, index } of text.matchAll(commentOrString)) {
    const line = lineAt(index);
    const isAlone = () => /\n\s*\w?$/.test(`\n${text.slice(Math.max(index - 80, 0), index)}`);
    if (written.startsWith('#') || (docstrings.has(line) && isAlone()))
      comments.push({ span: [index, index + written.length], line, text: written });
  }
  return comments;
}

/** Throws if it can't be parsed. */
export function readPython(path: string, text: string): Module {
  const [statements, offsetAt] = [statementsOf(text), offsetsIn(text)];
  const module = { ...emptyModule(path), comments: commentsIn(text, statements) };

  function spanOf(node: StmtNode | ExprNode): [number, number] {
    const { lineno, col_offset } = (isDefinition(node) && node.decorator_list[0]) || node;
    return [offsetAt(lineno, col_offset), offsetAt(node.end_lineno ?? lineno, node.end_col_offset ?? 0)];
  }

  /** `whole` is all that is written for it, and `parts` is where its uses are. */
  function add(
    name: string,
    kind: Piece['kind'],
    whole: StmtNode | ExprNode,
    parts: ASTNodeUnion[] = [whole],
    owner?: string,
  ): void {
    const { uses, imports } = usesIn(module, parts, owner ?? (kind === 'class' ? name : undefined));
    const documented = isDefinition(whole) && isBareString(whole.body[0]);
    const { lineno: line, end_lineno: endLine } = whole;
    declare(module, { name, kind, line, endLine, owner, documented, uses, imports, spans: [spanOf(whole)] });
  }

  function addClass(node: ClassDef): void {
    add(node.name, 'class', node, [{ ...node, body: node.body.filter((one) => !isMethod(one)) }]);
    for (const method of node.body.filter(isMethod))
      add(`${node.name}.${method.name}`, 'method', method, [method], node.name);
  }

  function addDefinition(node: Definition): void {
    if (node.nodeType === 'ClassDef') addClass(node);
    else add(node.name, 'function', node);
    // `@app.route(…)` hands the function to `app`, and whoever has `app` can reach it.
    for (const decorator of node.decorator_list) {
      const [root = '', method] =
        dotted(decorator.nodeType === 'Call' ? decorator.func : decorator)?.split('.') ?? [];
      const holder = method ? module.pieces.get(root) : undefined;
      if (!holder || holder.imports.some((one) => one.name === EVERY)) continue;
      const line = decorator.lineno;
      const uses = [{ name: node.name, line, called: true }];
      declare(module, { name: holder.kind === 'import' ? TOP_LEVEL : root, kind: 'code', line, uses });
    }
  }

  function addAssignment(node: StmtNode, targets: ExprNode[], kind: Piece['kind'] = 'value'): void {
    const names = targets.flatMap(namesIn);
    for (const name of names) add(name, kind, node);
    if (names.length === 0) add(TOP_LEVEL, 'code', node);
  }

  function addStatement(node: StmtNode): void {
    if (isImport(node)) for (const binding of bindingsOf(node)) declareImport(module, ...binding);
    else if (isDefinition(node)) addDefinition(node);
    else if (node.nodeType === 'Assign') addAssignment(node, node.targets);
    else if (node.nodeType === 'AnnAssign' || node.nodeType === 'AugAssign')
      addAssignment(node, [node.target]);
    else if (node.nodeType === 'TypeAlias') addAssignment(node, [node.name], 'type');
    else if (node.nodeType === 'If' && /\b__name__\b/.test(text.slice(...spanOf(node.test))))
      add(MAIN, 'code', node);
    else if (node.nodeType === 'If') {
      if (!dotted(node.test)?.endsWith('TYPE_CHECKING')) add(TOP_LEVEL, 'code', node.test);
      [...node.body, ...node.orelse].forEach(addStatement);
    } else if ('handlers' in node) {
      const handling = node.handlers.flatMap(({ body }) => body);
      [...node.body, ...handling, ...node.orelse, ...node.finalbody].forEach(addStatement);
      for (const { type } of node.handlers)
        if (type && type.nodeType !== 'Name') add(TOP_LEVEL, 'code', type);
    } else if (!isBareString(node) && node.nodeType !== 'Pass') add(TOP_LEVEL, 'code', node);
  }

  statements.forEach(addStatement);
  for (const { name, kind, line, owner } of [...module.pieces.values()])
    if (!owner && kind !== 'code' && kind !== 'star' && !name.includes('.'))
      declareExport(module, name, name, line);
  return module;
}

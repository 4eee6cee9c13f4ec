import type { Class, ExportNamedDeclaration, Node, ObjectExpression, VariableDeclarator } from '@babel/types';
import {
  declare,
  declareExport,
  declareStar,
  EFFECTS,
  EVERY,
  exportKey,
  type Import,
  MAIN,
  type Module,
  type Piece,
  TOP_LEVEL,
  WHOLE,
} from '../module.ts';
import { bare, bindingsOf, dotted, importOf, keyOf, lineOf, namesIn } from './syntax.ts';
import { usesIn } from './uses.ts';

const isFunction = ({ type }: Node) => /Function|Method/.test(type);
const isType = ({ type }: Node) => /Interface|TypeAlias|OpaqueType/.test(type);

/** `a = b = value`, taken apart. */
function chainOf(node: Node): { targets: string[]; value: Node } {
  if (node.type !== 'AssignmentExpression' || node.operator !== '=')
    return { targets: [], value: bare(node) };
  const [target, rest] = [dotted(node.left), chainOf(node.right)];
  return target ? { ...rest, targets: [target, ...rest.targets] } : { targets: [], value: node };
}

/** Fills a module from its statements. `commented` holds the lines on which a comment ends. */
export function declareStatements(
  module: Module,
  statements: Node[],
  commented: Set<number>,
  text: string,
): void {
  /** `whole` is all that is written for it, and `parts` is where its uses are. */
  function add(
    name: string,
    kind: Piece['kind'],
    whole: Node,
    parts: (Node | null | undefined)[],
    owner?: string,
  ) {
    const line = lineOf(whole);
    const self = owner ?? (kind === 'class' ? name : /^exports(?=\.)/.exec(name)?.[0]);
    const { uses, imports } = usesIn(module, parts, self);
    const [endLine, documented] = [whole.loc?.end.line, commented.has(line - 1)];
    declare(module, {
      name,
      kind,
      line,
      endLine,
      owner,
      documented,
      uses,
      imports,
      spans: [[whole.start ?? 0, whole.end ?? 0]],
    });
  }

  function addClass(name: string, whole: Node, node: Class): void {
    const isMethod = (member: Node) =>
      'kind' in member
        ? member.kind !== 'constructor'
        : 'value' in member && isFunction(Object(member.value));
    const { body, superClass, superTypeArguments, typeParameters, decorators } = node;
    const head = [
      superClass,
      superTypeArguments,
      typeParameters,
      ...(decorators ?? []),
      ...(node.implements ?? []),
    ];
    add(name, 'class', whole, [...head, ...body.body.filter((member) => !isMethod(member))]);
    for (const member of body.body.filter(isMethod))
      add(`${name}.${('key' in member && keyOf(member.key)) || '[]'}`, 'method', member, [member], name);
  }

  function define(name: string, whole: Node, value: Node, more?: Node, owner?: string): void {
    if (value.type === 'ClassDeclaration' || value.type === 'ClassExpression') addClass(name, whole, value);
    else if (isFunction(value)) add(name, owner ? 'method' : 'function', whole, [value, more], owner);
    else add(name, isType(value) ? 'type' : 'value', whole, [value, more], owner);
  }

  const bind = (name: string, one: Import, kind: Piece['kind'] = 'import') =>
    declare(module, { name, kind, line: one.line, imports: [one] });

  function exportValue(name: string, whole: Node, value: Node): void {
    const [local, imported] = [value.type === 'Identifier' ? value.name : undefined, importOf(value)];
    if (imported && name === WHOLE && imported.name === EVERY)
      declareStar(module, imported.specifier, imported.line);
    if (imported)
      bind(
        exportKey(name),
        name === WHOLE && imported.name === EVERY ? { ...imported, name } : imported,
        'export',
      );
    else if (name === WHOLE && value.type === 'ObjectExpression') exportProperties(value);
    else {
      const own = local ?? (name === WHOLE ? 'exports' : name === 'default' ? name : `exports.${name}`);
      if (!local) define(own, whole, value);
      declareExport(module, name, own, lineOf(whole));
    }
  }

  function exportProperties({ properties }: ObjectExpression): void {
    for (const property of properties) {
      if (property.type === 'SpreadElement') exportValue(WHOLE, property, property.argument);
      else {
        const value = property.type === 'ObjectProperty' ? bare(property.value) : property;
        const key = property.computed ? undefined : keyOf(property.key);
        exportValue(key ?? WHOLE, property, key ? value : property);
      }
    }
  }

  const exportedAs = (target: string) =>
    target === 'exports' ? WHOLE : /^exports\.([^.]+)$/.exec(target)?.[1];

  function declareVariable(declarator: VariableDeclarator, whole: Node): void {
    const bindings = bindingsOf(declarator);
    for (const [name, one] of bindings ?? []) bind(name, one);
    if (bindings) return;
    const { targets, value } = chainOf(declarator.init ?? declarator.id);
    for (const name of namesIn(declarator.id)) {
      define(name, whole, value, declarator.id);
      for (const exported of targets.map(exportedAs))
        if (exported) declareExport(module, exported, name, lineOf(whole));
    }
  }

  function declareNamedExports(
    { declaration, specifiers, source }: ExportNamedDeclaration,
    whole: Node,
  ): void {
    for (const name of (declaration && declared(declaration, whole)) ?? [])
      declareExport(module, name, name, lineOf(whole));
    for (const one of specifiers) {
      const [name, line] = [keyOf(one.exported) ?? '', lineOf(one)];
      const local = one.type === 'ExportSpecifier' ? (keyOf(one.local) ?? '') : EVERY;
      if (source) bind(exportKey(name), { specifier: source.value, name: local, line }, 'export');
      else declareExport(module, name, local, line);
    }
    if (source && specifiers.length === 0) loadOnly(source.value, whole);
  }

  const loadOnly = (specifier: string, node: Node) =>
    bind(TOP_LEVEL, { specifier, name: EFFECTS, line: lineOf(node) }, 'code');

  /** The names that a statement declares. Undefined if it is no declaration. */
  function declared(node: Node, whole = node): string[] | undefined {
    switch (node.type) {
      case 'ImportDeclaration':
        if (node.specifiers.length === 0) loadOnly(node.source.value, node);
        for (const one of node.specifiers) {
          const plain = one.type === 'ImportDefaultSpecifier' ? 'default' : EVERY;
          const name = one.type === 'ImportSpecifier' ? (keyOf(one.imported) ?? EVERY) : plain;
          bind(one.local.name, { specifier: node.source.value, name, line: lineOf(one) });
        }
        return [];
      case 'TSImportEqualsDeclaration': {
        const { id, moduleReference: from } = node;
        if (from.type !== 'TSExternalModuleReference') define(id.name, whole, from);
        else bind(id.name, { specifier: from.expression.value, name: EVERY, line: lineOf(node) });
        return [id.name];
      }
      case 'ExportNamedDeclaration':
        declareNamedExports(node, whole);
        return [];
      case 'ExportDefaultDeclaration': {
        const [name] = (/Declar/.test(node.declaration.type) && declared(node.declaration, whole)) || [];
        if (name) declareExport(module, 'default', name, lineOf(node));
        else exportValue('default', whole, bare(node.declaration));
        return [];
      }
      case 'ExportAllDeclaration':
        declareStar(module, node.source.value, lineOf(node));
        return [];
      case 'TSExportAssignment':
        exportValue(WHOLE, whole, node.expression);
        return [];
      case 'VariableDeclaration':
        for (const one of node.declarations) declareVariable(one, node.declarations.length > 1 ? one : whole);
        return namesIn(node);
      default: {
        const name = 'id' in node && node.id ? dotted(node.id)?.split('.', 1)[0] : undefined;
        if (name) define(name, whole, node);
        return name ? [name] : undefined;
      }
    }
  }

  /** An assignment may export, or add to something declared here. All else just runs. */
  function declareLoose(node: Node): void {
    const { targets, value } = chainOf(node.type === 'ExpressionStatement' ? node.expression : node);
    const exported = targets.flatMap((target) => exportedAs(target) ?? []);
    const [target = '', loaded] = [targets[0], importOf(value)];
    const owner = module.pieces.get(target.split('.')[0] ?? '');
    if (exported.length > 0) for (const name of new Set(exported)) exportValue(name, node, value);
    else if (owner && owner.kind !== 'import' && owner.name !== target)
      for (const name of targets) define(name, node, value, undefined, owner.name);
    else if (loaded && targets.length === 0) loadOnly(loaded.specifier, node);
    else if (node.type !== 'EmptyStatement') {
      const test = node.type === 'IfStatement' ? text.slice(node.test.start ?? 0, node.test.end ?? 0) : '';
      add(/\b(require|import\.meta)\.main\b/.test(test) ? MAIN : TOP_LEVEL, 'code', node, [node]);
    }
  }

  // Declarations come first, as they are hoisted.
  for (const node of statements.filter((statement) => !declared(statement))) declareLoose(node);
}

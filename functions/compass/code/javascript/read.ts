import { type ParserPlugin, parse } from '@babel/parser';
import { declare, declareExport, EFFECTS, emptyModule, type Module, TOP_LEVEL, WHOLE } from '../module.ts';
import { declareStatements } from './pieces.ts';

const everywhere: ParserPlugin[] = ['decorators-legacy', 'decoratorAutoAccessors', 'deprecatedImportAssert'];

function pluginsFor(path: string): ParserPlugin[] {
  // In a .ts file, <T>x is a cast.
  if (/\.([cm]?ts|vue|svelte)$/.test(path)) return ['typescript', ...everywhere];
  return ['jsx', path.endsWith('.tsx') ? 'typescript' : 'flow', 'exportDefaultFrom', ...everywhere];
}

/** A component's scripts, with all else blanked so that places stay true. */
function scriptsOf(component: string): string {
  let isInside = false;
  return component
    .split(/(<script\b[^<>]*>|<\/script>)/)
    .map((part, at) => {
      if (at % 2 === 1) isInside = part[1] !== '/';
      return isInside && at % 2 === 0 ? part : part.replace(/[^\n]/g, ' ');
    })
    .join('');
}

/** Throws if it can't be parsed. */
export function readJavaScript(path: string, written: string): Module {
  const isComponent = /\.(vue|svelte)$/.test(path);
  const text = isComponent ? scriptsOf(written) : written;
  const { program, comments } = parse(text, {
    sourceType: 'module',
    errorRecovery: true,
    attachComment: false,
    allowReturnOutsideFunction: true,
    allowUndeclaredExports: true,
    plugins: pluginsFor(path),
  });
  const module = emptyModule(path);
  const commented = new Set<number>();
  for (const { start = 0, end = 0, loc, value } of comments ?? []) {
    const line = loc?.start.line ?? 1;
    module.comments.push({ span: [start, end], line, text: value });
    commented.add(loc?.end.line ?? line);
    const [, file] = /^\/\s*<reference path=["'](?:\.\/)?([^"']+)/.exec(value) ?? [];
    if (file)
      declare(module, {
        name: TOP_LEVEL,
        kind: 'code',
        line,
        imports: [{ specifier: `./${file}`, name: EFFECTS, line }],
      });
  }
  declareStatements(module, program.body, commented, text);

  if (isComponent) {
    // Its template may use whatever its script declares.
    const uses = [...module.pieces.values()].map(({ name, line }) => ({ name, line, called: false }));
    declare(module, { name: TOP_LEVEL, kind: 'code', line: 1, uses, spans: [[0, written.length]] });
    declareExport(module, WHOLE, TOP_LEVEL, 1);
  }
  return module;
}

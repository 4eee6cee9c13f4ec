import { type ParserPlugin, parse } from '@babel/parser';
import { extensionOf } from '../files.ts';
import { declare, declareExport, EFFECTS, emptyModule, type Module, TOP_LEVEL, WHOLE } from '../module.ts';
import { declareStatements } from './pieces.ts';

const everywhere: ParserPlugin[] = ['decoratorAutoAccessors', 'deferredImportEvaluation'];

function pluginsFor(language: string, text: string): ParserPlugin[] {
  // Only standard decorators may follow `export`, and only the older ones may be any expression.
  const plugins: ParserPlugin[] = [
    /export (default )?@/.test(text) ? 'decorators' : 'decorators-legacy',
    ...everywhere,
  ];
  // In a .ts file, <T>x is a cast.
  if (language.endsWith('ts')) return ['typescript', ...plugins];
  return ['jsx', language === 'tsx' ? 'typescript' : 'flow', 'exportDefaultFrom', ...plugins];
}

/** Imports once said `assert` for `with`, which the parser no longer knows. Places stay true. */
const withoutAssertions = (text: string) => text.replace(/(?<=["']\s{0,9})assert(?= ?\{)/g, 'with  ');

/** A component's scripts, with all else blanked so that places stay true. */
function scriptsOf(component: string): string {
  let isInside = false;
  return component
    .split(/(<script\b(?:[^<>"]|"[^"]{0,500}"){0,500}>|<\/script>)/)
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
  const language = isComponent ? (/\blang=["']([jt]sx)/.exec(written)?.[1] ?? 'ts') : extensionOf(path);
  const { program, comments } = parse(withoutAssertions(text), {
    sourceType: 'module',
    errorRecovery: true,
    attachComment: false,
    allowReturnOutsideFunction: true,
    allowUndeclaredExports: true,
    plugins: pluginsFor(language, text),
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
  // One such as 'use client' decides where the whole file runs.
  const directives = program.directives.filter(({ value }) => value.value !== 'use strict');
  declareStatements(module, [...directives, ...program.body], commented, text);

  if (isComponent) {
    // Its template may use whatever its script declares.
    const uses = [...module.pieces.values()].map(({ name, line }) => ({ name, line, called: false }));
    declare(module, { name: TOP_LEVEL, kind: 'code', line: 1, uses, spans: [[0, written.length]] });
    declareExport(module, WHOLE, TOP_LEVEL, 1);
  }
  return module;
}

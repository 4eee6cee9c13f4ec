import { fileNameOf, isSource } from '../code/files.ts';
import type { Hunk } from './merge.ts';

const lockFiles = new Map([
  ['package-lock.json', 'npm install'],
  ['npm-shrinkwrap.json', 'npm install'],
  ['yarn.lock', 'yarn install'],
  ['pnpm-lock.yaml', 'pnpm install'],
  ['bun.lock', 'bun install'],
  ['bun.lockb', 'bun install'],
  ['poetry.lock', 'poetry lock'],
  ['uv.lock', 'uv lock'],
  ['Pipfile.lock', 'pipenv lock'],
  ['Cargo.lock', 'cargo check'],
  ['Gemfile.lock', 'bundle install'],
  ['composer.lock', 'composer update --lock'],
  ['go.sum', 'go mod tidy'],
]);

/** The command that writes this file afresh, if it is a lock file. */
export const regenerator = (path: string) => lockFiles.get(fileNameOf(path));

/** One line of a list. Lines with the same key are versions of one entry. */
interface Entry {
  key: string;
  line: string;
}

const NAMES =
  /^(\s*import\s[^{}]*\{\s*)([^{}]*?)(\s*\}\s*from\s.*)$|^(\s*from\s+\S+\s+import\s+)([\w, ]+)()$/;

function importEntry(line: string): Entry | undefined {
  const [, from] =
    /^\s*import\s.*\bfrom\s*["'](.+)["'];?$/.exec(line) ??
    /^\s*from\s+(\S+)\s+import\s+[\w, ]+$/.exec(line) ??
    [];
  const [, bound] = /^\s*(?:const|let|var)\s+([^=]+)=\s*require\([^()]+\)[\w.]*;?$/.exec(line) ?? [];
  const isPlain = /^\s*(import\s+([\w.]+( as \w+)?|["'].+["'];?)|export\s.*\bfrom\s*["'].+["'];?)$/.test(
    line,
  );
  const key = from
    ? `${/^\s*import type\b/.test(line)} ${from}`
    : (bound?.trim() ?? (isPlain ? line.trim() : undefined));
  return key === undefined ? undefined : { key, line };
}

const takesCommas = (path: string) => isSource(path) || /\.(json|toml)$/.test(path);

function listEntry(path: string, line: string): Entry | undefined {
  const name = fileNameOf(path);
  if (/requirements.*\.(txt|in)$/.test(path))
    return { key: /^[\w.-]+(?=[=<>~![; ]|$)/.exec(line)?.[0].toLowerCase() ?? line, line };
  const isLineList = /^(\.\w+ignore|CODEOWNERS|AUTHORS|CONTRIBUTORS)$/.test(name);
  if (
    isLineList ||
    (/\.(md|rst)$|^change/i.test(name) && /^\s*[-*] /.test(line)) ||
    (/\.ya?ml$/.test(name) && /^\s*- [^:]+$/.test(line))
  )
    return { key: line.trim(), line };
  if (!takesCommas(path)) return undefined;
  // A name, a string, or a key with a value that ends on its line.
  const [, key] =
    /^\s*("[^"]*"|'[^']*'|[\w$.]+)(?:\s*:\s*(?:"[^"]*"|'[^']*'|[\w$.-]+))?$/.exec(line.replace(/,$/, '')) ??
    [];
  return key === undefined ? undefined : { key, line: line.replace(/,$/, '') };
}

/** A three-way merge of entries. Undefined where both sides gave one entry different values that `both` can't join. */
function mergeEntries(
  base: Entry[],
  ours: Entry[],
  theirs: Entry[],
  both?: (lines: (string | undefined)[]) => string | undefined,
) {
  const sides = [base, ours, theirs].map((entries) => new Map(entries.map(({ key, line }) => [key, line])));
  if ([base, ours, theirs].some(({ length }, at) => length !== sides[at]?.size)) return undefined;
  const isNew = ({ key }: Entry) => !sides[0]?.has(key);
  const merged: string[] = [];
  for (const key of new Set([...ours, ...theirs, ...base].map((entry) => entry.key))) {
    const [was, mine, other] = sides.map((side) => side.get(key));
    // Each may have turned the same entry into another.
    if (mine === undefined && other === undefined && ours.some(isNew) && theirs.some(isNew)) return undefined;
    const isPlain = mine === other || other === was || mine === was;
    const line = isPlain ? (mine === was ? other : mine) : both?.([was, mine, other]);
    if (line !== undefined) merged.push(line);
    else if (!isPlain) return undefined;
  }
  return merged;
}

/** One import line with the names that each side added, and without those that either dropped. */
function joinNames(lines: (string | undefined)[]): string | undefined {
  const [was, mine, other] = lines.map((line) =>
    NAMES.exec(line ?? '')
      ?.slice(1)
      .filter((part) => part !== undefined),
  );
  if (!mine || !other || mine[0] !== other[0] || (lines[0] && !was)) return undefined;
  const [base = [], ours = [], theirs = []] = [was, mine, other].map((parts) =>
    (parts?.[1]?.match(/[^,\s][^,]*/g) ?? []).map((name) => ({ key: name.trim(), line: name.trim() })),
  );
  const names = mergeEntries(base, ours, theirs);
  return names && `${mine[0]}${names.join(', ')}${mine[2]}`;
}

const boundBy = (line: string) =>
  (/^\s*(?:from\s+\S+\s+)?import\s+([^"']*?)(?:\bfrom\s*["']|$)/.exec(line)?.[1] ?? '').match(
    /[\w$.]+(?=\s*(?:[,}]|$))/g,
  ) ?? [];

/** The lines that keep what both sides did, where that takes no judgement. */
export function mechanical(
  path: string,
  hunk: Hunk,
): { what: 'imports' | 'list'; lines: string[] } | undefined {
  const sides = [hunk.base, hunk.ours, hunk.theirs].map((lines) => lines.filter((line) => line.trim()));
  if (sides.flat().some((line) => line.length > 300)) return undefined;
  function merge(read: (line: string) => Entry | undefined, both?: typeof joinNames): string[] | undefined {
    const [base = [], ours = [], theirs = []] = sides.map((lines) =>
      lines.flatMap((line) => read(line) ?? []),
    );
    return base.length + ours.length + theirs.length === sides.flat().length
      ? mergeEntries(base, ours, theirs, both)
      : undefined;
  }

  const imports = isSource(path) ? merge(importEntry, joinNames) : undefined;
  const bound = imports?.flatMap(boundBy) ?? [];
  if (imports) return new Set(bound).size === bound.length ? { what: 'imports', lines: imports } : undefined;

  const entries = merge((line) => listEntry(path, line));
  const hasCommas = sides.flat().some((line) => line.endsWith(','));
  // In code, a bare name on a line with no comma anywhere is a statement.
  if (!entries || (isSource(path) && !hasCommas)) return undefined;
  const isOpenEnded = sides[1]?.at(-1)?.endsWith(',') ?? sides[2]?.at(-1)?.endsWith(',');
  const comma = (at: number) => (takesCommas(path) && (isOpenEnded || at < entries.length - 1) ? ',' : '');
  return { what: 'list', lines: entries.map((line, at) => line + comma(at)) };
}

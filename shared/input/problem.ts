/** Something wrong with what a user wrote, and where. */
export interface Problem {
  at: string;
  message: string;
}

export type Path = readonly PropertyKey[];

/** A problem whose place is still a path into parsed data. */
export interface Finding {
  path: Path;
  message: string;
}

export const NOT_UTF8 = 'is not UTF-8; save it as UTF-8';
export const COLON_IN_SENTENCE = 'in YAML, a sentence that holds ": " needs single quotes around it';

/** Input or usage that a user must correct. The message says how, and no retry will help. */
export class BadInput extends Error {}

export function pathText(path: Path): string {
  return path
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
    .join('')
    .replace(/^\./, '');
}

export function problemLine(file: string, { at, message }: Problem): string {
  return `${file}: ${at}: ${message}`;
}

export const sqliteCodes = { busy: 5, full: 13, noRoomToOpen: 4874 };

export function isDiskFull(error: unknown): boolean {
  return hasCode(error, 'ENOSPC', 'EDQUOT', sqliteCodes.full, sqliteCodes.noRoomToOpen);
}

export function messageOf(error: unknown): string {
  if (isDiskFull(error)) return 'The disk is full. Nothing stored is damaged: make room, and try again';
  return error instanceof Error ? error.message : String(error);
}

export function hasCode(error: unknown, ...codes: (string | number)[]): boolean {
  if (!(error instanceof Error && 'code' in error)) return false;
  // All of SQLite's errors share one `code`.
  const own = 'errcode' in error ? error.errcode : error.code;
  return codes.some((code) => code === own);
}

export const REDACTED = '•••';

/** Shorter pieces of an encoding would turn up in innocent text. */
const MIN_ENCODED_LENGTH = 6;

const MAX_PART = 500;

const entities: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };

/** One character, plain or as a URL, HTML or JSON would write it. Encoders disagree on which to escape. */
function anySpelling(character: string): string {
  if (/[a-z0-9]/i.test(character)) return character;
  const code = character.codePointAt(0) ?? 0;
  const hex = (value: number, width: number) => value.toString(16).padStart(width, '0');
  const spellings = [
    [...Buffer.from(character)].map((byte) => `%(?:25)?${hex(byte, 2)}`).join(''),
    `&#0*${code};`,
    `&#x0*${hex(code, 1)};`,
    character
      .split('')
      .map((unit) => `\\\\u${hex(unit.charCodeAt(0), 4)}`)
      .join(''),
    ...(character in entities ? [`&${entities[character]};`] : []),
    ...(/["'/]/.test(character) ? [RegExp.escape(`\\${character}`)] : []),
    ...(character === '\b' ? ['\\\\b'] : []),
    ...(/\s/.test(character) ? [] : [RegExp.escape(character)]),
  ];
  return spellings.join('|');
}

/** A run of spaces or backslashes is matched whole: one by one, a longer run could be shared out in countless ways. */
function pieceSpelling(piece: string): string {
  const spellings = [...new Set(piece)].map(anySpelling).join('|');
  if (/^\s/.test(piece)) return `(?:${spellings}|\\+|%2b|\\\\[fnrt]|\\s){1,${8 * piece.length}}`;
  if (piece.startsWith('\\')) return `(?:${spellings}){${piece.length},${2 * piece.length}}`;
  return spellings === piece ? piece : `(?:${spellings})`;
}

/** Base64 reads differently at each of three offsets, as in "user:password"; the edges depend on neighbours. */
function base64Cores(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const cores = [0, 1, 2].map((offset) => {
    const encoded = Buffer.concat([Buffer.alloc(offset), bytes]).toString('base64');
    return encoded.slice(Math.ceil((offset * 8) / 6), Math.floor(((offset + bytes.length) * 8) / 6));
  });
  return [bytes.toString('base64'), ...cores].filter((core) => core.length >= MIN_ENCODED_LENGTH);
}

/** A pattern for all of a key file or a long token would be too large to compile, and its error would quote it. */
function partsOf(secret: string): string[] {
  const characters = [...secret];
  const count = Math.ceil(characters.length / MAX_PART);
  const edge = (part: number) => Math.round((part * characters.length) / count);
  return Array.from({ length: count }, (_, part) => characters.slice(edge(part), edge(part + 1)).join(''));
}

/** The source of a regular expression, for the flags `gi`, that finds the secrets in any common encoding. */
export function secretPattern(secrets: Iterable<string>): string | undefined {
  const longestFirst = [...new Set(secrets)]
    .flatMap(partsOf)
    .map((secret) => secret.trim())
    .filter(Boolean)
    .sort((a, b) => b.length - a.length);
  const forms = longestFirst.flatMap((secret) => [
    secret.replace(/\s+|\\+|./gsu, pieceSpelling),
    ...(secret.length >= MIN_ENCODED_LENGTH ? [Buffer.from(secret).toString('hex')] : []),
    ...base64Cores(secret).map((core) =>
      core.replace(/[+/=]/g, (mark) => ({ '+': '(?:[+-]|%2b)', '/': '(?:[/_]|%2f)' })[mark] ?? '(?:=|%3d)'),
    ),
  ]);
  return forms.length > 0 ? forms.join('|') : undefined;
}

export type Redact = (text: string) => string;

export function redactor(secrets: Iterable<string>): Redact {
  const source = secretPattern(secrets);
  const pattern = source && new RegExp(source, 'gi');
  return (text) => (pattern ? text.replace(pattern, REDACTED) : text);
}

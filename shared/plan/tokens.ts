export interface Token {
  text: string;
  quoted: boolean;
}

// Tried in order: a quote's own partner first, so that “say "hi"” keeps its inner quotes.
const token = new RegExp(
  [
    '`(?<code>[^`]*)`',
    String.raw`“(?<curly>(?:\\.|[^”“\\])*)”`,
    String.raw`"(?<straight>(?:\\.|[^"\\])*)"`,
    String.raw`["“”„«](?<mixed>(?:\\.|[^"“”»\\])*)["“”»]`,
    String.raw`['‘](?<single>.*?)['’](?![\p{L}\p{N}])`,
    String.raw`(?<word>[^\s"“”]+|\S)`,
  ].join('|'),
  'gsu',
);

/** Twice what the longest step has. Each quote that is never closed costs a look to the sentence's end. */
const MAX_PIECES = 150;

/** Splits a sentence into words and quoted texts, without its full stop. One too long for a step has none. */
export function tokenize(sentence: string): Token[] {
  const tokens: Token[] = [];
  let pieces = 0;
  for (const { groups = {} } of sentence.trim().replace(/\.$/, '').matchAll(token)) {
    if (++pieces > MAX_PIECES) return [];
    const escaped = groups.curly ?? groups.straight ?? groups.mixed ?? groups.single;
    const text = groups.code ?? escaped?.replace(/\\(["\\n])/g, (_, mark) => (mark === 'n' ? '\n' : mark));
    if (text !== undefined) tokens.push({ text, quoted: true });
    else if (groups.word && !/^[,():]+$/.test(groups.word)) tokens.push({ text: groups.word, quoted: false });
  }
  return tokens;
}

/** An unquoted token as a keyword: lower case, a straight apostrophe, no punctuation around it. */
export function keyword(token: Token | undefined): string | undefined {
  if (!token || token.quoted) return undefined;
  return token.text
    .toLowerCase()
    .replace('’', "'")
    .replace(/^\(|[,:)]$/g, '');
}

export function quote(text: string): string {
  if (text.includes('"') && !/[`\n]/.test(text)) return `\`${text}\``;
  return `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}

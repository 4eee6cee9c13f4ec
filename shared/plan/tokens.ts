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

/** Splits a sentence into words and quoted texts, without its full stop. */
export function tokenize(sentence: string): Token[] {
  const tokens: Token[] = [];
  for (const { groups = {} } of sentence.trim().replace(/\.$/, '').matchAll(token)) {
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

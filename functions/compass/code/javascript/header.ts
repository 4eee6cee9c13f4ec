/** Every way to import has one of these. So has much else, which costs only time. */
const mayImport = new RegExp(
  [
    /(?<![-.])\bfrom\s*(?:["']\S|\/[/*])/,
    /(?<!["'])\bimport\s*(?:[(/]|["']\S)|\bimport(?<=["'`]\s*,\s*import)\.meta\.url/,
    /\brequire\s*(?:\(|\.resolve)|\bproxyquire\s*\(|(?<![\w.])define\s*\(\s*[["'`/]/,
    /\b(?:jest|vi)\s*\.\s*(?:mock|doMock|\w+Actual)\b|<reference/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

/** Whether a line is sure to be a comment here. Code may start with a star too, in `* as a` or to multiply. */
function isInComment(text: string, index: number): boolean {
  const before = text.slice(Math.max(index - 200, 0), index);
  const [, mark, words = ''] = /\n[ \t]*(\/\/|\/?\*+) (?!as\b)([^\n]*)$/.exec(before) ?? [];
  if (mark === undefined || /\*\/|\$\{/.test(words)) return false;
  return mark !== '*' || !text.startsWith('require', index);
}

/** Where the last thing that may import a file of the tree stands. */
function lastImportIn(text: string, isElsewhere: (specifier: string) => boolean): number | undefined {
  return [...text.matchAll(mayImport)].findLast(({ index }) => {
    if (isInComment(text, index)) return false;
    const [, specifier] =
      /^(?:from |(?:require|import)\()["']([^"'\s]+)["'](?!\s*[+.])/.exec(text.slice(index, index + 200)) ??
      [];
    return specifier === undefined || !isElsewhere(specifier);
  })?.index;
}

/** A file up to the first gap between statements after its last import. Undefined where that is most of it. */
export function headerOf(text: string, isElsewhere: (specifier: string) => boolean): string | undefined {
  const last = lastImportIn(text, isElsewhere);
  const gap = last === undefined ? 0 : text.slice(last).search(/\n\r?\n[^\s)\]}]/);
  const end = gap < 0 ? text.length : (last ?? 0) + gap;
  return end < text.length / 2 ? `${text.slice(0, end)}\n` : undefined;
}

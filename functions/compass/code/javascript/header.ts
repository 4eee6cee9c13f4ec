/** Every way to import has one of these. So has much else, which costs only time. */
const mayImport = new RegExp(
  [
    /(?<!-)\bfrom\s*(?:["']\S|\/[/*])/,
    /\bimport\s*(?:[(/]|["']\S|\.meta\.url)/,
    /\brequire\s*(?:\(|\.resolve)|\bproxyquire\s*\(|(?<![\w.])define\s*\(/,
    /\b(?:jest|vi)\s*\.\s*(?:mock|doMock|\w+Actual)\b|<reference/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

/** Where the last thing that may import a file of the tree stands. */
function lastImportIn(text: string, isElsewhere: (specifier: string) => boolean): number | undefined {
  return [...text.matchAll(mayImport)].findLast(({ index }) => {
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

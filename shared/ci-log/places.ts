export interface Place {
  path: string;
  line?: number;
}

const MAX_PLACES = 10;
const token = /[^\s"'`‘’()[\]<>,;=|]+/g;
const file =
  /^((?:[A-Za-z]:)?[^:]*[^:./\\]\.([a-zA-Z][a-zA-Z\d]{0,7})|(?:[^:]*\/)?(?:Makefile|Dockerfile|Rakefile|Gemfile))(?::(\d+)|:|\.?$)/;
/** How tools give a line other than as `path:12`. */
const lineAfter = /^(?:"?,? (?:on )?line |\(|\[| \(| @ |:line )(\d+)/;
const lineBefore = /line (\d+) of $/;
/** Without a line number, `user.name` is as likely as a file unless its ending is known. */
const source =
  /^(?:[cm]?[jt]sx?|vue|svelte|py|rb|go|rs|java|kt|scala|c|h|cc|cpp|hpp|cs|swift|php|phpt|exs?|erl|hs|pm|t|lua|clj|sh|s?css|sass|html|md|json|ya?ml|toml|tex|txt|lock)$/;
const quotedSource = /^[\s>]*\d+ *[|│]/;
const foreign =
  /(?:^|[/\\])(?:node_modules|(?:site|dist)-packages|vendor|gems|\.cargo|\.rvm|\.venv|pkg\/mod|lib\/python[\d.]*)[/\\]|^(?:\/usr\/(?!src)|\/opt\/|\/rustc\/|internal\/.*\.js$)/;

/** The files that a passage names, the project's own first, and of those the ones with a line. */
export function placesIn(texts: string[]): Place[] {
  const found: Place[] = [];
  for (const text of texts) {
    // ESLint and stylelint name a file once, and list positions beneath.
    const [, position] = /^\s+(\d+):\d+\s+(?:error|✖)/.exec(text) ?? [];
    const above = found.at(-1);
    if (position && above) found.push({ path: above.path, line: Number(position) });
    else if (!quotedSource.test(text)) found.push(...placesOn(text));
  }
  const located = new Set(found.filter(({ line }) => line).map(({ path }) => path));
  const distinct = new Map(
    found
      .filter(({ path, line }) => line || !located.has(path))
      .map((place) => [`${place.path.replace(/^\.\//, '')}:${place.line}`, place]),
  );
  const rank = ({ path, line }: Place) => (foreign.test(path) ? 2 : 0) + (line ? 0 : 1);
  return [...distinct.values()].sort((a, b) => rank(a) - rank(b)).slice(0, MAX_PLACES);
}

function placesOn(text: string): Place[] {
  return [...text.matchAll(token)].flatMap(({ 0: written, index }) => {
    const [, path, ending = '', attached] = file.exec(written.replace(/^file:\/\//, '')) ?? [];
    if (!path || path === 'Node.js' || path.includes('/_logs/')) return [];
    const rest = text.slice(index + written.length);
    const line = Number(
      attached ??
        lineAfter.exec(rest)?.[1] ??
        lineBefore.exec(text.slice(Math.max(index - 20, 0), index))?.[1],
    );
    const isHost = /^(?:com|org|net|io|dev|local|example|test)$/.test(ending);
    if (line > 0 && !isHost && (attached || source.test(ending) || path.includes('/')))
      return [{ path, line }];
    return source.test(ending) && !(written === path && rest.startsWith('(')) ? [{ path }] : [];
  });
}

import { isMap, isNode, isScalar, isSeq, LineCounter, type Pair, type YAMLMap } from 'yaml';
import { COLON_IN_SENTENCE, type Finding, type Path, type Problem, pathText } from './problem.ts';
import { dataOf, YamlFault, yamlDocuments } from './yaml-tree.ts';

export type Reading = { problems: Problem[] } | { data: unknown; place(finding: Finding): Problem };

interface Options {
  /** Keys whose values are numbers or booleans. Everywhere else `007` and `1.10` stay as typed. */
  typedKeys: readonly string[];
  /** The line of its file on which this text starts. */
  firstLine?: number;
}

/** What pasting leaves behind. The parser's own message would point somewhere else. */
const knownSlips: [RegExp, string][] = [
  [/^```/m, 'a Markdown fence is not part of YAML or JSON; take it out'],
  [/^ *- +[a-z][^"“:#\n]*(?:"[^"\n]*"[^"“:#\n]*)*["“][^":\n]*: /im, COLON_IN_SENTENCE],
  [/^ *\/\//m, 'a comment starts with #, not //'],
  [/(?:^ *-?|:)\u00a0/m, 'has a no-break space where YAML needs a plain one'],
];

/** A code such as 007, or a commit such as 1234e56, which YAML takes for a number. */
const identifier = /^(0\d+|(?=.{7})\d+e\d+)$/;

/** `Order #12` and `See "Room #a"` would lose their ends, and a check would then ask for less than was meant. */
function endsEarly(key: string, text: string, after: string): boolean {
  if (!after.startsWith(' #')) return false;
  if (/^(text|has_text|value|name|label|option|summary)$/.test(key)) return /^ #\d/.test(after);
  return /^(steps|cleanup|)$/.test(key) && /^[^"“]* ["“][^"”]*$/.test(text);
}

/** Reads YAML or JSON, and keeps the means to say on which line a finding is. */
export function readYaml(written: string, { typedKeys, firstLine = 1 }: Options): Reading {
  const source = written.replace(/\r(?!\n)/g, '\n');
  const lineCounter = new LineCounter();
  for (const { index } of source.matchAll(/(?<![^\n])/g)) lineCounter.addNewLine(index);
  const lineAt = (offset: number) => `line ${lineCounter.linePos(offset).line + firstLine - 1}`;
  const slips = () =>
    knownSlips
      .filter(([pattern]) => pattern.test(source))
      .map(([pattern, message]) => ({ at: lineAt(source.search(pattern)), message }));

  try {
    const [document, second] = yamlDocuments(source);
    if (second) throw new YamlFault('a second document starts here', second.range[0]);
    const [slip] = isScalar(document.contents) ? slips() : [];
    if (slip) return { problems: [slip] };
    const data = dataOf(document, {
      scalar(node, keys) {
        const { value, source: typed, type, range, tag } = node;
        const key = keys.at(-1) ?? '';
        if (tag?.startsWith('!')) throw new YamlFault('text that starts with ! needs quotes', range?.[0]);
        if (value === null || !typed || typedKeys.includes(key)) return value;
        const after = type === 'PLAIN' && range ? source.slice(range[1], range[1] + 3) : '';
        if (endsEarly(key, typed, after))
          throw new YamlFault(
            '" #" starts a comment; put single quotes around text that holds it',
            range?.[0],
          );
        return keys.some((one) => typedKeys.includes(one)) && !identifier.test(typed) ? value : typed;
      },
      // Unquoted, [[name]] is a list in a list to YAML.
      listAsText({ range }) {
        const typed = range ? source.slice(range[0], range[1]) : '';
        return /^\[\[(?!(?:true|false|null)\])[a-z_][\w.+-]*\]\]$/i.test(typed) ? typed : undefined;
      },
    });
    const offsetOf = offsetsIn(document.contents);
    const place = ({ path, message }: Finding): Problem => {
      const line = lineAt(offsetOf(path));
      return { at: path.length > 0 ? `${line}, ${pathText(path)}` : line, message };
    };
    return { data, place };
  } catch (error) {
    if (!(error instanceof YamlFault)) throw error;
    const fault = { at: lineAt(error.offset), message: `not valid YAML or JSON: ${error.message}` };
    return { problems: [slips()[0] ?? fault] };
  }
}

/** Where a path leads, or the last part of it that exists. */
function offsetsIn(root: unknown): (path: Path) => number {
  const indexes = new Map<YAMLMap, Map<unknown, Pair>>();
  function pairIn(map: YAMLMap, key: PropertyKey): Pair | undefined {
    const index = indexes.getOrInsertComputed(
      map,
      () => new Map(map.items.map((pair) => [isScalar(pair.key) && pair.key.source, pair])),
    );
    return index.get(key);
  }
  return (path) => {
    let node = root;
    let offset = 0;
    for (const key of path) {
      const pair = isMap(node) ? pairIn(node, key) : undefined;
      node = isSeq(node) && typeof key === 'number' ? node.items[key] : pair?.value;
      const marker = pair?.key ?? node;
      if (isNode(marker) && marker.range) offset = marker.range[0];
    }
    return offset;
  };
}

import { isMap, isNode, isPair, isScalar, isSeq, LineCounter, parseDocument, Scalar, visit } from 'yaml';
import { type Finding, messageOf, type Path, type Problem, pathText } from './problem.ts';

export type Reading = { problems: Problem[] } | { data: unknown; place(finding: Finding): Problem };

interface Options {
  /** Keys whose values are numbers or booleans. Everywhere else `007` and `1.10` stay as typed. */
  typedKeys: readonly string[];
  /** The line of its file on which this text starts. */
  firstLine?: number;
}

/** What pasting leaves behind. The parser's own message would point somewhere else. */
const slips: [RegExp, string][] = [
  [/^```/m, 'a Markdown fence is not part of YAML or JSON; take it out'],
  [/^ *\/\//m, 'a comment starts with #, not //'],
  [/(?:^ *-?|:)\u00a0/m, 'has a no-break space where YAML needs a plain one'],
];

/** Reads YAML or JSON, and keeps the means to say on which line a finding is. */
export function readYaml(written: string, { typedKeys, firstLine = 1 }: Options): Reading {
  const source = written.replace(/\r(?!\n)/g, '\n');
  const lineCounter = new LineCounter();
  const document = parseDocument(source, { lineCounter, prettyErrors: false, merge: true });
  const lineAt = (offset: number) => `line ${lineCounter.linePos(offset).line + firstLine - 1}`;

  // Errors after the first are mostly its echoes.
  const [error] = document.errors;
  const slip = (error || isScalar(document.contents)) && slips.find(([pattern]) => pattern.test(source));
  if (slip) return { problems: [{ at: lineAt(source.search(slip[0])), message: slip[1] }] };
  if (error) {
    const cause = error.code === 'MULTIPLE_DOCS' ? 'a second document starts here' : error.message;
    return { problems: [{ at: lineAt(error.pos[0]), message: `not valid YAML or JSON: ${cause}` }] };
  }

  function place({ path, message }: Finding): Problem {
    const line = lineAt(offsetOf(document.contents, path));
    return { at: path.length > 0 ? `${line}, ${pathText(path)}` : line, message };
  }

  try {
    visit(document, {
      Scalar(key, node, ancestors) {
        const typed = ancestors.some((pair) => isPair(pair) && typedKeys.includes(String(pair.key)));
        if (key !== 'key' && !typed && node.value !== null && node.source) node.value = node.source;
      },
      // Unquoted, [[name]] is a list in a list to YAML.
      Seq(_, { range }) {
        const typed = range ? source.slice(range[0], range[1]) : '';
        return /^\[\[[a-z_][\w.+-]*\]\]$/i.test(typed) ? new Scalar(typed) : undefined;
      },
    });
    return { data: document.toJS(), place };
  } catch (cause) {
    return { problems: [{ at: lineAt(0), message: `not valid YAML or JSON: ${messageOf(cause)}` }] };
  }
}

/** Where the path leads, or the last part of it that exists. */
function offsetOf(root: unknown, path: Path): number {
  let node = root;
  let offset = 0;
  for (const key of path) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && item.key.value === key)
      : undefined;
    node = isSeq(node) && typeof key === 'number' ? node.items[key] : pair?.value;
    const marker = pair?.key ?? node;
    if (isNode(marker) && marker.range) offset = marker.range[0];
  }
  return offset;
}

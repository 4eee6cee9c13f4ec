import { MAX_BODY, type Passage, type Rows } from './passages.ts';

const MAX_SUMMARY = 200;

/** What failed and why. */
export interface Gist {
  title: string;
  message: string;
  /** The message is in a form that we know, and not just the next line. */
  isSure: boolean;
  /** The row that says most. */
  at: number;
}

export type Told = Passage & { gist: Gist };

/** The line that says what went wrong, best first, where a passage's head only says where. */
// biome-ignore format: a table reads best with a row a line
const messages = [
  /^E {2,}\S|^\s*╰─▶ /,
  /^\s*(?:Uncaught |\*\* \()?[\w.:$\\]*(?:Error|Exception)\b(?: \[\w+\])?(?:[:)]\s*\S|$)/,
  /^\s*(?:error: +['"]?\w|[×✖] |expect\(|assert(?:ion)? |Failed asserting|Assert\.|[Ee]xpected\b|Failure\/Error)/,
  /^\s*\S+\.go:\d+: \S/,
];
/** Heads that name nothing. */
const nameless =
  /Traceback \(|^\s*(?:(?:\d+\) )?(?:Failure|Error):$|\w+ aborted!|\* What went|npm (?:ERR!|error) code |Failed to compile|error during build|Failed tests|Tests in error)/;
const saysWhere = /[━:]$|ERR_PNPM_\w{1,60}$|resolving dependencies$/;
const filler = /^npm \S+(?: errno| syscall| \w*$|$)|^\s*(?:# +)?at |^Traceback|^\s*File "|^[^a-zA-Z]*$/;
const decoration =
  /^[\s●✗✕✖×✘╰▶#_=─-]+|^(?:\d+\)|E {2}|not ok \d+ -|npm (?:ERR!|error))\s+|\s\(\d[\d.]* ?m?s\)$| stdout ----$| Time elapsed: .{0,40}!$/g;

function plain(text = ''): string {
  const words = text.replace(decoration, '').replace(decoration, '').split(/\s+/);
  return words
    .filter((word) => !/^[_━─⎯-]{3,}$/.test(word))
    .join(' ')
    .trim();
}

export function gistOf({ clue, heads: [head = 0, second], from, to }: Passage, rows: Rows): Gist {
  const first = rows[head] ?? '';
  const texts = (start: number, end: number) => rows.slice(start, end).map((text) => text ?? '');
  const [lead, body] = [texts(from, head), texts(head + 1, Math.min(second ?? to, head + MAX_BODY))];
  const isNameless = nameless.test(first);
  if (clue.kind !== 'test' && !isNameless && !saysWhere.test(first)) {
    // ESLint names the file above its list.
    const file = /^\s+\d+:\d+\s/.test(first) ? lead.find((text) => /^\S/.test(text)) : undefined;
    return { title: plain(file ? `${file}:${first.trim()}` : first), message: '', isSure: false, at: head };
  }

  const known = first.includes('Traceback (')
    ? body.findLastIndex((text) => /^\S/.test(text))
    : (messages.map((form) => body.findIndex((text) => form.test(text))).find((at) => at >= 0) ?? -1);
  // With -v, Go prints a test's complaint before its name.
  const above = known < 0 ? lead.find((text) => messages.some((form) => form.test(text))) : undefined;
  const offset = known >= 0 ? known : body.findIndex((text) => !filler.test(text));
  const name = isNameless
    ? body.slice(0, Number(clue.kind === 'test' && offset > 0))
    : nameOf(first, body.slice(0, offset + 1));
  return {
    title: name.map(plain).join(' ').replace(/:$/, ''),
    message: plain(above ?? body[offset]),
    isSure: known >= 0 || above !== undefined,
    at: head + 1 + offset,
  };
}

/** Go names a subtest beneath its test. Mocha gives a name over several lines, and ends it with a colon. */
function nameOf(first: string, body: string[]): string[] {
  if (/^\s+--- FAIL: /.test(body[0] ?? '')) return body.slice(0, 1);
  const end = /^\s+\d+\) .*[^:]$/.test(first)
    ? body.findIndex((text) => !/^ {7}/.test(text) || text.endsWith(':'))
    : -1;
  return /^ {7}.*:$/.test(body[end] ?? '') ? [first, ...body.slice(0, end + 1)] : [first];
}

export function summaryOf({ title, message, at }: Gist, rows: Rows): string {
  const whole = [title, message].filter(Boolean).join(': ') || (rows[at] ?? '').trim();
  return (whole.length > MAX_SUMMARY ? `${whole.slice(0, MAX_SUMMARY - 1)}…` : whole).toWellFormed();
}

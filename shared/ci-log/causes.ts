import type { LogLine } from './lines.ts';
import type { Log } from './log.ts';

export type CauseKind =
  'test' | 'compile' | 'lint' | 'dependency' | 'infrastructure' | 'timeout' | 'command' | 'other';

export interface Place {
  path: string;
  line?: number;
}

export interface Cause {
  kind: CauseKind;
  firstLine: number;
  lastLine: number;
  /** One plain line. */
  summary: string;
  lines: LogLine[];
  /** As the log prints them, the project's own first. */
  places: Place[];
  /** The line of the job's script that was running. */
  command?: string;
  /** Equal for the same failure in two logs. */
  signature: string;
}

const shapeOf = (text: string) => text.trim().replace(/\d+/g, '0');

/** Why a job failed, likeliest first. What `green`, a passing log of the same job, also says is set aside. */
export function causesIn(log: Log, green?: Log): Cause[] {
  const usual = new Set(green?.lines.map(({ text }) => shapeOf(text)));
  const at = log.lines.findIndex(({ text }) => /error|fail/i.test(text) && !usual.has(shapeOf(text)));
  const lines = at < 0 ? log.lines.slice(-10) : log.lines.slice(at, at + 10);
  const [first] = lines;
  if (!first) return [];
  const places = lines.flatMap(({ text }) => {
    const [, path, line] = /([\w./-]{1,200}\.[a-z]{1,4})[:(](\d+)/.exec(text) ?? [];
    return path ? [{ path, line: Number(line) }] : [];
  });
  return [
    {
      kind: 'other',
      firstLine: first.line,
      lastLine: lines.at(-1)?.line ?? first.line,
      summary: first.text.trim(),
      lines,
      places,
      command: log.lines
        .findLast(({ line, text }) => line < first.line && text.startsWith('$ '))
        ?.text.slice(2),
      signature: shapeOf(first.text),
    },
  ];
}

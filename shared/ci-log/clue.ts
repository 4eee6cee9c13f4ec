export type CauseKind =
  'test' | 'compile' | 'lint' | 'dependency' | 'infrastructure' | 'timeout' | 'command' | 'other';

/** How surely a line is why a job failed, wherever it stands. */
export const strength = {
  /** Output that looks like a failure and is none. */
  none: 0,
  /** A word such as "failed". */
  hint: 2,
  lastWords: 4,
  error: 5,
  likely: 7,
  /** A test's name in a list of failures. */
  listed: 8,
  /** A tool's own form for explaining a failure. */
  report: 9.5,
  /** The runner's own word. */
  verdict: 14,
};

/** How a tool begins to tell of a failure. Its passage goes on over whatever is indented beneath. */
export interface Clue {
  kind: CauseKind;
  strength: number;
  head: RegExp;
  /** The passage goes on, indented or not, up to such a line. */
  until?: RegExp;
  /** Such lines go on with the passage too. */
  more?: RegExp;
  /** Such lines just above belong to it. */
  lead?: RegExp;
  /** One of the next few lines must be like this. */
  next?: RegExp;
  /** The line above must be like this. */
  after?: RegExp;
}

export type Row = [head: RegExp, extent?: Pick<Clue, 'until' | 'more' | 'lead' | 'next' | 'after'>];

export const clues = (kind: CauseKind, strength: number, rows: Row[]): Clue[] =>
  rows.map(([head, extent]) => ({ kind, strength, head, ...extent }));

export const paragraph = { until: /^$/ };

import { styleText } from 'node:util';

export const exitStatus = { fine: 0, failed: 1, badInput: 2, undecided: 3 } as const;

type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow';

/** Styles are kept apart from text, so that no page or issue can send codes to the terminal. */
export type Line = string | (string | [Style, string])[];

/** What a command has to show, for programs and for people. */
export interface Outcome {
  status: number;
  json: unknown;
  lines: Line[];
}

function write(stream: NodeJS.WriteStream, lines: Line[]): void {
  const coloured = stream.isTTY && stream.hasColors();
  const plain = (text: string) => text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, ' ');
  const show = (part: string | [Style, string]) => {
    if (typeof part === 'string') return plain(part);
    return coloured ? styleText(part[0], plain(part[1]), { stream }) : plain(part[1]);
  };
  stream.write(
    lines.map((line) => `${(typeof line === 'string' ? [line] : line).map(show).join('')}\n`).join(''),
  );
}

export function printLines(lines: Line[]): void {
  write(process.stdout, lines);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

/** Progress and complaints. */
export function say(...lines: Line[]): void {
  write(process.stderr, lines);
}

export const endingSignals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Resolves at Ctrl-C, or when a supervisor asks us to end. */
export function interruption(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => {
    for (const signal of endingSignals) process.once(signal, () => resolve(signal));
  });
}

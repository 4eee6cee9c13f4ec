// biome-ignore-all lint/suspicious/noControlCharactersInRegex: a terminal's codes are what this file removes

/** Past this a line is a bundle or a data dump, and nobody's error message. */
const MAX_LINE = 1000;

const timestamp = /^\d{4}-\d\d-\d\dT[\d:.]{8,20}Z(?: [\da-f]{2}[OE][ +]?| |$)/;
const sectionMark =
  /(?:section_(?:start|end):\d{1,12}:[\w.-]{1,100}(?:\[[^\]]{0,80}\])?|travis_(?:fold|time):[\w.:,=-]{1,200})(?:\r|$)/g;
const terminalCode =
  /\x1b(?:\[[0-?]{0,40}[ -/]?[@-~]|\][^\x07\x1b]{0,500}(?:\x07|\x1b\\)|[()]?[0-~])?|[\0-\x08\v\f\x0e-\x1f\x7f\ufeff]/g;
const redraw = /\r|\x1b\[[01]?G/;

export interface LogLine {
  /** From 1, split on \n. */
  line: number;
  text: string;
  /** GitLab's runner wrote it, in its colour for commands. */
  isCommand?: true;
}

/** A line as a terminal would leave it, without colours, timestamps and section marks. */
export function logLine(line: number, raw: string): LogLine {
  const text = raw && shown(raw.replace(/^\ufeff/, ''));
  return text.startsWith('$ ') && raw.includes('\x1b[32;1m$ ')
    ? { line, text, isCommand: true }
    : { line, text };
}

function shown(raw: string): string {
  const drawings = raw.replace(timestamp, '').replace(sectionMark, '').split(redraw);
  for (const drawing of drawings.slice(-20).reverse()) {
    const text = drawing
      .slice(0, 4 * MAX_LINE)
      .replace(terminalCode, '')
      .replaceAll('\u00a0', ' ')
      .trimEnd();
    if (text) return text.slice(0, MAX_LINE);
  }
  return '';
}

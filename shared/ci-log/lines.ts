import { stripVTControlCharacters } from 'node:util';

/** Past this a line is a bundle or a data dump, and nobody's error message. */
const MAX_LINE = 1000;

const timestamp = /^\d{4}-\d\d-\d\dT[\d:.]+Z (?:[\da-f]{2}[OE][ +])?/;
const section = /section_(?:start|end):\d+:[\w.-]+(?:\[[^\]]{0,80}\])?\r/g;

export interface LogLine {
  /** From 1, split on \n. */
  line: number;
  text: string;
}

/** A job's log as a terminal would leave it, without colours, timestamps and section marks. */
export function logLines(log: string): LogLine[] {
  return log.split('\n').map((raw, index) => {
    const redraws = raw.replace(timestamp, '').replace(section, '').split('\r').slice(-20);
    const shown = redraws.map((part) => stripVTControlCharacters(part.slice(0, 4 * MAX_LINE)).trimEnd());
    return { line: index + 1, text: (shown.findLast(Boolean) ?? '').slice(0, MAX_LINE) };
  });
}

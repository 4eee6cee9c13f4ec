import ICAL from 'ical.js';

const needed =
  /^(BEGIN|END|UID|SUMMARY|DT(START|END)|DURATION|R(RULE|DATE)|EXDATE|RECURRENCE-ID|TZ(ID|OFFSETFROM|OFFSETTO))[:;]/i;
const dated = /^(DTSTART|DTEND|EXDATE|RECURRENCE-ID)[:;]/i;

/** The file with only the lines that say when things are. As in a calendar app, one bad line spoils no other. */
export function usableLines(source: string): string {
  return source
    .replace(/\r?\n[ \t]/g, '')
    .split(/\r?\n/)
    .filter((line) => needed.test(line))
    .flatMap((line) => mended(line.trim()) ?? [])
    .join('\r\n');
}

function mended(line: string): string | undefined {
  if (/^(BEGIN|END):/i.test(line)) return line;
  if (dated.test(line)) {
    const [, name, parameters = '', value] =
      /^([\w-]+)(.*):(\d{8}(?:T\d{6}Z?)?(?:,[\dTZ]+)*)$/i.exec(line.replaceAll('"', '')) ?? [];
    const [, zone] = /;TZID=([^;]*)/i.exec(parameters) ?? [];
    return (
      value &&
      `${name}${/T/i.test(value) ? (zone ? `;TZID="${zone}"` : '') : ';VALUE=DATE'}:${value.toUpperCase()}`
    );
  }
  const tidied = /^RRULE/i.test(line)
    ? line.replace(/\s/g, '')
    : line.replace(/^(DURATION:P)T(?=\d+[WD])/i, '$1');
  try {
    ICAL.Property.fromString(tidied).getValues();
    return tidied;
  } catch {
    return undefined;
  }
}

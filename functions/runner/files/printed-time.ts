import * as chrono from 'chrono-node';
import type { DateTime } from 'luxon';

const units = ['year', 'month', 'day', 'weekday', 'hour', 'minute'] as const;

/** The parts of a moment that a page printed. What it left out may be anything. */
export type PrintedTime = Partial<Record<(typeof units)[number], number>> & { offset?: number };

const { de, es, fr, it, ja, nl, pt, ru, sv, uk, zh } = chrono;
const languages: Record<string, { casual: chrono.Chrono } | undefined> = {
  de,
  es,
  fr,
  it,
  ja,
  nl,
  pt,
  ru,
  sv,
  uk,
  zh,
};

/** Reads "18:00", "6:00 PM", "Tue 5 Jan", "2027-01-05 18:00–19:00". Of a span, `end` takes the later moment. */
export function readPrintedTime(
  printed: string,
  locale: string,
  today: DateTime,
  end = false,
): PrintedTime | undefined {
  const text = printed
    .normalize('NFKC')
    .replace(/\s*[·•|]\s*/g, ', ')
    .replace(/\s+/g, ' ')
    // 18.00 is a time. 05.01 may as well be a date, and is left unread.
    .replace(/(?<![\d.])(\d\d?)\.(00|1[3-9]|[2-5]\d)(?!\.?\d)/g, '$1:$2')
    // The zone is the step's to name: IST is India's, Ireland's and Israel's.
    .replace(/(?<=\d|[ap]\.?m\.?) \(?(?![AP]M\b|UTC|GMT)[A-Z]{2,4}T\)?$|(?<=\d|[AP]M|[ap]m) \(?IST\)?$/, '');
  const monthFirst = /^en(-(US|PH))?$/i.test(locale);
  const own = languages[locale.slice(0, 2).toLowerCase()];
  const parsers = [...(own ? [own.casual] : []), monthFirst ? chrono.en.casual : chrono.en.GB];
  const reference = { instant: today.toJSDate(), timezone: today.offset };

  const readings = parsers.map((parser) => parser.parse(text, reference));
  const covered = (results: chrono.ParsedResult[]) =>
    results.reduce((sum, result) => sum + result.text.length, 0);
  const results = readings.reduce((best, other) => (covered(other) > covered(best) ? other : best));
  // A part that wasn't understood would be a part that isn't checked.
  const unread = results.reduce((rest, result) => rest.replace(result.text, ' '), text);
  if (/\b\d{1,2}[:.]\d\d\b|\b\d{4}\b|\b\d{1,2}(st|nd|rd|th|\.)/i.test(unread)) return undefined;

  const time: PrintedTime = {};
  for (const result of end ? results : results.toReversed()) {
    const parts = (end && result.end) || result.start;
    for (const unit of units) if (parts.isCertain(unit)) time[unit] = parts.get(unit) ?? undefined;
    if (parts.isCertain('hour')) time.minute = parts.get('minute') ?? 0;
    if (parts.isCertain('timezoneOffset') && /Z\b|UTC|GMT|[+-]\d\d:?\d\d$/.test(result.text))
      time.offset = parts.get('timezoneOffset') ?? undefined;
  }
  return time.hour === undefined && time.day === undefined && time.weekday === undefined ? undefined : time;
}

export function isAt(moment: DateTime, time: PrintedTime): boolean {
  const local = time.offset === undefined ? moment : moment.toUTC(time.offset);
  const actual = { ...local.toObject(), weekday: local.weekday % 7 };
  return units.every((unit) => time[unit] === undefined || time[unit] === actual[unit]);
}

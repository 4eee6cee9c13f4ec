import { DateTime } from 'luxon';
import { messageOf } from '../../../shared/input/problem.ts';
import { clip } from '../../../shared/input/words.ts';
import type { StepOf } from '../../../shared/plan/step.ts';
import { textRules } from '../../../shared/plan/text-rules.ts';
import { type Mismatch, Stop } from '../stop.ts';
import { type Occurrence, occurrencesIn } from './events.ts';
import { isAt, type PrintedTime, readPrintedTime } from './printed-time.ts';

const MAX_SHOWN = 3;

type Wanted = Pick<StepOf<'calendar_event'>, 'starts' | 'ends' | 'summary' | 'time_zone'>;

/** Whether the file has the event, with both sides in words that are short enough for a thumbnail. */
export function judgeCalendar(source: string, wanted: Wanted, locale: string): Mismatch & { ok: boolean } {
  const { starts, ends, summary, time_zone: zone } = wanted;
  const read = (printed: string, end: boolean): PrintedTime => {
    const time = readPrintedTime(printed, locale, DateTime.now().setZone(zone), end);
    if (!time) throw new Stop('needs_person', `"${clip(printed, 80)}" can't be read as a time or a date`);
    return time;
  };
  const start = read(starts, false);
  const end = ends === undefined ? undefined : read(ends, true);

  function fits(event: Occurrence): boolean {
    if (event.allDay && (start.hour ?? end?.hour) !== undefined) return false;
    // A file ends an all-day event on the day after; a page prints its last day.
    const endings = event.allDay ? [event.end, event.end.minus({ days: 1 })] : [event.end];
    return (
      isAt(event.start, start) &&
      (!end || endings.some((moment) => isAt(moment, end))) &&
      (summary === undefined || textRules().contains(event.summary, summary))
    );
  }

  function inWords(event: Occurrence): string {
    const format = (moment: DateTime, like: PrintedTime) => {
      const dated = event.allDay || like.day !== undefined || like.weekday !== undefined;
      const day = dated ? moment.toFormat('ccc d LLL yyyy', { locale: 'en' }) : '';
      return `${day} ${event.allDay ? '(all day)' : moment.toFormat('HH:mm', { locale: 'en' })}`.trim();
    };
    return [
      format(event.start, start),
      end && `to ${format(event.end, end)}`,
      summary && `titled "${event.summary}"`,
    ]
      .filter(Boolean)
      .join(' ');
  }

  const expected = [starts, ends && `to ${ends}`, summary && `titled "${summary}"`].filter(Boolean).join(' ');
  const others = new Set<string>();
  try {
    for (const event of occurrencesIn(source, zone)) {
      if (fits(event)) return { ok: true, expected, found: inWords(event) };
      if (others.size < MAX_SHOWN) others.add(inWords(event));
    }
  } catch (error) {
    if (error instanceof Stop) throw error;
    return {
      ok: false,
      expected,
      found: `a file that is no calendar (${messageOf(error).split(/["(:]/)[0]?.trim()})`,
    };
  }
  return { ok: false, expected, found: [...others].join('; ') || 'no event' };
}

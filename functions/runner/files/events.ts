import ICAL from 'ical.js';
import { DateTime, FixedOffsetZone } from 'luxon';
import { Stop } from '../stop.ts';
import { usableLines } from './calendar-lines.ts';
import { standardZone, windowsZone } from './zone-names.ts';

const MAX_OCCURRENCES = 1000;

type Component = InstanceType<typeof ICAL.Component>;
type Time = InstanceType<typeof ICAL.Time>;

export interface Occurrence {
  summary: string;
  start: DateTime;
  end: DateTime;
  allDay: boolean;
}

/** Every event in a calendar file, read in `zone`, and the later dates of those that repeat. Throws last if a zone is unknown. */
export function* occurrencesIn(source: string, zone: string): Generator<Occurrence> {
  const parsed = ICAL.parse(usableLines(source));
  if (parsed.length === 0) throw new Error('it has no BEGIN line');
  const calendars = (typeof parsed[0] === 'string' ? [parsed] : parsed).map(
    (data: unknown[]) => new ICAL.Component(data),
  );
  const components: Component[] = calendars
    .flatMap((calendar: Component) =>
      calendar.name === 'vevent' ? [calendar] : calendar.getAllSubcomponents('vevent'),
    )
    .filter((component: Component) => component.hasProperty('dtstart'));

  const uidOf = (component: Component) => component.getFirstPropertyValue('uid');
  const moved = components.filter((component) => component.hasProperty('recurrence-id'));
  const events = components.map((component) => new ICAL.Event(component, { exceptions: [] }));

  const unplaced = new Map<InstanceType<typeof ICAL.Event>, unknown>();
  for (const event of events) {
    try {
      yield* unlessMoved(event, event.startDate);
    } catch (error) {
      unplaced.set(event, error);
    }
  }
  for (const event of events.filter(
    (one) => !unplaced.has(one) && one.isRecurring() && !one.isRecurrenceException(),
  )) {
    const dates = event.iterator();
    for (let count = 0, next = dates.next(); next && count < MAX_OCCURRENCES; count++, next = dates.next()) {
      if (next.compare(event.startDate) !== 0) yield* unlessMoved(event, next);
    }
  }

  const [doubt] = unplaced.values();
  if (doubt) throw doubt;

  function* unlessMoved(event: InstanceType<typeof ICAL.Event>, date: Time): Generator<Occurrence> {
    const { component, startDate, endDate } = event;
    const start = momentOf(date, component, 'dtstart', zone);
    const replaces = (other: Component) =>
      uidOf(other) === uidOf(component) &&
      momentOf(other.getFirstPropertyValue('recurrence-id') as Time, other, 'recurrence-id', zone).hasSame(
        start,
        date.isDate ? 'day' : 'second',
      );
    if (!event.isRecurrenceException() && moved.some(replaces)) return;
    const first = momentOf(startDate, component, 'dtstart', zone);
    const last = momentOf(endDate, component, component.hasProperty('dtend') ? 'dtend' : 'dtstart', zone);
    const length = last.diff(first, date.isDate ? 'days' : 'milliseconds');
    yield { summary: event.summary ?? '', start, end: start.plus(length), allDay: date.isDate };
  }
}

/** As calendar apps read a zone: by its standard name, else by the file's own rules, else by its Windows name. */
function momentOf(time: Time, component: Component, property: string, zone: string): DateTime {
  const { year, month, day, hour, minute, second } = time;
  const at = (source: string | FixedOffsetZone) =>
    DateTime.fromObject(
      { year, month, day, hour, minute, second: Math.min(second, 59) },
      { zone: source },
    ).setZone(zone);
  if (time.isDate) return at(zone);
  if (time.zone === ICAL.Timezone.utcTimezone) return at('utc');
  const name = component.getFirstProperty(property)?.getFirstParameter('tzid')?.trim();
  if (!name) return at(zone);

  const standard = standardZone(name);
  if (standard) return at(standard);
  if (time.zone !== ICAL.Timezone.localTimezone && time.zone.component?.getAllSubcomponents().length)
    return at(FixedOffsetZone.instance(time.utcOffset() / 60));
  const windows = windowsZone(name);
  if (windows) return at(windows);
  throw new Stop(
    'needs_person',
    `The calendar file names the time zone "${name}", and doesn't say what it is`,
  );
}

import ICAL from 'ical.js';
import { DateTime, FixedOffsetZone, IANAZone } from 'luxon';
import { findIana } from 'windows-iana';
import { Stop } from '../stop.ts';

const MAX_OCCURRENCES = 1000;

type Component = InstanceType<typeof ICAL.Component>;
type Time = InstanceType<typeof ICAL.Time>;

export interface Occurrence {
  summary: string;
  start: DateTime;
  end: DateTime;
  allDay: boolean;
}

/** Every event in a calendar file, read in `zone`, and the later dates of those that repeat. */
export function* occurrencesIn(source: string, zone: string): Generator<Occurrence> {
  const parsed = ICAL.parse(source.trim());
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

  for (const event of events) yield* unlessMoved(event, event.startDate);
  for (const event of events.filter((one) => one.isRecurring() && !one.isRecurrenceException())) {
    const dates = event.iterator();
    for (let count = 0, next = dates.next(); next && count < MAX_OCCURRENCES; count++, next = dates.next()) {
      if (next.compare(event.startDate) !== 0) yield* unlessMoved(event, next);
    }
  }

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

  // Some writers put a path before the name.
  const standard = [name, ...[3, 2].map((parts) => name.split('/').slice(-parts).join('/'))].find(
    IANAZone.isValidZone,
  );
  if (standard) return at(standard);
  if (time.zone !== ICAL.Timezone.localTimezone && time.zone.component?.getAllSubcomponents().length)
    return at(FixedOffsetZone.instance(time.utcOffset() / 60));
  const [windows] = findIana(name, '001');
  if (windows) return at(windows);
  throw new Stop(
    'needs_person',
    `The calendar file names the time zone "${name}", and doesn't say what it is`,
  );
}

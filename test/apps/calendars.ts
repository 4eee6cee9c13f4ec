import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DateTime } from 'luxon';
import { judgeCalendar } from '../../functions/runner/files/calendar.ts';
import { header, row } from '../bench/measure.ts';

// Reads each calendar file in a folder with node-ical too, which takes a time with no zone to be local.
const time_zone = 'Asia/Kolkata';
process.env.TZ = time_zone;
const { default: second } = await import('node-ical');

const [folder] = process.argv.slice(2);
header('File', 'Events', 'Same start', 'Differences');
for (const file of readdirSync(folder).filter((name) => name.endsWith('.ics'))) {
  const source = new TextDecoder().decode(readFileSync(join(folder, file)));
  try {
    const events = Object.values(second.sync.parseICS(source)).filter(
      ({ type, start }) => type === 'VEVENT' && start instanceof Date,
    );
    const all = events.flatMap((event) => [
      ...new Set(Object.values(event.recurrences ?? {})),
      ...(Object.values(event.recurrences ?? {}).some(({ recurrenceid }) => +recurrenceid === +event.start)
        ? []
        : [event]),
    ]);
    const differences = all.flatMap(({ start }) => {
      const judge = (moment) =>
        judgeCalendar(
          source,
          { time_zone, starts: moment.toFormat(start.dateOnly ? 'yyyy-MM-dd' : 'yyyy-MM-dd HH:mm') },
          'en',
        );
      const { ok, expected, found } = judge(DateTime.fromJSDate(start));
      if (!start.dateOnly && judge(DateTime.fromJSDate(start).plus({ minutes: 7 })).ok)
        return 'holds for a wrong time too';
      return ok ? [] : `node-ical ${expected}, ours ${found}`;
    });
    row(file, all.length, all.length - differences.length, differences.join('; '));
  } catch (error) {
    row(file, '', '', error.message);
  }
}

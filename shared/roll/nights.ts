import * as z from 'zod';
import { kind } from '../store/table.ts';

export const NIGHTLY_AT = '01:30';

/** The last night whose roll has been asked for. Replay writes it. */
export const nights = kind(
  'nights',
  z.object({ project: z.string(), date: z.string(), unfinished: z.boolean().optional() }),
  { key: ({ project }) => [project] },
);

/** The date of the latest 01:30 in the zone. Going by the wall clock, a change of clocks neither skips a night nor doubles one. */
export function latestNight(now: number, timeZone: string): string {
  const [date = '', time = ''] = new Date(now).toLocaleString('sv', { timeZone }).split(' ');
  return time >= NIGHTLY_AT ? date : daysAfter(date, -1);
}

export function nextNight(now: number, timeZone: string): string {
  return `${daysAfter(latestNight(now, timeZone), 1)} ${NIGHTLY_AT} ${timeZone}`;
}

function daysAfter(date: string, days: number): string {
  return new Date(Date.parse(date) + days * 86_400_000).toISOString().slice(0, 10);
}

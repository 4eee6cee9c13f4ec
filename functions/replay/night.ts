import * as z from 'zod';
import type { Config } from '../../shared/config/config.ts';
import type { Queue } from '../../shared/queue/queue.ts';
import type { Store } from '../../shared/store/store.ts';
import { kind, table } from '../../shared/store/table.ts';

const NIGHTLY_AT = '01:30';

/** The last night whose roll has been asked for. */
const nights = kind('nights', z.object({ project: z.string(), date: z.string() }), {
  key: ({ project }) => [project],
});

/** The date of the latest 01:30 in the zone. Going by the wall clock, a change of clocks neither skips a night nor doubles one. */
export function latestNight(now: number, timeZone: string): string {
  const [date = '', time = ''] = new Date(now).toLocaleString('sv', { timeZone }).split(' ');
  return time >= NIGHTLY_AT ? date : new Date(Date.parse(date) - 1).toISOString().slice(0, 10);
}

/**
 * Asks for each project's nightly roll once it is due. The clock may call as often as it likes, and a
 * night that was slept through is made up at the next call.
 */
export async function startNights(
  { config, store, queue }: { config: Config; store: Store; queue: Queue },
  now: number,
): Promise<string[]> {
  const started: string[] = [];
  for (const { id: project, time_zone } of config.projects) {
    const date = latestNight(now, time_zone);
    const records = table(store, nights);
    if (date <= ((await records.get(project))?.date ?? '')) continue;
    await queue.enqueue('replay', { about: 'night', project, date, turn: 0 });
    await records.update([project], () => ({ project, date }));
    started.push(project);
  }
  return started;
}

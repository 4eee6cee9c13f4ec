import type { Config } from '../../shared/config/config.ts';
import type { Queue, TaskAbout } from '../../shared/queue/queue.ts';
import { latestNight, nights } from '../../shared/roll/nights.ts';
import type { Store } from '../../shared/store/store.ts';
import { table } from '../../shared/store/table.ts';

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
    // A night with nothing to walk may be over already.
    await records.update([project], (old) =>
      old && old.date >= date ? undefined : { project, date, unfinished: true },
    );
    started.push(project);
  }
  return started;
}

export async function endNight(store: Store, { project, date }: TaskAbout<'replay', 'night'>): Promise<void> {
  await table(store, nights).update([project], (old) =>
    old && old.date > date ? undefined : { project, date },
  );
}

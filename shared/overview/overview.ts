import * as z from 'zod';
import { alerts } from '../alert/alert.ts';
import { deadTasks } from '../function/task-route.ts';
import { deploys, savedPlans } from '../issue/records.ts';
import { pauseOf } from '../pause/pause.ts';
import { sortPlans } from '../roll/light-table.ts';
import { links, standings } from '../roll/records.ts';
import type { Store } from '../store/store.ts';
import { table } from '../store/table.ts';
import { isPin, lastClaimed } from '../traffic/records.ts';

const SHOWN = 20;

export type Overview = Awaited<ReturnType<typeof overviewOf>>;

/** How a project stands, by the store alone. */
export async function overviewOf(store: Store, id: string) {
  const [deploy, claimed, pause, link, saved, known, dead, raised] = await Promise.all([
    table(store, deploys).last(id),
    lastClaimed(store, id),
    pauseOf(store, id),
    table(store, links).last(id),
    table(store, savedPlans).all(id),
    table(store, standings).all(id),
    table(store, deadTasks).newest(10 * SHOWN),
    table(store, alerts).newest(SHOWN, id),
  ]);
  return {
    deploy,
    pin: isPin(claimed) ? claimed : undefined,
    pause,
    link,
    plans: sortPlans(saved, known),
    /** Plans from files, which the command runs. */
    files: known.filter(({ last }) => last.issue === undefined),
    deadTasks: dead.filter(({ body }) => projectOfTask(body) === id).slice(0, SHOWN),
    alerts: raised,
  };
}

function projectOfTask(body: string): string | undefined {
  try {
    return z.object({ project: z.string() }).parse(JSON.parse(body)).project;
  } catch {
    return undefined;
  }
}

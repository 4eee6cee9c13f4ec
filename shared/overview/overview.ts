import * as z from 'zod';
import { alerts } from '../alert/alert.ts';
import { deadTasks } from '../function/task-route.ts';
import { deploys } from '../issue/records.ts';
import { pauseOf } from '../pause/pause.ts';
import { links } from '../roll/records.ts';
import type { Store } from '../store/store.ts';
import { table } from '../store/table.ts';
import { isPin, lastClaimed } from '../traffic/records.ts';

const SHOWN = 20;

/** How a project stands, by a few reads of the store. */
export async function overviewOf(store: Store, id: string) {
  const [deploy, claimed, pause, link, dead, raised] = await Promise.all([
    table(store, deploys).last(id),
    lastClaimed(store, id),
    pauseOf(store, id),
    table(store, links).last(id),
    table(store, deadTasks).newest(2 * SHOWN),
    table(store, alerts).newest(SHOWN, id),
  ]);
  return {
    deploy,
    pin: isPin(claimed) ? claimed : undefined,
    pause,
    link,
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

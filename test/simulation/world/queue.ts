import { taskBody } from '../../../shared/queue/queue.ts';
import { HOUR, SECOND } from './clock.ts';

/** As infra/gcp sets the queues. */
const MAX_ATTEMPTS = 15;
const backoff = (retries) => 2 * SECOND * 2 ** Math.min(retries, 9);

/** A history that needs more has run away. */
const MAX_DELIVERIES = 4000;

/**
 * Cloud Tasks: at least once, in any order. In single file, tasks go one at a time in the order in
 * which they came, and the line waits for a retry, so that a crash can't change who goes first.
 */
export function simulatedQueue({ clock, weather, record, settings }, deliver) {
  const namesTakenUntil = new Map();
  const underWay = new Set();
  let line = Promise.resolve();
  let deliveries = 0;

  async function attempt(to, body, retries) {
    if (++deliveries === MAX_DELIVERIES) record('runaway', `${MAX_DELIVERIES} tasks have been delivered`);
    if (deliveries >= MAX_DELIVERIES) return true;
    const name = `${to} ${body.replace(/"project":"[^"]*",|[{}"]/g, '').replace(/([0-9a-f]{8})[0-9a-f]{56}/, '$1')}`;
    const reply = await clock.spawn(name, () => {
      record('task', retries > 0 ? `starts, try ${retries + 1}` : 'starts');
      return deliver(to, body, retries);
    });
    if (reply?.body.includes('"done":false')) record('given up', `${name} is given up`, { to, body });
    if (reply?.status === 200) record('task done', undefined, { body });
    return reply?.status === 200;
  }

  async function carryOut(to, body, due) {
    await clock.sleep(due - Date.now() + weather.lateness());
    for (let retries = 0; retries < MAX_ATTEMPTS; retries++) {
      const [answer] = weather
        .copies()
        .map((ms) => track(clock.sleep(ms).then(() => attempt(to, body, retries))));
      if (await answer) return;
      await clock.sleep(settings.singleFile ? settings.downMs : backoff(retries));
    }
    record('dropped', `the queue dropped ${to} ${body}`, { to, body });
  }

  /** Counts work as unfinished, until it is. */
  function track(work) {
    const tracked = work.finally(() => underWay.delete(tracked));
    underWay.add(tracked);
    return tracked;
  }

  function add(to, body, due) {
    const name = to + body;
    if (Date.now() < (namesTakenUntil.get(name) ?? 0)) return;
    namesTakenUntil.set(name, Number.POSITIVE_INFINITY);
    const turn = settings.singleFile ? line : Promise.resolve();
    line = track(
      turn.then(() => carryOut(to, body, due)).then(() => namesTakenUntil.set(name, Date.now() + HOUR)),
    );
  }

  return {
    track,
    enqueue: (to, task, delaySeconds = 0) =>
      weather.ownWrite(`a task for ${to}`, () =>
        clock.outside(() => add(to, taskBody(to, task), Date.now() + delaySeconds * SECOND)),
      ),
    async settle() {
      while (underWay.size > 0) await Promise.all(underWay);
    },
  };
}

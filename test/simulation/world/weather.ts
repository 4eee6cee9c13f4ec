import { MINUTE, SECOND } from './clock.ts';
import { PASSWORD } from './site.ts';

/** The chance of each mishap: for a write, a request, a task and a webhook. */
export const calm = { crash: 0, refusal: 0, error: 0, twice: 0, late: 0, lost: 0, slow: 0 };

/** Each kind of mishap is off in some storms, so that the others are seen alone. */
export function stormOf(random) {
  return {
    crash: random.pick([0, 0.003, 0.02]),
    refusal: random.pick([0, 0, 0.01]),
    error: random.pick([0, 0.02, 0.06]),
    twice: random.pick([0, 0.1, 0.4]),
    late: random.pick([0, 0.1, 0.3]),
    lost: random.pick([0, 0.1, 0.3]),
    slow: random.pick([0, 0.1, 0.6]),
  };
}

/** Decides what goes wrong, and when. Every read and write of the service passes through it. */
export function weatherOf({ clock, record }, random) {
  const downUntil = {};
  const weather = {
    chances: calm,
    /** Writes since the history's last step. */
    writes: 0,
    /** A crash by appointment: `{ write, when }`. */
    appointment: undefined,
    happens: (mishap) => random.chance(weather.chances[mishap]),
    lateness() {
      if (!weather.happens('late')) return 0;
      record('delayed');
      return random.between(SECOND, random.pick([20 * SECOND, 3 * MINUTE, 40 * MINUTE]));
    },
    /** When each copy comes: some at once, and some long after. */
    copies() {
      if (!weather.happens('twice')) return [0];
      record('doubled');
      return [0, random.between(0, random.pick([0, 30, SECOND, 5 * SECOND, 2 * MINUTE]))];
    },

    takeDown(part, ms) {
      downUntil[part] = Date.now() + ms;
    },
    isDown: (part) => Date.now() < (downUntil[part] ?? 0),
    allUpAt: () => Math.max(0, ...Object.values(downUntil)),

    async read(work) {
      await clock.sleep(random.between(2, 40));
      return work();
    },

    async write(what, work) {
      await clock.sleep(random.between(2, weather.happens('slow') ? 2 * SECOND : 40));
      const { write, when: appointed } = weather.appointment ?? {};
      const when =
        weather.writes++ === write ? appointed : weather.happens('crash') && random.pick(['before', 'after']);
      const crash = () => {
        record('crash', `killed ${when} it wrote ${what}`, { what, when });
        return clock.process().kill();
      };
      if (when === 'before') await crash();
      const result = await work();
      if (when === 'after') await crash();
      return result;
    },

    /** A write to our own store, blobs or queue, which may also fail, before or after it takes effect. */
    ownWrite: (what, work) =>
      weather.write(what, async () => {
        if (!weather.happens('refusal')) return work();
        const tookEffect = random.chance(0.5);
        if (tookEffect) await work();
        record(
          'error',
          `the write of ${what} answered with an error${tookEffect ? ', and took effect' : ''}`,
        );
        // The sweep only logs its errors, so this is for the log's own redaction to catch.
        const quoted = clock.process().name.endsWith('/sweep') ? ` with ${PASSWORD}` : '';
        throw new Error(`The write timed out${quoted}`);
      }),

    /** A request to somebody else's service. `serve` gives its true answer. */
    request(part, what, serve) {
      const isWrite = !what.startsWith('GET');
      return (isWrite ? weather.write : (_, work) => weather.read(work))(`${part} ${what}`, async () => {
        if (weather.isDown(part)) return new Response(null, { status: 503 });
        if (!weather.happens('error')) return serve();
        const status = random.pick([429, 500, 502, 503, 'no answer']);
        const tookEffect = isWrite && status !== 429 && random.chance(0.6);
        if (tookEffect) await serve();
        record('error', `${part} gave ${status} to ${what}${tookEffect ? ', which took effect' : ''}`);
        if (status === 'no answer') throw new TypeError('fetch failed');
        return new Response(null, { status, headers: status === 429 ? { 'retry-after': '7' } : {} });
      });
    },
  };
  return weather;
}

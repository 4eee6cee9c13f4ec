import { AsyncLocalStorage } from 'node:async_hooks';
import { syncBuiltinESMExports } from 'node:module';
import { Transform } from 'node:stream';
import timers from 'node:timers/promises';
import zlib from 'node:zlib';

export const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];

/** Puts values in the place of an object's own, and returns what puts them back. */
export function replace(object, values) {
  const before = Object.fromEntries(Object.keys(values).map((key) => [key, object[key]]));
  Object.defineProperties(object, Object.getOwnPropertyDescriptors(values));
  syncBuiltinESMExports();
  return () => void replace(object, before);
}

/** Node's own works on another thread, which virtual time would not wait for. */
function createGunzip() {
  const chunks = [];
  return new Transform({
    transform(chunk, _, done) {
      chunks.push(chunk);
      done();
    },
    flush: (done) => done(null, zlib.gunzipSync(Buffer.concat(chunks))),
  });
}

/**
 * Time that jumps to the next timer once everything waits. Each timer belongs to the process that
 * set it, and a killed process's never fire: no `catch` or `finally` of its runs, as after SIGKILL.
 */
export function virtualClock(start) {
  const processes = new AsyncLocalStorage();
  const waiting = [];
  let [now, held] = [start, 0];

  function schedule(timer, ms) {
    timer.at = now + Math.max(Math.round(ms), 0);
    waiting.splice(waiting.findLastIndex(({ at }) => at > timer.at) + 1, 0, timer);
    return timer;
  }
  const set = (fire, ms = 0, every) => schedule({ fire, every, process: processes.getStore() }, ms);
  function clear(timer) {
    if (waiting.includes(timer)) waiting.splice(waiting.indexOf(timer), 1);
  }
  const sleep = (ms) => new Promise((wake) => set(wake, ms));

  function fireNext() {
    const timer = waiting.pop();
    if (!timer) throw new Error('Everything waits, and no timer is set');
    now = timer.at;
    if (timer.process?.killed) return;
    if (timer.every) schedule(timer, timer.every);
    processes.run(timer.process, timer.fire);
  }

  class VirtualDate extends Date {
    constructor(...parts) {
      super(...(parts.length > 0 ? parts : [now]));
    }
    static now = () => now;
  }

  return {
    sleep,
    process: () => processes.getStore(),
    /** Work that belongs to no process, such as a stand-in's. */
    outside: (work) => processes.run(undefined, work),
    /** Resolves with the work's result or, if the process is killed first, with nothing. */
    spawn: (name, work) =>
      new Promise((resolve, reject) => {
        const kill = () => {
          process.killed = true;
          resolve();
          return new Promise(() => {});
        };
        const process = { name, began: now, kill };
        processes.run(process, work).then(resolve, reject);
      }),

    /** Time stands still for work that needs turns of the real event loop. */
    async holdFor(work) {
      held += 1;
      try {
        return await work();
      } finally {
        held -= 1;
      }
    },

    async run(main) {
      const undo = [
        replace(globalThis, {
          Date: VirtualDate,
          setTimeout: (fire, ms) => set(fire, ms),
          setInterval: (fire, ms) => set(fire, ms, ms),
          clearTimeout: clear,
          clearInterval: clear,
        }),
        replace(zlib, { createGunzip }),
        replace(timers, { setTimeout: sleep }),
        replace(performance, { now: () => now - start }),
      ];
      try {
        return await new Promise((resolve, reject) => {
          let ended = false;
          function turn() {
            if (ended) return;
            try {
              if (held === 0) fireNext();
              setImmediate(turn);
            } catch (error) {
              reject(error);
            }
          }
          main()
            .finally(() => (ended = true))
            .then(resolve, reject);
          setImmediate(turn);
        });
      } finally {
        for (const putBack of undo) putBack();
        processes.disable();
      }
    },
  };
}

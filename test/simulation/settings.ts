import { randomOf } from './random.ts';
import { MINUTE, SECOND } from './world/clock.ts';
import { setups } from './world/project.ts';
import { stormOf } from './world/weather.ts';

// How likely each of the steps is.
const everyday = { ship: 3, break: 2, mend: 2, deploy: 2, night: 1, sweep: 1 };
const people = { edit: 2, byHand: 1, ask: 4, shipAgain: 2, meddle: 1.5, supersede: 0.7, stray: 0.7 };
const traffic = { break: 6, mend: 3, steer: 4, moveTraffic: 1, redeploy: 0.7, ship: 1.5 };
const fixes = { pipeline: 30, push: 2, settleFix: 1, steer: 1, ask: 0.5, ship: 1, break: 0.4, mend: 0.4 };
const compass = { contribute: 2, revise: 1, runTests: 2, askCompass: 4, finishTasks: 3 };
const coldStart = { askColdStart: 3, runSetup: 14, sweep: 1, night: 0.2, ship: 0.3 };

/** A history dwells on one part of the service, so that it gets deep into it. */
export const themes = {
  people: { weights: { ...everyday, ...people } },
  traffic: { weights: { ...everyday, ...traffic }, rollback: true, bornBroken: 0.1 },
  fixes: { weights: { ...everyday, ...fixes }, model: true, bornBroken: 0.9, length: 6 },
  everything: { weights: { ...fixes, ...everyday, ...people, ...traffic, break: 3, pipeline: 14 } },
  contributors: { weights: { ...compass, ...coldStart }, contributors: true, model: false, length: 12 },
  incident: { weights: { breakAll: 5, mend: 2, night: 1, deploy: 1, steer: 1 }, issues: 11, length: 3 },
};

/** The steps that do most harm at each moment. A moment with a capital is the posting of that note. */
export const ambushes = {
  'a walk': {
    likelihood: 0.05,
    weights: { deploy: 3, redeploy: 1, moveTraffic: 1, edit: 2, ask: 1, outage: 1 },
  },
  'a write to GitLab': { likelihood: 0.05, weights: { edit: 1, byHand: 1, ask: 2, outage: 2 } },
  'a change of traffic': { likelihood: 0.2, weights: { moveTraffic: 2, deploy: 1, steer: 3, outage: 1 } },
  'Rolling back': { likelihood: 0.6, weights: { steer: 4, moveTraffic: 1, deploy: 2, outage: 1 } },
  'Rolled back': { likelihood: 0.4, weights: { steer: 2, moveTraffic: 2, mend: 1, deploy: 1 } },
  Merging: { likelihood: 0.6, weights: { push: 3, settleFix: 1, outage: 1 } },
};

export function settingsOf(seed) {
  const random = randomOf(seed, 'settings');
  const theme = random.weighted({
    people: 23,
    traffic: 32,
    fixes: 20,
    everything: 13,
    contributors: 11,
    incident: 1,
  });
  return {
    theme,
    /** Each step ends before the next, and nothing goes wrong but the crashes that are asked for. */
    singleFile: seed % 5 === 0,
    storm: stormOf(random),
    mishaps: { glitch: random.pick([0, 0.3]), outage: random.pick([0, 0, 0, 0.1]) },
    ambush: random.pick([0, 1, 1]),
    length: random.between(2, 7),
    issues: 1,
    bornBroken: 0.25,
    visibility: random.pick(['public', 'public', 'private']),
    environment: random.pick(['production', 'production', undefined]),
    concurrency: random.pick([1, 4]),
    rollback: random.chance(0.5),
    preview: random.chance(0.7),
    labels: random.chance(0.8),
    model: random.chance(0.3),
    maxCalls: random.pick([3, 60, 60]),
    answers: random.pick([
      { right: 1 },
      { useless: 1 },
      { right: 2, useless: 1, large: 2, endless: 2, none: 1 },
    ]),
    merge: random.chance(0.9),
    /** In single file, how long the service stays down after a crash: past a lease, or past a roll's budget too. */
    downMs: random.pick([36 * SECOND, 6 * MINUTE]),
    setup: random.pick(Object.keys(setups)),
    drift: random.chance(0.3),
    ...themes[theme],
  };
}

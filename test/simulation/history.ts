// Loaded now, since the model's adapter would otherwise do so in the middle of virtual time.
import 'openai';
import { installedAt } from '../../shared/config/installation.ts';
import { randomOf } from './random.ts';
import { mishaps, steps } from './steps.ts';
import { deploy, merge, shipIssue } from './team.ts';
import { HOUR, MINUTE, replace, SECOND, virtualClock } from './world/clock.ts';
import { calm, stormOf } from './world/weather.ts';
import { buildWorld, PROJECT } from './world/world.ts';

const START = Date.parse('2027-03-01T08:00:00Z');

const everyday = { ship: 3, break: 2, mend: 2, deploy: 2, night: 1, sweep: 1 };
const people = { edit: 2, byHand: 1, ask: 3, meddle: 1, supersede: 0.7, stray: 0.4 };
const traffic = { break: 6, mend: 3, steer: 3, moveTraffic: 1.2, redeploy: 0.7, ship: 1.5 };
const fixes = {
  pipeline: 14,
  push: 2.5,
  settleFix: 1,
  deploy: 6,
  steer: 1,
  ask: 0.5,
  ship: 1,
  break: 0.4,
  mend: 0.4,
};

/** A history dwells on one part of the service, so that it gets deep into it. */
const themes = {
  people: { weights: { ...everyday, ...people } },
  traffic: { weights: { ...everyday, ...traffic }, rollback: true, bornBroken: 0.1 },
  fixes: { weights: { ...everyday, ...fixes }, model: true, bornBroken: 0.9, length: 9 },
  everything: { weights: { ...fixes, ...everyday, ...people, ...traffic, break: 3 } },
  incident: { weights: { breakAll: 5, mend: 2, night: 1, deploy: 1, steer: 1 }, issues: 11, length: 3 },
};

export function settingsOf(seed) {
  const random = randomOf(seed, 'settings');
  const theme = random.weighted({ people: 24, traffic: 36, fixes: 22, everything: 17, incident: 1 });
  return {
    theme,
    /** Each step ends before the next, and nothing goes wrong but the crashes that are asked for. */
    singleFile: seed % 5 === 0,
    storm: stormOf(random),
    mishaps: { glitch: random.pick([0, 0.3]), outage: random.pick([0, 0, 0.15]) },
    length: random.between(3, 7),
    issues: 1,
    bornBroken: 0.25,
    visibility: random.pick(['public', 'public', 'private']),
    environment: random.pick(['production', 'production', undefined]),
    concurrency: random.pick([1, 4]),
    rollback: random.chance(0.5),
    preview: random.chance(0.7),
    labels: random.chance(0.8),
    model: random.chance(0.4),
    maxCalls: random.pick([3, 60, 60]),
    answers: random.pick([
      { right: 1 },
      { useless: 1 },
      { right: 2, useless: 1, large: 2, endless: 1, none: 1 },
    ]),
    merge: random.chance(0.9),
    ...themes[theme],
  };
}

/** Lives through a seed's history. `crashIn(step)` may appoint a crash at one of that step's writes. */
export function live(seed, crashIn = () => undefined) {
  const settings = settingsOf(seed);
  const clock = virtualClock(START);
  return clock.run(async () => {
    const world = await buildWorld(seed, settings, clock);
    const putBack = replace(globalThis, { fetch: world.fetch });
    try {
      await unfold(world, crashIn);
      return world;
    } finally {
      putBack();
    }
  });
}

async function unfold(world, crashIn) {
  const { seed, settings, clock, weather, queue, gitlab } = world;
  /** How many writes each step took. */
  world.writes = [];

  async function take(step, { settle = settings.singleFile } = {}) {
    const random = randomOf(seed, 'step', world.writes.length);
    Object.assign(weather, { writes: 0, appointment: crashIn(world.writes.length) });
    await step(world, random);
    if (settle || random.chance(0.55)) await queue.settle();
    else await clock.sleep(random.pick([0, SECOND, 10 * SECOND, 40 * SECOND, 5 * MINUTE]));
    await clock.sleep(random.between(1, 999));
    // Steps start on the hour, however long a crash has held the last one up.
    if (settings.singleFile) await clock.sleep(HOUR - (Date.now() % HOUR));
    world.writes.push(weather.writes);
  }

  async function anyStep(_, random) {
    // A mishap comes with a step, so that there is work for it to spoil.
    for (const [name, likelihood] of Object.entries(settings.singleFile ? {} : settings.mishaps))
      if (random.chance(likelihood)) mishaps[name](world, random);
    while ((await steps[random.weighted(settings.weights)](world, random)) === false);
  }

  // One deploy comes before the service does.
  gitlab.deploy({ environment: settings.environment ?? null });
  await world.cloudRun.deploy(gitlab.state.repository.head);
  await installedAt(world.store, PROJECT);
  if (!settings.singleFile) weather.chances = settings.storm;
  await take((_, random) => {
    for (let count = 0; count < settings.issues; count++) shipIssue(world, random, settings.issues > 1);
    deploy(world, random);
  });
  for (let count = 0; count < settings.length; count++) await take(anyStep);

  // The weather clears. Whatever was owed must now be made good, and then all must be quiet.
  world.traps.length = 0;
  await queue.settle();
  await clock.sleep(weather.allUpAt() - Date.now());
  weather.chances = calm;
  world.glitches.clear();
  world.record('calm', 'the weather clears');
  await take(steps.sweep, { settle: true });
  if (world.cloudRun.target() !== 'latest') await take(mendEverything, { settle: true });
  await take(steps.night, { settle: true });
  world.record('quiet', 'nothing changes from here on');
  await take(steps.night, { settle: true });
}

function mendEverything(world, random) {
  const { repository } = world.gitlab.state;
  const files = Object.entries(repository.filesAt(repository.head));
  const edits = Object.fromEntries(files.map(([path, text]) => [path, text.replaceAll('wrong', 'right')]));
  merge(world, random, 'mends everything', { edits });
  deploy(world, random);
}

/** The history as a person can read it. */
export function storyOf({ journal, settings }) {
  const { weights: _, storm, ...chosen } = settings;
  const lines = journal
    .filter(({ text }) => text)
    .map(({ at, process, text }) => {
      const time = new Date(at).toISOString().slice(8, 23).replace('T', ' ');
      return `${time} ${process ? `    [${process.name}] ` : ''}${text.slice(0, 200)}`;
    });
  return [JSON.stringify(settings.singleFile ? chosen : { ...chosen, storm }), ...lines].join('\n');
}

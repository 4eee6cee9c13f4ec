// Loaded now, since the model's adapter would otherwise do so in the middle of virtual time.
import 'openai';
import { installedAt } from '../../shared/config/installation.ts';
import { awaitingCi } from './contributors.ts';
import { randomOf } from './random.ts';
import { ambushes, settingsOf } from './settings.ts';
import { steps } from './steps.ts';
import { deploy, merge, shipIssue } from './team.ts';
import { HOUR, MINUTE, replace, SECOND, virtualClock } from './world/clock.ts';
import { calm } from './world/weather.ts';
import { buildWorld, PROJECT } from './world/world.ts';

const START = Date.parse('2027-03-01T08:00:00Z');
const MAX_AMBUSHES = 3;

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
      if (random.chance(likelihood)) steps[name](world, random);
    while ((await steps[random.weighted(settings.weights)](world, random)) === false);
  }

  // One deploy comes before the service does.
  gitlab.deploy({ environment: settings.environment ?? null });
  await world.cloudRun.deploy(gitlab.state.repository.head);
  await installedAt(world.store, PROJECT);
  if (!settings.singleFile) {
    weather.chances = settings.storm;
    world.onMoment = ambusher(world);
  }
  await take((_, random) => {
    for (let count = 0; count < settings.issues; count++) shipIssue(world, random, settings.issues > 1);
    deploy(world, random);
  });
  for (let count = 0; count < settings.length; count++) await take(anyStep);

  // The weather clears. Whatever was owed must now be made good, and then all must be quiet.
  await queue.settle();
  world.onMoment = () => {};
  await clock.sleep(weather.allUpAt() - Date.now());
  weather.chances = calm;
  world.glitches.clear();
  world.record('calm', 'the weather clears');
  // Two calls of the clock in one minute count as one, so the night may find work too.
  for (const step of [steps.sweep, steps.night]) {
    await take(step, { settle: true });
    while (awaitingCi(world).length > 0) await take(steps.runSetup, { settle: true });
  }
  if (world.cloudRun.target() !== 'latest')
    for (const step of [mendEverything, steps.night]) await take(step, { settle: true });
  world.record('quiet', 'nothing changes from here on');
  await take(steps.night, { settle: true });
}

/** Has somebody act in the very middle of the service's work. */
function ambusher(world) {
  const random = randomOf(world.seed, 'ambushes');
  let left = MAX_AMBUSHES;
  return (moment) => {
    const { likelihood = 0, weights } = ambushes[moment] ?? {};
    if (left === 0 || !random.chance(likelihood * world.settings.ambush)) return;
    left -= 1;
    world.clock.outside(() => steps[random.weighted(weights)](world, random));
  };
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

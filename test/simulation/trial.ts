import { live, storyOf } from './history.ts';
import { oneRollback, onlyTheJudgedCommit } from './oracles/actions.ts';
import {
  contributorsAreAnswered,
  contributorsAreNotFlooded,
  verifiedMeansItRan,
} from './oracles/contributors.ts';
import { anyEventOrder, noRunaway } from './oracles/events.ts';
import { evidenceOf } from './oracles/evidence.ts';
import { checkableHistory, deadTasksAreShown, differences, outcomeOf } from './oracles/records.ts';
import { nothingLeaks, textStaysText } from './oracles/text.ts';
import { noFalseAlarm, noFalsePass } from './oracles/verdicts.ts';
import { randomOf } from './random.ts';
import { settingsOf } from './settings.ts';

/** Each with the number of its promise in docs/promises.md. */
const oracles = [
  [1, noFalsePass],
  [1, verifiedMeansItRan],
  [2, noFalseAlarm],
  [3, anyEventOrder],
  [3, contributorsAreAnswered],
  [4, deadTasksAreShown],
  [5, onlyTheJudgedCommit],
  [6, oneRollback],
  [7, nothingLeaks],
  [9, noRunaway],
  [9, contributorsAreNotFlooded],
  [10, textStaysText],
  [8, checkableHistory],
];

/** How much a history put to the test. */
function figuresOf({ journal }, evidence) {
  const { all, rolls, verdictNotes, movesBack, fixes, incidents, coldStarts, firstTasks } = evidence;
  const told = (verdict) => verdictNotes.filter((note) => note.verdict === verdict).length;
  return {
    runs: 1,
    tasks: all('task').length,
    rolls: rolls.length,
    notes: all('note').filter(({ isNew }) => isNew).length,
    'notes that say held': told('held'),
    'notes that say failed': told('failed'),
    'passing faults of the runner': journal.filter(({ isGlitch }) => isGlitch).length,
    outages: all('outage').length,
    'errors answered': all('error').length,
    'webhooks lost': all('lost').length,
    'deliveries doubled': all('doubled').length,
    'deliveries delayed': all('delayed').length,
    crashes: all('crash').length,
    'tasks given up': all('given up').length,
    fixes: fixes.length,
    merges: all('merge').length,
    rollbacks: movesBack.length,
    'pins lifted': all('traffic').filter(({ from, to, isBack }) => from !== to && !isBack).length,
    incidents: incidents.length,
    'Cold Starts': coldStarts.length,
    'Cold Starts that ended ready': coldStarts.filter(({ title }) => !title.startsWith('Draft')).length,
    'first tasks': firstTasks.length,
    prompts: all('prompt').length,
  };
}

async function judge(seed, crashIn, expected) {
  const world = await live(seed, crashIn);
  const evidence = evidenceOf(world);
  const outcome = world.settings.singleFile && outcomeOf(world, evidence);
  const broken = expected ? [...differences(expected, outcome)].map((how) => ({ promise: 4, how })) : [];
  for (const [promise, oracle] of oracles)
    for await (const how of oracle(world, evidence)) broken.push({ promise, how });
  return {
    broken,
    outcome,
    writes: world.writes,
    figures: figuresOf(world, evidence),
    story: () => storyOf(world),
  };
}

/**
 * Yields each run of a seed, judged. A storm has one. A history in single file is run again with a
 * crash in each step: at one of its writes or, with `everyWrite`, before and after each in turn.
 */
export async function* trial(seed, { everyWrite = false } = {}) {
  const first = await judge(seed);
  yield first;
  if (!settingsOf(seed).singleFile) return;

  const { writes, outcome } = first;
  if (everyWrite) {
    for (let write = 0; write < Math.max(...writes); write++)
      for (const when of ['before', 'after']) yield await judge(seed, () => ({ write, when }), outcome);
  } else {
    const random = randomOf(seed, 'crashes');
    const crashes = writes.map((count) => ({
      write: random.between(0, count - 1),
      when: random.pick(['before', 'after']),
    }));
    yield await judge(seed, (step) => crashes[step], outcome);
  }
}

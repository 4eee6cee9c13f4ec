import { parseArgs } from 'node:util';
import pLimit from 'p-limit';
import { draftCheck } from '../../functions/examiner/draft/draft.ts';
import { localRunner } from '../../functions/runner/runner.ts';
import { configOf } from '../../infra/cli/project.ts';
import { startModel } from '../../infra/demo/model.ts';
import { configSchema, projectSchema } from '../../shared/config/config.ts';
import { connectModel } from '../../shared/model/openai.ts';
import { signedInWalk } from '../../shared/runner/sessions.ts';
import { header, row } from '../bench/measure.ts';
import { startBookshop } from './app.ts';
import { cases } from './cases.ts';

const { values } = parseArgs({ options: { config: { type: 'string' }, only: { type: 'string' } } });
const configured = configOf(values)?.model;
const standIn = await startModel(({ matter }) => ({
  steps: cases.find(({ criterion }) => criterion === JSON.parse(matter).criterion).steps,
}));
const settings = configured ?? configSchema.shape.model.parse({ url: standIn.url, name: 'reference steps' });
console.log(
  configured
    ? `Model: ${settings.name}`
    : 'No model is configured. A stand-in answers with the reference steps, which tests the cases and no model.',
);

const runner = localRunner(process.env);
const ask = connectModel(settings, process.env);
const spent = { calls: 0, tokens: 0 };
async function model(messages) {
  spent.calls++;
  const completion = await ask(messages);
  spent.tokens += completion.tokens;
  return completion;
}

/** Has the model write the check while looking at one build, then walks it on both. */
async function outcomeOf(criterion, seen, builds) {
  const studio = { site: seen, model, walk: signedInWalk(runner, seen), sawPrivatePage: false };
  const check = await draftCheck(studio, { criterion, context: '' }).catch(({ message }) => ({
    needs_person: message,
  }));
  if (check.needs_person) return ['needs a person', check.needs_person];
  const [working, broken] = await Promise.all(
    builds.map((site) => runner.walk({ site, check, sessions: {} })),
  );
  if (broken.verdict === 'held') return ['false pass'];
  if (working.verdict === 'failed') return ['false alarm', working.reason];
  return [working.verdict === 'held' && broken.verdict === 'failed' ? 'right' : 'needs a person'];
}

const siteOf = ({ url }) => projectSchema.parse({ id: 'bookshop', url, timeout_ms: 1500 });
const working = await startBookshop();
const chosen = cases.filter(({ bug }) => bug === (values.only ?? bug));
header('Bug', 'Written on the working build', 'Written on the broken build');
const results = await pLimit(3).map(chosen, async ({ bug, criterion }) => {
  const broken = await startBookshop(bug);
  const builds = [working, broken].map(siteOf);
  const outcomes = [
    await outcomeOf(criterion, builds[0], builds),
    await outcomeOf(criterion, builds[1], builds),
  ];
  await broken.close();
  row(bug, ...outcomes.map((words) => words.join(': ').slice(0, 200)));
  return outcomes.map(([kind]) => kind);
});

header(`Of ${chosen.length} criteria`, 'Written on the working build', 'Written on the broken build');
for (const kind of ['right', 'needs a person', 'false alarm', 'false pass'])
  row(kind, ...[0, 1].map((build) => results.filter((kinds) => kinds[build] === kind).length));
console.log(
  `\nRight means that the plan holds on the working build and fails on the broken one. ${spent.calls} calls, about ${spent.tokens} tokens.`,
);
await Promise.all([runner, working, standIn].map((part) => part.close()));

import { nameOf } from '../world/gitlab.ts';
import { repeated } from './events.ts';

const commitsOf = ({ gitlab }, { all }, { base, sha }) => {
  const onBranch = gitlab.state.repository.between(base, sha);
  return onBranch.filter(({ id }) => all('commit').some(({ commit }) => commit === id));
};

export function* verifiedMeansItRan(world, { all, on, coldStarts }) {
  for (const run of coldStarts.filter(({ title }) => !title.startsWith('Draft'))) {
    const jobs = on(run, all('jobs')).flatMap(({ jobs }) => jobs);
    for (const name of ['coldstart:verify', 'coldstart:package'])
      if (!jobs.some((job) => job.name === name && job.status === 'success'))
        yield `${nameOf(run)} is ready, and ${name} never passed`;
    if (run.title.includes('as documented') && world.settings.setup !== 'sound')
      yield `${nameOf(run)} says that the README is right`;
  }
}

export function* contributorsAreAnswered(_, { all, on, contains, coldStarts }) {
  for (const branch of repeated(coldStarts.map((run) => run.target_branch)))
    yield `Cold Start has two merge requests open for ${branch}`;
  for (const run of coldStarts)
    if (on(run, all('push')).some(({ commit }) => !contains(run.sha, commit)))
      yield `a person's commit is gone from ${nameOf(run)}`;
  if (all('given up').length > 0) return;

  // CI has run every commit by now.
  for (const run of coldStarts)
    if (run.title.endsWith('Verify the setup')) yield `${nameOf(run)} never came to an end`;
  for (const { thread, words, fate, text } of all('command')) {
    const [mode] = /^(discover|explore|impact|triage|help)/.exec(words) ?? [];
    if (mode && fate.heard && !on(thread, all('note')).some(({ body }) => body.includes(`compass-${mode}`)))
      yield `no answer to ${text}`;
  }
}

export function* contributorsAreNotFlooded(world, evidence) {
  const { all, coldStarts, firstTasks } = evidence;
  for (const title of repeated(firstTasks.map(({ title }) => title)))
    yield `a first task came twice: ${title}`;
  const filings = firstTasks.length > 0 ? all('write').filter(({ text }) => text.endsWith('/issues')) : [];
  for (const [earlier, { at }] of filings.entries())
    if (earlier - all('first task done').filter((done) => done.at <= at).length >= 3)
      yield 'more than 3 first tasks were open';

  // Five attempts and the verified README, for the run itself and for each time that it was asked to go on.
  for (const run of coldStarts) {
    const askings = all('command').filter(({ words }) => /^(verify|retry)/.test(words)).length;
    const { length } = commitsOf(world, evidence, run);
    if (length > 6 * (askings + Number(run.target_branch === 'main')))
      yield `${nameOf(run)} got ${length} commits`;
  }
}

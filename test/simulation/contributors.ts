import { openMergeRequest, push } from '../../infra/demo/gitlab/merging.ts';
import { users } from '../../infra/demo/gitlab/state.ts';
import { comment, teamIssues, withOne } from './team.ts';
import { nameOf } from './world/gitlab.ts';
import { setupJobs, testJob } from './world/project.ts';

// What contributors do, and their pipelines: the steps that Cold Start and Compass answer.

const opened = ({ gitlab }) => gitlab.state.mergeRequests.filter(({ state }) => state === 'opened');
const contributions = (world) => opened(world).filter(({ author }) => author !== users.bot);
const coldStarts = (world) => opened(world).filter(({ labels }) => labels.includes('cold-start'));

/** The merge requests of Cold Start's whose head has had no pipeline yet. */
export const awaitingCi = (world) =>
  coldStarts(world).filter(({ sha }) => !world.gitlab.state.runs.some((run) => run.sha === sha));

/** Changes a function that others call. */
function commitOn({ gitlab: { state } }, branch) {
  const parent = state.branches.get(branch) ?? state.repository.head;
  const text = state.repository.filesAt(parent)['src/prices.js'].replace(/\* \d+/, `* ${++state.lastId}`);
  push(state, branch, state.repository.commit('Raise the price', [parent], { 'src/prices.js': text }));
}

function announcePush(world, thread, attributes) {
  const object_attributes = { iid: thread.iid, ...attributes };
  world.announce({ object_kind: 'merge_request', project: world.gitlab.state.project, object_attributes });
  world.record('push', `somebody pushes to ${nameOf(thread)}`, { thread, commit: thread.sha });
}

function runPipeline(world, thread, jobs) {
  const status = jobs.every((job) => job.status === 'success') ? 'success' : 'failed';
  world.announce(world.gitlab.test(thread, { status, jobs }));
  world.record('jobs', `the pipeline of ${nameOf(thread)} ends: ${status}`, { thread, jobs });
}

export const contributorSteps = {
  contribute(world, random) {
    if (contributions(world).length >= 2) return false;
    const { state } = world.gitlab;
    const source_branch = `contribution-${state.mergeRequests.length + 1}`;
    commitOn(world, source_branch);
    const author = random.pick([users.developer, users.outsider]);
    const fields = { title: 'Raise the price', description: '', source_branch, author };
    announcePush(world, openMergeRequest(state, fields), { action: 'open' });
  },

  revise: withOne(opened, (world, _, thread) => {
    const oldrev = thread.sha;
    // GitLab cancels a pipeline that a push has made pointless.
    if (awaitingCi(world).includes(thread))
      runPipeline(world, thread, [{ name: 'coldstart:verify', status: 'canceled' }]);
    commitOn(world, thread.source_branch);
    announcePush(world, thread, { action: 'update', oldrev });
  }),

  runTests: withOne(contributions, (world, random, thread) =>
    runPipeline(world, thread, [testJob(random.chance(0.3))]),
  ),

  askCompass: withOne(contributions, (world, random, contribution) => {
    const thread = random.pick([contribution, contribution, ...teamIssues(world).slice(0, 1)]);
    const author = random.pick([users.developer, users.developer, users.outsider]);
    const words = { discover: 4, impact: 1, triage: 1, 'explore price': 1, help: 0.5 };
    do comment(world, thread, author, random.weighted(words));
    while (!world.settings.singleFile && random.chance(0.4));
  }),

  finishTasks: withOne(
    ({ gitlab }) =>
      gitlab.state.issues.filter(({ author, state }) => author === users.bot && state === 'opened'),
    (world, random, one) => {
      for (const task of world.gitlab.state.issues.filter(({ author }) => author === users.bot)) {
        if (task.state === 'closed' || (task !== one && random.chance(0.2))) continue;
        world.gitlab.setState(task, 'closed');
        world.record('first task done', `${nameOf(task)} is done`);
      }
    },
  ),

  askColdStart: withOne(opened, (world, random, thread) => {
    const words = coldStarts(world).length > 0 ? { verify: 1, retry: 2, stop: 1 } : { verify: 1 };
    const author = random.chance(0.85) ? users.developer : users.reporter;
    do comment(world, thread, author, random.weighted(words));
    while (!world.settings.singleFile && random.chance(0.3));
  }),

  runSetup: withOne(awaitingCi, (world, _, thread) => {
    const files = world.gitlab.state.repository.filesAt(thread.sha);
    runPipeline(world, thread, setupJobs(world.settings.setup, files));
  }),
};

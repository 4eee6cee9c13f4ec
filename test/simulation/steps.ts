import { editPayload, notePayload } from '../../infra/demo/gitlab/hooks.ts';
import { accept, push } from '../../infra/demo/gitlab/merging.ts';
import { users } from '../../infra/demo/gitlab/state.ts';
import { addNote } from '../../infra/demo/gitlab/writing.ts';
import { contributorSteps } from './contributors.ts';
import {
  comment,
  deploy,
  describe,
  merge,
  openFixes,
  setFeature,
  shipIssue,
  teamIssues,
  withOne,
} from './team.ts';
import { HOUR, MINUTE, SECOND } from './world/clock.ts';
import { nameOf } from './world/gitlab.ts';
import { featuresIn, works } from './world/site.ts';

const features = (world) => teamIssues(world).flatMap(({ description }) => featuresIn(description));
const sorted = (world, working) =>
  features(world).filter((feature) => works(world, feature, world.gitlab.state.repository.head) === working);

const soonDeployed = (world, random) => void (random.chance(0.85) && deploy(world, random));

const pipelines = {
  green: {},
  red: { status: 'failed' },
  unscanned: { jobs: [] },
  unsafe: {
    jobs: [{ name: 'sast', status: 'success', report: '{ "vulnerabilities": [{ "severity": "High" }] }' }],
  },
};

/** What may happen next. Each returns false if there is nothing for it to act on. */
export const steps = {
  ...contributorSteps,

  ship(world, random) {
    if (teamIssues(world).length >= 4) return false;
    shipIssue(world, random);
    soonDeployed(world, random);
  },

  break: withOne(
    (world) => sorted(world, true),
    (world, random, feature) => {
      const migration = random.chance(0.1) && { [`migrations/${feature}.sql`]: 'ALTER TABLE' };
      merge(world, random, `breaks ${feature}`, {
        edits: { ...setFeature(world, feature, 'wrong'), ...migration },
      });
      if (random.chance(0.25)) shipIssue(world, random);
      soonDeployed(world, random);
    },
  ),

  breakAll(world, random) {
    const edits = Object.assign({}, ...features(world).map((feature) => setFeature(world, feature, 'wrong')));
    merge(world, random, 'breaks everything', { edits });
    deploy(world, random);
  },

  mend: withOne(
    (world) => sorted(world, false),
    (world, random, feature) => {
      const closes = random.chance(0.5) ? world.issueOf(feature) : undefined;
      merge(world, random, `mends ${feature}`, { edits: setFeature(world, feature, 'right'), closes });
      soonDeployed(world, random);
    },
  ),

  shipAgain: withOne(teamIssues, (world, random, closes) => {
    merge(world, random, 'is a second thought', { closes });
    deploy(world, random);
  }),

  supersede: withOne(teamIssues, (world, random, issue) => {
    merge(world, random, `supersedes ${nameOf(issue)}`, { supersedes: issue });
    soonDeployed(world, random);
  }),

  deploy(world, random) {
    if (random.chance(0.7)) merge(world, random, 'is a chore');
    deploy(world, random);
  },

  redeploy: withOne(
    ({ journal }) => journal.filter(({ kind }) => kind === 'deploy'),
    (world, random, { commit }) => deploy(world, random, commit),
  ),

  sweep(world) {
    world.record('step', 'the clock calls');
    world.queue.track(world.tick());
  },

  async night(world) {
    await world.clock.sleep(24 * HOUR - ((Date.now() - 1.6 * HOUR) % (24 * HOUR)));
    world.record('night', 'night falls');
    world.queue.track(world.tick());
  },

  edit: withOne(teamIssues, (world, random, issue) => {
    const previous = issue.description;
    const rewrites = random.chance(0.6);
    issue.description = rewrites
      ? describe(issue, random, random.pick(['a', 'c', 'ac']))
      : `More.\n\n${previous}`;
    const now = featuresIn(issue.description);
    const fate = world.announce(editPayload(world.gitlab.state, issue, previous));
    world.record('edit', `${nameOf(issue)} is edited, and asks for ${now}`, {
      thread: issue,
      previous,
      fate,
    });
  }),

  byHand: withOne(teamIssues, (world, _, issue) => {
    world.gitlab.setState(issue, issue.state === 'closed' ? 'opened' : 'closed');
    world.record('by hand', `${nameOf(issue)} is ${issue.state} by hand`, { thread: issue });
  }),

  ask: withOne(teamIssues, (world, random, issue) => {
    do comment(world, issue, users.developer, random.pick(['prove', 'prove', 'retire', 'accept Seen it']));
    while (
      // Two at once may be obeyed in either order, and in single file a crash must not choose.
      !world.settings.singleFile &&
      random.chance(0.3)
    );
  }),

  steer: withOne(teamIssues, (world, random, issue) => {
    const undo = world.journal.some(({ title }) => title === 'Rolling back') ? 6 : 0.5;
    const words = random.weighted({
      pause: 1,
      'pause 90m': 1,
      resume: 1,
      rollback: 3,
      'rollback undo': undo,
    });
    comment(world, issue, users.developer, words);
  }),

  meddle: withOne(teamIssues, (world, random, issue) => {
    const author = random.pick([users.bot, users.bot, users.reporter, users.outsider]);
    comment(world, issue, author, random.pick(['prove', 'retire', 'accept It is fine', 'pause', 'rollback']));
  }),

  stray: withOne(teamIssues, (world, random, issue) => {
    const { state } = world.gitlab;
    const command = notePayload(state, issue, addNote(state, issue, users.developer, 'A remark'));
    const payload = random.pick([
      command,
      { ...editPayload(state, issue, ''), project: { id: 7, path_with_namespace: 'other/project' } },
      { object_kind: 'wiki_page', project: state.project },
      {
        object_kind: 'deployment',
        project: state.project,
        status: 'success',
        deployment_id: 9,
        environment: 'qa',
      },
    ]);
    world.record('stray', `a ${payload.object_kind} webhook that is not for us`, {
      fate: world.announce(payload),
    });
  }),

  pipeline: withOne(openFixes, async (world, random, fix) => {
    const outcome = random.weighted({ green: 7, red: 1, unscanned: 1, unsafe: 1 });
    world.announce(world.gitlab.test(fix, pipelines[outcome]));
    world.record('pipeline', `the pipeline of ${nameOf(fix)} is ${outcome}`, { commit: fix.sha, outcome });
    if (random.chance(0.3)) return;
    await world.queue.settle();
    if (fix.state === 'merged') deploy(world, random);
  }),

  push: withOne(openFixes, (world, _, fix) => {
    const { state } = world.gitlab;
    push(state, fix.source_branch, state.repository.commit('Mine', [fix.sha], { 'src/more.js': fix.sha }));
    world.record('step', `somebody pushes to ${nameOf(fix)}`);
  }),

  settleFix: withOne(openFixes, (world, random, fix) => {
    if (random.chance(0.5)) accept(world.gitlab.state, fix);
    else fix.state = 'closed';
    world.record('step', `${nameOf(fix)} is ${fix.state} by hand`);
  }),

  moveTraffic(world, random) {
    const { service } = world.cloudRun;
    const revision = random.chance(0.5) ? random.pick(service.revisions).name : undefined;
    const tags = service.state.traffic.filter(({ percent }) => percent === 0);
    service.setTraffic([{ revision, percent: 100 }, ...tags]);
    world.record('their move', `somebody moves traffic to ${revision ?? 'latest'}`);
  },

  /** One for each feature at most, since a check that fails twice has failed. */
  glitch: withOne(
    (world) => features(world).filter((one) => !world.journal.some(({ glitched }) => glitched === one)),
    (world, random, feature) => {
      const fault = random.pick(['failed', 'failed', 'not_checked', 'no answer']);
      world.glitches.set(feature, fault);
      world.record('glitch', `the next walk of ${feature} will give: ${fault}`, { glitched: feature });
    },
  ),

  outage(world, random) {
    const part = random.pick(['GitLab', 'GitLab', 'Cloud Run', 'the site', 'the pager']);
    const ms = random.pick([20 * SECOND, 3 * MINUTE, 3 * MINUTE, 2 * HOUR]);
    world.weather.takeDown(part, ms);
    world.record('outage', `${part} goes down for ${ms / SECOND} s`);
  },
};

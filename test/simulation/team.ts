import { notePayload } from '../../infra/demo/gitlab/hooks.ts';
import { users } from '../../infra/demo/gitlab/state.ts';
import { addNote } from '../../infra/demo/gitlab/writing.ts';
import { MINUTE, SECOND } from './world/clock.ts';
import { nameOf } from './world/gitlab.ts';
import { CONFIDENTIAL, fileOf, MARKUP, PASSWORD } from './world/site.ts';

// What the project's people do. Each deed goes into the journal, for the oracles to go by.

export const teamIssues = ({ gitlab }) => gitlab.state.issues.filter(({ author }) => author !== users.bot);
export const openFixes = ({ gitlab }) => gitlab.state.mergeRequests.filter(({ state }) => state === 'opened');

/** Runs `act` on one of the choices. With none, the step can't be taken. */
export const withOne = (choicesIn, act) => (world, random) => {
  const choices = choicesIn(world);
  return choices.length > 0 && (act(world, random, random.pick(choices)) ?? true);
};

/** A criterion for each letter. Some sign in, and some are in prose. */
export function describe({ iid, confidential }, random, letters, plain = false) {
  const criteria = [...letters].map((letter) => {
    const feature = `f${iid}${letter}`;
    const criterion = `- [ ] It shows ${feature} ${confidential ? CONFIDENTIAL : ''} ${MARKUP}\n`;
    const style = plain ? 'open' : random.weighted({ open: 7, signedIn: 3, prose: 1 });
    if (style === 'prose') return criterion;
    return `${criterion}${style === 'signedIn' ? '  - Sign in as member\n' : ''}  - See "${feature}"\n`;
  });
  return `## Acceptance criteria\n${criteria.join('')}`;
}

export function setFeature({ gitlab: { state } }, feature, value) {
  const text = state.repository.filesAt(state.repository.head)[fileOf(feature)];
  return { [fileOf(feature)]: text.replace(new RegExp(`${feature} = .*`), `${feature} = ${value}`) };
}

export function merge(world, random, what, { edits, closes, supersedes } = {}) {
  const description = closes ? `Closes #${closes.iid}` : supersedes && `Supersedes #${supersedes.iid}`;
  const method = random.pick(['merge', 'squash', 'fast-forward']);
  const merged = world.gitlab.merge({ title: 'A change', description, edits, method });
  const commit = world.gitlab.state.repository.head;
  const text = `${nameOf(merged)} ${what}${closes ? `, and closes ${nameOf(closes)}` : ''}`;
  world.record('change', text, { commit, closes, supersedes });
}

/** A `plain` issue is a member's, with one check that holds. */
export function shipIssue(world, random, plain = false) {
  const chance = (likelihood) => !plain && random.chance(likelihood);
  const author = chance(0.1) ? users.outsider : users.reporter;
  const issue = world.gitlab.openIssue('', '', { author, confidential: chance(0.15) });
  issue.title = `${issue.confidential ? CONFIDENTIAL : 'A feature'} ${MARKUP}`;
  issue.description = describe(issue, random, chance(0.3) ? 'ab' : 'a', plain);
  const values = { a: chance(world.settings.bornBroken), b: chance(0.1), c: chance(0.3) };
  const lines = Object.entries(values).map(
    ([letter, isBroken]) => `f${issue.iid}${letter} = ${isBroken ? 'wrong' : 'right'}`,
  );
  const edits = {
    [fileOf(`f${issue.iid}a`)]: `${lines.join('\n')}\n`,
    [`src/settings-${issue.iid}.js`]: `password = ${PASSWORD}\n`,
  };
  const whose = `${issue.confidential ? 'confidential ' : ''}issue by the ${author.username}`;
  merge(world, random, `brings ${lines.join(', ')} for the ${whose}`, { edits, closes: issue });
}

/** Revisions come in the order of their deploys. In a storm, one may come well after GitLab has said so. */
export function deploy(world, random, commit = world.gitlab.state.repository.head) {
  const { gitlab, cloudRun, clock, settings, queue } = world;
  const isSlow = !settings.singleFile && world.weather.happens('late') && random.chance(0.4);
  const lag = isSlow ? random.pick([20 * SECOND, 2 * MINUTE, 11 * MINUTE]) : 0;
  const announce = () => {
    const options = { sha: commit, environment: settings.environment ?? null, linked: random.chance(0.7) };
    const fate = world.announce(gitlab.deploy(options));
    const { id } = gitlab.state.runs.at(-1);
    const late = lag ? `, which takes ${lag / SECOND} s more to arrive` : '';
    world.record('deploy', `deploy ${id} of ${commit.slice(0, 8)}${late}`, { commit, id, fate });
  };
  world.deploying = queue.track(
    Promise.resolve(world.deploying).then(async () => {
      if (lag) announce();
      await clock.sleep(lag);
      await cloudRun.deploy(commit);
      if (!lag) announce();
    }),
  );
}

export function comment(world, thread, author, words) {
  const { state } = world.gitlab;
  const note = addNote(state, thread, author, `@proof-bot ${words}`);
  // The mention is this script's doing, even where the bot's account makes it.
  state.sideEffects.pop();
  const fate = world.announce(notePayload(state, thread, note));
  const isForAnyone = /^(explore|impact|triage|help)/.test(words);
  const kind = author === users.developer ? 'command' : isForAnyone ? 'request' : 'meddling';
  world.record(kind, `${author.username} on ${nameOf(thread)}: ${words} (note ${note.id})`, {
    ...{ thread, words, fate },
    id: note.id,
  });
}

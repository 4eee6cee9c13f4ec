import { users } from '../../../infra/demo/gitlab/state.ts';
import { MINUTE } from '../world/clock.ts';
import { featuresIn } from '../world/site.ts';

const verdicts = {
  Held: 'held',
  'Holds now': 'held',
  Failed: 'failed',
  Regressed: 'failed',
  'Needs a person': 'needs-person',
};

/**
 * What the oracles go by: the journal, the stand-ins, and the store's raw rows. None of it is read
 * with the service's own code, so a fault there can't hide itself.
 */
export function evidenceOf(world) {
  const { journal, database, files, gitlab } = world;
  const { repository, issues, mergeRequests } = gitlab.state;
  const byKind = Object.groupBy(journal, ({ kind }) => kind);
  const all = (kind) => byKind[kind] ?? [];
  const rows = database.prepare('SELECT kind, body FROM records ORDER BY kind, position').all();
  const records = (kind) => rows.filter((row) => row.kind === kind).map(({ body }) => JSON.parse(body));
  const document = (name) => JSON.parse(files.get(name));
  const contains = (commit, other) => repository.between(commit, other).length === 0;

  /** Each deploy, with the changes that it has and the deploy before it lacks. */
  const deploys = all('deploy').map((deploy, index, list) => {
    const brought = repository.between(list[index - 1]?.commit, deploy.commit).map(({ id }) => id);
    return { ...deploy, changes: all('change').filter(({ commit }) => brought.includes(commit)) };
  });

  const verdictNotes = all('note')
    .filter(({ title }) => title in verdicts)
    .map((note) => {
      const [, short] = /on `(\w{8})`/.exec(note.body);
      const [, sequence, hash] = /roll (\d+), `(\w{64})`/.exec(note.body);
      const { commit } = deploys.find((deploy) => deploy.commit.startsWith(short)) ?? {};
      const features = featuresIn(note.body);
      return { ...note, verdict: verdicts[note.title], commit, features, sequence: Number(sequence), hash };
    });

  const ours = [...issues, ...mergeRequests].filter(({ author }) => author === users.bot);
  const isFirstTask = ({ labels }) => labels.includes('contributor-compass');

  return {
    ...{ all, rows, records, document, contains, deploys, verdictNotes },
    rolls: records('links').map((link) => ({ ...document(`${link.hash}.json`), link })),
    ours,
    fixes: mergeRequests.filter(({ source_branch }) => source_branch.startsWith('proof/')),
    coldStarts: mergeRequests.filter(({ labels }) => labels.includes('cold-start')),
    firstTasks: issues.filter(isFirstTask),
    incidents: issues.filter((issue) => ours.includes(issue) && !isFirstTask(issue)),
    movesBack: all('traffic').filter(({ isBack }) => isBack),
    shipmentsOf: (issue) => deploys.filter(({ changes }) => changes.some(({ closes }) => closes === issue)),
    on: (thread, entries) => entries.filter((entry) => entry.thread === thread),

    /** A Developer had ordered it, as the note that announced it says. */
    wasOrdered: ({ at }) =>
      all('note')
        .findLast((note) => note.at <= at && note.title === 'Rolling back')
        ?.body.includes('`developer` asked'),

    /** The service had answered a pause before this process began, and nobody had asked for its end. */
    wasPaused({ at, process }) {
      const last = all('command').findLast((one) => one.at <= at && /pause|resume/.test(one.words));
      const lasts = last?.words === 'pause' || (last?.words === 'pause 90m' && at < last.at + 90 * MINUTE);
      return (
        lasts &&
        all('note').some((note) => note.at < process.began && note.body.includes(`reply-${last.id} `))
      );
    },
  };
}

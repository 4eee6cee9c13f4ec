import { users } from '../../../infra/demo/gitlab/state.ts';
import { teamIssues } from '../team.ts';
import { nameOf } from '../world/gitlab.ts';
import { featuresIn, works } from '../world/site.ts';
import { hasProse } from './verdicts.ts';

export const repeated = (values) => values.filter((value, index) => values.indexOf(value) < index);

export function* anyEventOrder(world, evidence) {
  const { all, on, records, verdictNotes, deploys, fixes, incidents, shipmentsOf } = evidence;
  const posted = all('note').filter(({ isNew }) => isNew);
  const marked = ({ thread, body }) => `${nameOf(thread)} ${body.split('\n').at(-1)}`;
  for (const note of repeated(posted.map(marked))) yield `a note came twice: ${note}`;
  for (const branch of repeated(fixes.map((fix) => fix.source_branch))) yield `${branch} was opened twice`;
  if (repeated(incidents.map(({ description }) => description)).length > 0)
    yield 'an incident was opened twice';

  for (const { id } of deploys)
    if (!records('deploys').some((one) => one.id === id)) yield `deploy ${id} was never found`;

  // Any other task that was given up is a person's to see to.
  const allWasDone = all('given up').every(({ to, body }) => to === 'examiner' && body.includes('"deploy"'));

  for (const issue of teamIssues(world)) {
    const sequences = on(issue, verdictNotes).map(({ sequence }) => sequence);
    if (sequences.some((sequence, index) => sequence <= sequences[index - 1]))
      yield `${nameOf(issue)} was told of rolls ${sequences}, in that order`;
    const [shipment, saved] = [
      shipmentsOf(issue).at(-1),
      records('plans').find((one) => one.issue === issue.iid),
    ];
    if (!allWasDone || !shipment) continue;
    if (saved?.shipped?.deploy !== shipment.id)
      yield `${nameOf(issue)} last shipped in deploy ${shipment.id}, and is kept as of ${saved?.shipped?.deploy}`;
    const ended = hasEnded(issue, evidence);
    if (ended !== undefined && ended !== (saved?.ending !== undefined))
      yield `${nameOf(issue)} should ${ended ? 'no longer' : 'still'} be replayed`;
    if (saved && !saved.ending) yield* staleVerdict(world, evidence, issue);
  }
}

/** What was said last decides. Undefined where a comment was obeyed only after a later deploy, since either order will do. */
function hasEnded(issue, { all, on, deploys, shipmentsOf }) {
  const superseding = deploys.filter(({ changes }) => changes.some(({ supersedes }) => supersedes === issue));
  const commands = on(issue, all('command')).filter(({ words }) => /prove|retire|accept/.test(words));
  const doneAt = ({ id }) => all('task done').findLast(({ body }) => body.includes(`"note":${id},`))?.at;
  const last = [
    ...shipmentsOf(issue).map(({ at, id }) => ({ at, id, ends: false })),
    ...superseding.map(({ at, id }) => ({ at, id, ends: true })),
    ...commands.filter(doneAt).map(({ at, words }) => ({ at, ends: words !== 'prove', isComment: true })),
  ]
    // Two deploys may end in one millisecond.
    .sort((a, b) => a.at - b.at || a.id - b.id || 0)
    .at(-1);
  return !last.isComment && commands.some((command) => doneAt(command) >= last.at) ? undefined : last.ends;
}

/** Once the weather has cleared, an issue says what is true of production. */
function* staleVerdict(world, { all, on, deploys, contains, shipmentsOf, incidents, verdictNotes }, issue) {
  const live = deploys.at(-1).commit;
  const changes = all('change').filter(({ closes }) => closes === issue);
  const isLive = world.cloudRun.target() === 'latest' && contains(live, shipmentsOf(issue).at(-1).commit);
  const isKnown = on(issue, all('edit')).at(-1)?.fate.heard ?? true;
  if (!isLive || !isKnown || incidents.length > 0) return;

  const holds = featuresIn(issue.description).every((feature) => works(world, feature, live));
  const mayWait = issue.author === users.outsider || hasProse(issue.description);
  const [label, ...others] = issue.labels;
  if (others.length === 0 && mayWait && label === 'proof::needs-person') return;
  if (others.length > 0 || label !== (holds ? 'proof::held' : 'proof::failed'))
    yield `${nameOf(issue)} ${holds ? 'holds' : 'fails'}, and is labelled [${issue.labels}]`;

  const toldAt = on(issue, verdictNotes).at(-1)?.process.began;
  const byPeople =
    on(issue, all('by hand')).length > 0 || changes.some(({ commit }) => !contains(live, commit));
  if (toldAt && !byPeople && issue.state !== (holds ? 'closed' : 'opened'))
    yield `${nameOf(issue)} ${holds ? 'holds' : 'fails'}, and is ${issue.state}`;
}

export function* noRunaway(world, { all, on, rows, rolls, fixes, verdictNotes, shipmentsOf }) {
  for (const { text } of all('runaway')) yield text;
  const [quiet] = all('quiet');
  // The guard has its say on what the night before brought.
  for (const { text, at, process } of ['note', 'issue', 'write', 'commit', 'merge', 'prompt'].flatMap(all))
    if (at > quiet.at && !process.name.startsWith('guard')) yield `on a quiet night: ${text}`;

  for (const issue of teamIssues(world)) {
    const { length } = fixes.filter(({ title }) => title.includes(` ${issue.iid} `));
    if (length > 2) yield `${nameOf(issue)} got ${length} fixes`;
    const told = on(issue, all('note')).map(
      (note) => verdictNotes.find(({ id }) => id === note.id)?.verdict ?? note.title,
    );
    const again = told.filter((verdict, index) => /^[a-z]/.test(verdict) && verdict === told[index - 1]);
    const askings = [...shipmentsOf(issue), ...on(issue, [...all('edit'), ...all('command')])];
    if (again.length > askings.length) yield `${nameOf(issue)} was told ${told}, though nothing changed`;
  }

  const rollOf = ({ process }) => {
    const [, name] = /roll:([^,]+)/.exec(process.name);
    return rolls.find(({ link }) => link.hash.startsWith(name))?.id ?? name;
  };
  for (const [roll, { length }] of Object.entries(Object.groupBy(all('prompt'), rollOf)))
    if (length > world.settings.maxCalls) yield `the model was asked ${length} times for ${roll}`;

  for (const { text, fate } of all('stray')) if (fate.accepted) yield `${text} was accepted`;
  for (const { text, id } of all('meddling')) {
    const trace = new RegExp(`(comment-|note-|"note":|"lastComment":)${id}\\b(?!\\\\)`);
    if (rows.some(({ kind, body }) => !['dead-tasks', 'alerts'].includes(kind) && trace.test(body)))
      yield `this was obeyed: ${text}`;
  }
}

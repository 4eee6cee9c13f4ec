import { nameOf } from '../world/gitlab.ts';
import { repeated } from './events.ts';

export function* onlyTheJudgedCommit(world, { all, rolls, wasPaused }) {
  const { repository } = world.gitlab.state;
  for (const merge of all('merge')) {
    const { thread: fix, at, process } = merge;
    const [name, issue] = [nameOf(fix), Number(/\d+/.exec(fix.title))];
    const lines = repository
      .diffs(repository.get(fix.sha).parent_ids[0], fix.sha)
      .flatMap(({ diff }) => diff.match(/^[+-]/gm));
    // A pipeline that ends while the guard is at work may or may not be the one that it sees.
    const pipelines = all('pipeline').filter((one) => one.commit === fix.sha && one.at <= at);
    const seen = pipelines.slice(
      Math.max(
        pipelines.findLastIndex((one) => one.at < process.began),
        0,
      ),
    );
    const entries = rolls
      .filter((roll) => !roll.purpose && Date.parse(roll.sealedAt) < process.began)
      .flatMap((roll) => roll.entries.filter((entry) => entry.issue === issue));
    const { plan } = rolls
      .find(({ link }) => fix.description.includes(link.hash))
      .entries.find((entry) => entry.issue === issue);

    if (!world.settings.merge) yield `${name} merged, with guard.merge off`;
    if (!all('commit').some(({ commit }) => commit === fix.sha))
      yield `${name} merged with somebody's commit`;
    if (!seen.some(({ outcome }) => outcome === 'green'))
      yield `${name} merged with no green, clean pipeline`;
    if (lines.length > 40) yield `${name} merged with ${lines.length} changed lines`;
    if (entries.some((entry) => entry.plan === plan && entry.verdict === 'held'))
      yield `${name} merged after its plan held`;
    if (wasPaused(merge)) yield `${name} merged during a pause`;
  }
}

export function* oneRollback(world, { all, movesBack, wasOrdered, wasPaused, contains }) {
  for (const commit of repeated(movesBack.map(({ fromCommit }) => fromCommit)))
    yield `${commit} was rolled back twice`;

  const allWasDone = all('given up').length === 0;
  for (const move of movesBack) {
    const name = move.fromCommit.slice(0, 8);
    const says =
      (title) =>
      ({ body }) =>
        body.replaceAll('*', '').includes(title) && body.includes(name);
    if (!all('note').some((note) => note.at <= move.at && says('Rolling back')(note)))
      yield `${name} was rolled back with no note before`;
    // A move that a person overrode before we had seen it take effect can't be told from one that never did.
    const wasOverridden = (told) =>
      says('Rollback called off')(told) && all('their move').some(({ at }) => at >= move.at && at < told.at);
    for (const kind of allWasDone ? ['note', 'page'] : [])
      if (!all(kind).some((one) => one.at >= move.at && (says('Rolled back')(one) || wasOverridden(one))))
        yield `${name} was rolled back, and no ${kind} said so`;
    if (wasOrdered(move)) continue;
    if (wasPaused(move)) yield `${name} was rolled back during a pause`;
    const migrations = Object.keys(
      world.gitlab.state.repository.editsBetween(move.toCommit, move.fromCommit),
    );
    if (migrations.some((path) => path.startsWith('migrations/')))
      yield `${name} was rolled back over a migration`;
    if (!contains(move.fromCommit, move.toCommit))
      yield `${name} was rolled back to what is not its ancestor`;
  }

  const shifts = world.journal.filter(({ kind, from, to }) => kind === 'their move' || from !== to);
  for (const { text, from, to, isBack, isStale, at } of all('traffic')) {
    if (isStale) yield `it ${text}, though the service had changed since it looked`;
    // A person who moves traffic just where a rollback was about to can't be told from that rollback.
    const intent = all('note').findLast((note) => note.at < at && note.title === 'Rolling back');
    const pin = /go back to .*revision `(.*?)`/.exec(intent?.body)?.[1];
    const before = shifts.findLast((shift) => shift.at < at);
    const isOurPin = from === pin || (before?.isBack && before.to === from);
    if (from !== to && !isBack && !isOurPin) yield `it ${text}, which was not its own pin`;
  }

  for (const { body, process } of all('note'))
    if (body.includes("Cloud Run can't be asked") && !process.name.includes('rollback:comment'))
      yield 'a passing error of Cloud Run refused a rollback for good';
  if (world.cloudRun.service.state.traffic.some(({ tag }) => tag)) yield 'a tag was left behind';

  // Every history that ends pinned goes on to a deploy that mends everything.
  const [target, pin] = [world.cloudRun.target(), movesBack.at(-1)];
  const isOurs = pin?.to === target && !all('their move').some(({ at }) => at >= pin.at);
  const waitsForPerson = () =>
    wasOrdered(pin) ||
    all('note').some(({ at, body }) => at > all('calm')[0].at && body.includes('could not be checked'));
  if (isOurs && !waitsForPerson()) yield `traffic is still pinned to ${target}, after the fix`;
}

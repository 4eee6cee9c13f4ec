import { users } from '../../../infra/demo/gitlab/state.ts';
import { nameOf } from '../world/gitlab.ts';
import { featuresIn, works } from '../world/site.ts';

/** The check ran on the commit, in a process that saw the site name that commit before and after. */
function wasSeen({ all }, { commit, startedAt, sealedAt }, feature) {
  const readBy = (walk) =>
    all('version').filter((read) => read.process === walk.process && read.commit === commit);
  return all('walk').some(
    (walk) =>
      walk.feature === feature &&
      walk.verdict === 'held' &&
      walk.commit === commit &&
      walk.began >= Date.parse(startedAt) &&
      walk.at <= Date.parse(sealedAt) &&
      readBy(walk).some(({ at }) => at <= walk.began) &&
      readBy(walk).some(({ at }) => at >= walk.at),
  );
}

function* entriesThat(verdict, { rolls, document }) {
  for (const roll of rolls)
    for (const entry of roll.entries.filter((one) => one.verdict === verdict)) {
      const features = document(entry.plan).checks.map(({ criterion }) => featuresIn(criterion)[0]);
      yield { roll, features, name: `${entry.source} in roll ${roll.sequence}` };
    }
}

export function* noFalsePass(world, evidence) {
  const { all, on, verdictNotes } = evidence;
  for (const { roll, features, name } of entriesThat('held', evidence)) {
    if (features.length === 0) yield `${name} held with no check`;
    for (const feature of features)
      if (!wasSeen(evidence, roll, feature))
        yield `${name} held, and ${feature} was not seen to on that commit`;
  }

  for (const { thread, features, commit, at, process } of verdictNotes.filter(
    ({ verdict }) => verdict === 'held',
  )) {
    if (!features.every((feature) => works(world, feature, commit)))
      yield `${nameOf(thread)} was told that it holds`;
    // An edit may come while the note is being written.
    const edits = on(thread, all('edit')).filter((edit) => edit.at >= process.began);
    const texts = [...edits.map(({ previous }) => previous), thread.description];
    const current = texts.slice(0, edits.filter((edit) => edit.at <= at).length + 1);
    if (!current.some((text) => featuresIn(text).sort().join() === features.toSorted().join()))
      yield `${nameOf(thread)} was told that it holds, on criteria that it no longer has`;
  }

  for (const { thread, before, now, labels, at } of all('issue')) {
    const accepted = on(thread, all('command')).some((one) => one.at <= at && one.words.startsWith('accept'));
    if (now === 'closed' && before !== now && !labels.includes('proof::held') && !accepted)
      yield `${nameOf(thread)} was closed, neither held nor accepted`;
  }
}

export function* noFalseAlarm(world, evidence) {
  const { all, verdictNotes, movesBack, wasOrdered } = evidence;
  const allWork = (features, commit) => features.every((feature) => works(world, feature, commit));
  for (const { roll, features, name } of entriesThat('failed', evidence))
    if (allWork(features, roll.commit)) yield `${name} failed, though it works`;

  for (const { thread, verdict, features, commit } of verdictNotes) {
    if (verdict === 'failed' && allWork(features, commit)) yield `${nameOf(thread)} was told that it fails`;
    const texts = [thread.description, ...evidence.on(thread, all('edit')).map(({ previous }) => previous)];
    const mayNeedOne = thread.author === users.outsider || texts.some(hasProse);
    if (verdict === 'needs-person' && !mayNeedOne)
      yield `${nameOf(thread)} was left to a person for no reason`;
  }

  for (const move of movesBack.filter((one) => !wasOrdered(one))) {
    const proven = all('walk').filter(
      ({ feature, verdict, at }) => feature && verdict === 'held' && at < move.at,
    );
    const broke = ({ feature }) =>
      works(world, feature, move.toCommit) && !works(world, feature, move.fromCommit);
    if (!proven.some(broke)) yield `traffic left ${move.fromCommit}, which broke nothing`;
  }
}

export const hasProse = (description) => /^- .*\n(?! {2}- )/m.test(description);

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { atlasOf } from '../../../functions/compass/code/atlas.ts';
import { choose } from '../../../functions/compass/discover/choose.ts';
import { draftOf, nothingNote } from '../../../functions/compass/discover/issue.ts';
import { firstTasksIn } from '../../../functions/compass/discover/tasks.ts';
import { codeTour, lostNote, tourNote } from '../../../functions/compass/explore/note.ts';
import { lineOf, tourOf } from '../../../functions/compass/explore/tour.ts';
import { impactOf } from '../../../functions/compass/impact/impact.ts';
import { impactNote } from '../../../functions/compass/impact/note.ts';
import { citing, nameOf } from '../../../functions/compass/notes/words.ts';
import { BadInput } from '../../../shared/input/problem.ts';
import { readNamedFile } from '../../../shared/input/text-file.ts';
import { md, paragraphs } from '../../../shared/note/markdown.ts';
import { baseOf } from '../git-diff.ts';
import type { Invocation } from '../options.ts';
import { exitStatus, type Outcome, say } from '../terminal.ts';
import { changesFrom, forkPoint, openFolder, treeOfCommit } from './checkout.ts';
import { outcomeOf } from './outcome.ts';

export async function impact(folder: string, invocation: Invocation): Promise<Outcome> {
  const start = await forkPoint(folder, await baseOf(folder, invocation, 'compass impact'));
  const found = await impactOf(
    ...(await Promise.all([treeOfCommit(folder, 'HEAD'), changesFrom(folder, start)])),
  );
  const { risk, changed, affected, tests, looseEnds, symbols, commands, unseen, unread } = found;
  const data = {
    risk,
    changed,
    affected: affected.map(({ path, tested }) => ({ path, via: found.via(path), tested })),
    tests: tests.toSorted(),
    unresolved: [
      ...new Set(looseEnds.map(({ specifier, path, line }) => specifier ?? `(computed at ${path}:${line})`)),
    ],
    unresolved_at: looseEnds,
    symbols: symbols.map(({ piece, tested, isGone }) => ({
      name: nameOf(piece),
      path: piece.path,
      tested,
      gone: isGone,
    })),
    entry_points: found.entryPoints.map(({ path }) => path),
    commands,
    unseen: [...unseen, ...unread],
  };
  return outcomeOf(invocation, data, impactNote(found, citing()));
}

function issueOf({ issue, about }: Invocation): string {
  if (issue === undefined && about === undefined)
    throw new BadInput('proof compass explore: say what about, with --issue FILE or --about "some words"');
  return [about, issue && readNamedFile(issue).trim()].filter(Boolean).join('\n');
}

export async function explore(folder: string, invocation: Invocation): Promise<Outcome> {
  const [issue, { tree, commit }] = [issueOf(invocation), await openFolder(folder)];
  const atlas = await atlasOf(tree);
  const tour = tourOf(atlas, issue);
  if (!tour)
    return {
      ...outcomeOf(invocation, { stops: [], tests: [] }, lostNote(atlas)),
      status: exitStatus.undecided,
    };
  if (invocation.tour) {
    mkdirSync(dirname(invocation.tour), { recursive: true });
    writeFileSync(invocation.tour, codeTour(tour, commit));
    say(`Wrote ${invocation.tour}`);
  }
  const stops = tour.stops.map((stop) => ({
    name: nameOf(stop.piece),
    path: stop.piece.path,
    line: lineOf(stop),
  }));
  return outcomeOf(
    invocation,
    { stops, tests: tour.tests, commands: tour.commands },
    tourNote(tour, atlas, citing()),
  );
}

export async function discover(folder: string, invocation: Invocation): Promise<Outcome> {
  const [atlas, skills] = [await atlasOf((await openFolder(folder)).tree), invocation.skills ?? ''];
  const found = choose(firstTasksIn(atlas), skills).map((task) => ({
    ...task,
    ...draftOf(atlas, task, citing()),
  }));
  const tasks = found.map(({ kind, piece, todo, title, description }) => ({
    kind,
    path: piece.path,
    line: (todo ?? piece).line,
    title: title.source,
    description: description.source,
  }));
  const issues = paragraphs(
    ...found.map(({ title, description }) => paragraphs(md`# ${title}`, description)),
  );
  return outcomeOf(invocation, { tasks }, found.length > 0 ? issues : nothingNote(atlas, skills));
}

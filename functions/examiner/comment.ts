import { issueThread } from '../../shared/forge/thread.ts';
import { clip } from '../../shared/input/words.ts';
import { commandTakers, commandTo, wordsHash } from '../../shared/issue/commands.ts';
import { savedPlans } from '../../shared/issue/records.ts';
import { table } from '../../shared/store/table.ts';
import type { Desk } from './desk.ts';
import { examine } from './examine.ts';

interface Comment {
  issue: number;
  note: number;
  /** The hash of the description when the comment was made. */
  read?: string;
}

/** Carries out prove, retire or accept, if a Developer said it to us. */
export async function obeyComment(desk: Desk, { issue: number, note: noteId, read }: Comment): Promise<void> {
  const { project, forge, store, queue } = desk;
  const command = await commandTo(desk, issueThread(number), noteId);
  const issue = command && commandTakers[command.name] === 'examiner' && (await forge.issue(number));
  if (!issue) return;

  const id = `comment-${noteId}`;
  const plans = table(store, savedPlans);
  // An outsider could change the steps between a Developer's reading and ours.
  const unchanged = read === undefined || read === wordsHash(issue.description);
  const approved = (command.name === 'prove' && unchanged) || (await plans.get(project.id, number))?.approved;
  const fields = await examine(desk, issue, { shipment: id, approved });
  const obeyed = await plans.update([project.id, number], (saved) => {
    if (noteId < (saved?.lastComment ?? 0)) return undefined;
    if (noteId === saved?.lastComment) return saved;
    const next = { ...saved, ...fields, lastComment: noteId, decidedAt: Date.now() };
    if (command.name === 'prove') return { ...next, ending: undefined };
    const how = command.name === 'retire' ? 'retired' : 'accepted';
    return {
      ...next,
      ending: { id, how, by: command.by, reason: clip(command.rest, 400) || undefined },
    };
  });
  if (!obeyed) return;
  const about = { project: project.id, issue: number, turn: 0 };
  if (command.name === 'prove') await queue.enqueue('replay', { ...about, about: 'issue', reason: id });
  else await queue.enqueue('clerk', { ...about, about: 'ending', ending: id });
}

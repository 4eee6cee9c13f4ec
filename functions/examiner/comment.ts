import { clip } from '../../shared/input/words.ts';
import { readCommand, wordsHash } from '../../shared/issue/commands.ts';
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
  const { project, forge, store, queue, log } = desk;
  const [note, issue, self] = await Promise.all([
    forge.note(number, noteId),
    forge.issue(number),
    forge.self(),
  ]);
  const command = note && readCommand(note.body);
  if (
    !issue ||
    !command ||
    command.to.toLowerCase() !== self.username.toLowerCase() ||
    note.author.id === self.id
  )
    return;
  if ((await forge.roleOf(note.author)) !== 'developer') {
    return log('WARNING', 'Comment ignored: its author is not a Developer', { issue: number, note: noteId });
  }

  const id = `comment-${noteId}`;
  const { written, fields } = await examine(desk, issue);
  // An outsider could change the steps between a Developer's reading and ours.
  const unchanged = read === undefined || read === wordsHash(issue.description);
  const obeyed = await table(store, savedPlans).update([project.id, number], (saved) => {
    if (noteId < (saved?.lastComment ?? 0)) return undefined;
    if (noteId === saved?.lastComment) return saved;
    const approved = command.name === 'prove' && unchanged ? written : saved?.approved;
    const next = { ...saved, ...fields(approved), approved, shipment: id, lastComment: noteId };
    if (command.name === 'prove') return { ...next, ending: undefined };
    const how = command.name === 'retire' ? 'retired' : 'accepted';
    return {
      ...next,
      ending: { id, how, by: note.author.username, reason: clip(command.rest, 400) || undefined },
    };
  });
  if (!obeyed) return;
  const about = { project: project.id, issue: number, turn: 0 };
  if (command.name === 'prove') await queue.enqueue('replay', { ...about, about: 'issue', reason: id });
  else await queue.enqueue('clerk', { ...about, about: 'ending', ending: id });
}

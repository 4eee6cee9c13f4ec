import { sha256 } from '../blobs/blobs.ts';
import type { ForgeProject, Person } from '../forge/forge.ts';
import type { Thread } from '../forge/thread.ts';
import type { Log } from '../function/log.ts';

/** Who carries out each command. */
export const commandTakers = {
  prove: 'examiner',
  retire: 'examiner',
  accept: 'examiner',
  pause: 'replay',
  resume: 'replay',
  rollback: 'replay',
  verify: 'coldstart',
  retry: 'coldstart',
  stop: 'coldstart',
  discover: 'compass',
  explore: 'compass',
  impact: 'compass',
  resolve: 'compass',
  triage: 'compass',
  help: 'compass',
} as const;

const forAnyone: Name[] = ['explore', 'impact', 'resolve', 'triage', 'help'];

type Name = keyof typeof commandTakers;

export interface Command {
  /** The user name that the comment starts by mentioning. */
  to: string;
  name: Name;
  rest: string;
}

const isName = (word: string): word is Name => Object.hasOwn(commandTakers, word);

export function readCommand(comment: string): Command | undefined {
  const [, to, word = '', rest = ''] =
    /^\s*@([\w.\\-]+)[,:]?\s+(roll[ -]back|[a-z]+)\b(?!-)[ \t:,.!]*([\s\S]*)/i.exec(comment) ?? [];
  const name = word.toLowerCase().replace(/[ -]/, '');
  // GitLab's editor escapes the underscores in a bot's name.
  return to && isName(name) ? { to: to.replaceAll('\\', ''), name, rest: rest.trim() } : undefined;
}

/** The command in a comment as GitLab has it, if it was said to us by somebody who may say it. */
export async function commandTo(
  { forge, log }: { forge: ForgeProject; log: Log },
  thread: Thread,
  id: number,
): Promise<(Command & { by: string; author: Person }) | undefined> {
  const [note, self] = await Promise.all([forge.note(thread, id), forge.self()]);
  const command = note && readCommand(note.body);
  if (!note || !command || note.author.id === self.id) return undefined;
  const ourNames = [
    self.username.toLowerCase(),
    ...(commandTakers[command.name] === 'coldstart' ? ['cold-start'] : []),
  ];
  if (!ourNames.includes(command.to.toLowerCase())) return undefined;
  const { author } = note;
  if (forAnyone.includes(command.name) || (await forge.roleOf(author)) === 'developer')
    return { ...command, author, by: author.username };
  log('WARNING', 'Comment ignored: its author is not a Developer', { [thread.on]: thread.number, note: id });
  return undefined;
}

/** Identifies the description that a commenter had before them. Webhooks rewrite image addresses, so those don't count. */
export function wordsHash(description: string): string {
  return sha256(
    description
      .replace(/\]\([^()\s]*\/uploads\/[^()\s]*\)/g, ']')
      .replace(/\s+/g, ' ')
      .trim(),
  );
}

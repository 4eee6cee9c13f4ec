import { sha256 } from '../blobs/blobs.ts';
import type { ForgeProject } from '../forge/forge.ts';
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
} as const;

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

/** The command in a comment as GitLab has it, if a Developer said it to us. */
export async function developersCommand(
  { forge, log }: { forge: ForgeProject; log: Log },
  thread: Thread,
  id: number,
): Promise<(Command & { by: string }) | undefined> {
  const [note, self] = await Promise.all([forge.note(thread, id), forge.self()]);
  const command = note && readCommand(note.body);
  if (!note || !command || note.author.id === self.id) return undefined;
  const ourNames = [
    self.username.toLowerCase(),
    ...(commandTakers[command.name] === 'coldstart' ? ['cold-start'] : []),
  ];
  if (!ourNames.includes(command.to.toLowerCase())) return undefined;
  if ((await forge.roleOf(note.author)) === 'developer') return { ...command, by: note.author.username };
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

import type { ForgeProject, Note } from '../forge/forge.ts';
import type { Thread } from '../forge/thread.ts';
import { Markdown, paragraphs } from './markdown.ts';

/** GitLab has no key for "post this once", so each text of ours carries one. */
export function marker(about: string): Markdown {
  return new Markdown(`<!-- proof-of-done ${about.replace(/[^\w-]/g, '')} -->`);
}

export async function markedNote(
  forge: ForgeProject,
  thread: Thread,
  about: string,
): Promise<Note | undefined> {
  const [self, notes] = await Promise.all([forge.self(), forge.notes(thread)]);
  return notes?.find(({ author, body }) => author.id === self.id && body.includes(marker(about).source));
}

export interface MarkedNote {
  about: string;
  text: Markdown;
  membersOnly: boolean;
}

/** Posts the note, or brings ours up to date. False if the thread is gone. Call it under a lease. */
export async function ensureNote(
  forge: ForgeProject,
  thread: Thread,
  { about, text, membersOnly }: MarkedNote,
): Promise<boolean> {
  const body = paragraphs(text, marker(about));
  const posted = await markedNote(forge, thread, about);
  if (!posted) return forge.addNote(thread, body, { membersOnly });
  if (posted.body !== body.source) await forge.editNote(thread, posted.id, body);
  return true;
}

import { sha256 } from '../blobs/blobs.ts';

const names = ['prove', 'retire', 'accept'] as const;

export interface Command {
  /** The user name that the comment starts by mentioning. */
  to: string;
  name: (typeof names)[number];
  rest: string;
}

export function readCommand(comment: string): Command | undefined {
  const [, to, word, rest = ''] =
    /^\s*@([\w.\\-]+)[,:]?\s+([a-z]+)\b(?!-)[\s:,.!]*([\s\S]*)/i.exec(comment) ?? [];
  const name = names.find((known) => known === word?.toLowerCase());
  // GitLab's editor escapes the underscores in a bot's name.
  return to && name ? { to: to.replaceAll('\\', ''), name, rest: rest.trim() } : undefined;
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

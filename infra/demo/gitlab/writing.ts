import MarkdownIt from 'markdown-it';
import type { Issue, Note, Noteable, State, User } from './state.ts';

const markdown = new MarkdownIt({ html: true });
const quickAction = /^\/(close|reopen|label|unlabel|assign|confidential|lock|merge|title)\b ?(.*)$/i;

/** Does what GitLab does with any text that it is given, and returns the text that it keeps. */
export function interpret(state: State, thread: Noteable, author: User, written: string): string {
  const text = written.replaceAll('\r', '');
  const lines: (string | undefined)[] = text.split('\n');
  const record = (effect: string) => state.sideEffects.push({ by: author.username, effect });

  for (const { type, level, map, children } of markdown.parse(text, {})) {
    for (const child of children?.filter((token) => token.type === 'text') ?? [])
      for (const [mention] of child.content.matchAll(/(?<!\w)@[\w-]+/g)) record(mention);
    if (type !== 'paragraph_open' || level > 0 || !map) continue;
    for (let at = map[0]; at < map[1]; at++) {
      const [line, action, argument = ''] = quickAction.exec(lines[at] ?? '') ?? [];
      if (!line) continue;
      record(line);
      lines[at] = undefined;
      if (/^(close|reopen)$/i.test(action ?? ''))
        setState(state, thread, author, action?.toLowerCase() === 'close' ? 'closed' : 'opened');
      if (action?.toLowerCase() === 'label') thread.labels.push(argument.replace(/^~/, ''));
    }
  }
  return lines
    .filter((line) => line !== undefined)
    .join('\n')
    .trim();
}

/** A note that holds nothing but commands is not kept. */
export function addNote(
  state: State,
  thread: Noteable,
  author: User,
  written: string,
  internal = false,
): Note | undefined {
  const body = interpret(state, thread, author, written);
  if (!body) return undefined;
  const note = { id: ++state.lastId, body, author, internal, system: false };
  thread.notes.push(note);
  return note;
}

export function setState(state: State, thread: Noteable, author: User, next: Noteable['state']): void {
  if (thread.state === next) return;
  thread.state = next;
  thread.notes.push({
    id: ++state.lastId,
    body: next === 'closed' ? 'closed' : 'reopened',
    author,
    internal: false,
    system: true,
  });
}

export function addIssue(
  state: State,
  fields: Pick<Issue, 'title' | 'description' | 'author'> & Partial<Issue>,
): Issue {
  const issue: Issue = {
    iid: state.issues.length + 1,
    state: 'opened',
    confidential: false,
    labels: [],
    notes: [],
    ...fields,
  };
  issue.description = interpret(state, issue, issue.author, issue.description);
  state.issues.push(issue);
  return issue;
}

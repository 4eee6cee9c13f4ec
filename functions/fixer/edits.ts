import { diffLines } from 'diff';
import * as z from 'zod';
import { sha256 } from '../../shared/blobs/blobs.ts';
import type { Protection } from '../../shared/fix/protected.ts';

const MAX_EDITS = 10;
const MAX_EDIT_LENGTH = 8000;
/** Comparing takes the square of this. A larger change is known by its whole text. */
const MAX_COMPARED_LINES = 1000;

export const editsSchema = z
  .array(
    z.object({
      path: z.string(),
      find: z.string().min(1).max(MAX_EDIT_LENGTH),
      replace: z.string().max(MAX_EDIT_LENGTH),
    }),
  )
  .min(1)
  .max(MAX_EDITS);

export type Edits = z.infer<typeof editsSchema>;

/** The changed files, or why there are none. `shown` holds the files that the model has read, and it may edit no other. */
export function applyEdits(
  edits: Edits,
  shown: ReadonlyMap<string, string>,
  isProtected: Protection,
): { files: Record<string, string> } | { problems: string[] } {
  const texts = new Map<string, string>();
  const problems: string[] = [];
  for (const { path, find, replace } of edits) {
    const text = texts.get(path) ?? shown.get(path);
    const kind = isProtected(path);
    const inStyle = (part: string) => (text?.includes('\r\n') ? part.replace(/\r?\n/g, '\r\n') : part);
    const at = text?.indexOf(inStyle(find)) ?? -1;
    if (kind) problems.push(`${path} is ${kind}, which a fix may not change`);
    else if (text === undefined) problems.push(`${path} is not a file that you have read`);
    else if (at < 0) problems.push(`${path} doesn't hold the text to find`);
    else if (text.includes(inStyle(find), at + 1))
      problems.push(`${path} holds the text to find more than once`);
    else if (/[^\P{C}\t\r\n\u200d]/u.test(replace))
      problems.push(`the new text for ${path} has a character that can't be seen`);
    else texts.set(path, text.slice(0, at) + inStyle(replace) + text.slice(at + inStyle(find).length));
  }
  const changed = [...texts].filter(([path, text]) => text !== shown.get(path));
  if (problems.length === 0 && changed.length === 0) problems.push('the edits change nothing');
  return problems.length > 0 ? { problems } : { files: Object.fromEntries(changed) };
}

/** Of the lines that go and come, so that the same change is known again however much of its surroundings is quoted. */
export function fingerprintOf(files: Record<string, string>, shown: ReadonlyMap<string, string>): string {
  const changes = Object.keys(files)
    .sort()
    .map((path) => [
      path,
      diffLines(shown.get(path) ?? '', files[path] ?? '', { maxEditLength: MAX_COMPARED_LINES })?.flatMap(
        ({ added, removed, value }) => (added || removed ? [[added, value.trim()]] : []),
      ) ?? files[path],
    ]);
  return sha256(JSON.stringify(changes));
}

import { sheetPath } from '../sheet/paths.ts';
import { link, type Markdown } from './markdown.ts';

/** Nothing, where there is no board to link to. */
export function sheetLink(
  label: Markdown,
  boardUrl: string | undefined,
  hash: string,
  subject?: string,
): Markdown | undefined {
  return boardUrl ? link(label, boardUrl.replace(/\/$/, '') + sheetPath(hash, subject)) : undefined;
}

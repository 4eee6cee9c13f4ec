import * as z from 'zod';
import { type FileChange, oddityOfModes } from '../code.ts';

/** Where an instance stops listing a diff's files, unless it is set otherwise. */
const MAX_DIFF_FILES = 1000;

export function isWhole({
  diffs,
  compare_timeout,
}: {
  diffs?: unknown[] | null;
  compare_timeout?: boolean | null;
}): boolean {
  return !compare_timeout && (diffs?.length ?? MAX_DIFF_FILES) < MAX_DIFF_FILES;
}

export function hunksOf(diff: string | null | undefined): string | undefined {
  const start = diff?.search(/^@@ /m) ?? -1;
  return start < 0 ? undefined : diff?.slice(start);
}

/** One file of a comparison or a merge request. */
export const diffSchema = z.object({
  old_path: z.string(),
  new_path: z.string(),
  a_mode: z.string().nullish(),
  b_mode: z.string().nullish(),
  diff: z.string().nullish(),
  new_file: z.boolean().nullish(),
  deleted_file: z.boolean().nullish(),
  renamed_file: z.boolean().nullish(),
  collapsed: z.boolean().nullish(),
  too_large: z.boolean().nullish(),
});

export const fileChangeSchema = diffSchema.transform(
  ({ old_path, new_path, a_mode, b_mode, diff, renamed_file, collapsed, too_large }): FileChange => {
    const hunks = hunksOf(diff);
    // An oversized diff comes back empty, and before 18.4 nothing tells it from a plain rename.
    const isPlainRename = renamed_file && !diff && collapsed === false && too_large === false;
    const unseen = collapsed || too_large || !a_mode || !b_mode || (!diff && !isPlainRename);
    return {
      paths: [...new Set([old_path, new_path])],
      lines: hunks ? hunks.split('\n').filter((line) => line[0] === '+' || line[0] === '-').length : 0,
      oddity:
        oddityOfModes(a_mode ?? '0', b_mode ?? '0') ??
        (unseen ? 'too large to show' : diff && !hunks ? 'binary' : undefined),
      hunks,
    };
  },
);

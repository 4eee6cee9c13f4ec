import { createHash } from 'node:crypto';
import { createPatch } from 'diff';

export type Files = Readonly<Record<string, string>>;
/** Null deletes a file. */
export type Edits = Readonly<Record<string, string | null>>;

export interface Commit {
  id: string;
  message: string;
  parent_ids: string[];
}

/** A graph of commits, each with its files. */
export function repository(first: Files) {
  const commits = new Map<string, Commit>();
  const trees = new Map<string, Files>();
  const filesAt = (id: string | undefined): Files => trees.get(id ?? '') ?? {};

  /** The edits are to the files of the first parent. */
  function commit(message: string, parent_ids: string[], edits: Edits = {}): string {
    const id = createHash('sha1').update(`${commits.size} ${message}`).digest('hex');
    const files = Object.entries({ ...filesAt(parent_ids[0]), ...edits });
    commits.set(id, { id, message, parent_ids });
    trees.set(id, Object.fromEntries(files.flatMap(([path, text]) => (text === null ? [] : [[path, text]]))));
    return id;
  }

  /** The commit and all its ancestors. */
  function historyOf(id: string): Set<string> {
    const history = new Set([id]);
    for (const seen of history) for (const parent of commits.get(seen)?.parent_ids ?? []) history.add(parent);
    return history;
  }

  function editsBetween(from: string, to: string): Edits {
    const [before, after] = [filesAt(from), filesAt(to)];
    const changed = Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
    return Object.fromEntries(changed.map((path) => [path, after[path] ?? null]));
  }

  return {
    commit,
    filesAt,
    editsBetween,
    head: commit('First commit', [], first),
    get: (id: string) => commits.get(id),

    /** What `to` has and `from` lacks, oldest first. With no `from`, all that `to` has. */
    between(from: string | undefined, to: string): Commit[] {
      const [before, after] = [historyOf(from ?? ''), historyOf(to)];
      return [...commits.values()].filter(({ id }) => after.has(id) && !before.has(id));
    },

    /** As GitLab's API gives them: the text starts at the first hunk. */
    diffs(from: string, to: string) {
      return Object.entries(editsBetween(from, to)).map(([path, text]) => {
        const old = filesAt(from)[path];
        const patch = createPatch(path, old ?? '', text ?? '');
        return {
          old_path: path,
          new_path: path,
          a_mode: old === undefined ? '0' : '100644',
          b_mode: text === null ? '0' : '100644',
          new_file: old === undefined,
          deleted_file: text === null,
          renamed_file: false,
          diff: patch.includes('\n@@') ? patch.slice(patch.indexOf('\n@@') + 1) : '',
        };
      });
    },
  };
}

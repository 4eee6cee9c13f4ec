import { createHash } from 'node:crypto';

export interface Commit {
  id: string;
  message: string;
  parent_ids: string[];
}

export type Repository = ReturnType<typeof repository>;

/** A graph of commits, with no files in them. */
export function repository() {
  const commits = new Map<string, Commit>();

  function commit(message: string, ...parent_ids: string[]): string {
    const id = createHash('sha1').update(`${commits.size} ${message}`).digest('hex');
    commits.set(id, { id, message, parent_ids });
    return id;
  }

  /** The commit and all its ancestors. */
  function historyOf(id: string): Set<string> {
    const history = new Set([id]);
    for (const seen of history) for (const parent of commits.get(seen)?.parent_ids ?? []) history.add(parent);
    return history;
  }

  return {
    commit,
    head: commit('First commit'),
    has: (id: string) => commits.has(id),
    get: (id: string) => commits.get(id),
    /** What `to` has and `from` lacks, oldest first. With no `from`, all that `to` has. */
    between(from: string | undefined, to: string): Commit[] {
      const [before, after] = [historyOf(from ?? ''), historyOf(to)];
      return [...commits.values()].filter(({ id }) => after.has(id) && !before.has(id));
    },
  };
}

export interface CommitSummary {
  id: string;
  title: string;
  url?: string;
}

/** One file across two commits. A side on which it doesn't exist is left out. */
export interface Revision {
  before?: { path: string; mode: string };
  after?: { path: string; mode: string };
  /** Undefined for what is binary, or too large to show. */
  hunks?: string;
}

/** A repository's commits, read without a clone. */
export interface ForgeHistory {
  /** A .tar.gz of one commit, with everything in one folder. */
  archive(commit: string): Promise<AsyncIterable<Uint8Array>>;
  bytes(commit: string, path: string): Promise<Buffer | undefined>;
  /** Undefined if they share no history. */
  mergeBase(one: string, other: string): Promise<string | undefined>;
  /** Undefined if the forge can't list them all. */
  revisions(from: string, to: string): Promise<Revision[] | undefined>;
  /** The newest few that `to` has and `from` lacks, and that touch the file. */
  commitsOn(from: string, to: string, path: string): Promise<CommitSummary[]>;
  /** The project's page, which is also where it is cloned from. */
  address(): Promise<string>;
  /** Makes addresses that go on showing the same line, whatever changes later. */
  permalinks(commit: string): Promise<(path: string, line?: number) => string>;
}

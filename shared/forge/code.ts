import type { Bytes } from '../ci-log/blocks.ts';
import type { Markdown } from '../note/markdown.ts';
import type { Person } from './forge.ts';

export interface FileChange {
  /** Two, if it was renamed. */
  paths: string[];
  /** Added and removed. */
  lines: number;
  /** Why its lines don't tell the whole story. */
  oddity?: 'binary' | 'a link' | 'a change of mode' | 'too large to show';
  hunks?: string;
}

export interface Diff {
  changes: FileChange[];
  /** Files that the forge counted and did not list. */
  unlisted: number;
}

export interface MergeRequest {
  number: number;
  state: 'open' | 'merged' | 'closed';
  author: Person;
  head: string;
  intoDefaultBranch: boolean;
  /** The commit that it became on its target. */
  mergedAs: string | undefined;
  /** Whether the forge's own rules let it merge: "mergeable", "pending", or the forge's word for what is in the way. */
  mergeability: string;
}

export interface Pipeline {
  status: 'running' | 'passed' | 'failed';
  /** It tested this head, and not an earlier one. */
  isOnHead: boolean;
}

/** One security report. */
export interface Scan {
  job: string;
  /** One for each finding, in lower case. Undefined if the report can't be read. */
  severities?: string[];
}

export type MergeOutcome = 'merged' | 'head moved' | 'not mergeable' | 'not allowed';

/** A project's repository and merge requests. */
export interface ForgeCode {
  /** The head of the default branch. */
  head(): Promise<string>;
  /** At most 2,000. */
  paths(commit: string): Promise<string[]>;
  branchHead(branch: string): Promise<string | undefined>;
  defaultBranch(): Promise<string>;
  /** What one folder holds, files and folders alike. */
  names(commit: string, folder: string): Promise<string[]>;
  /** Undefined for what is missing, large or not text. */
  text(commit: string, path: string): Promise<string | undefined>;
  /** The file that the pipeline starts from. */
  pipelineFile(): Promise<string>;
  /** Makes the branch one commit on `base`, whatever it was before, or with no base adds to it. Undefined if we may not push. */
  commit(change: {
    branch: string;
    base: string | undefined;
    message: string;
    files: Record<string, string>;
    /** Those of the files that don't exist yet. */
    created?: string[];
  }): Promise<string | undefined>;

  /** The newest one from that branch of the project itself, and never a fork's. */
  mergeRequestFrom(branch: string): Promise<MergeRequest | undefined>;
  openMergeRequest(request: {
    branch: string;
    title: string;
    description: Markdown;
    labels: string[];
    /** By default, the default branch. */
    target?: string;
  }): Promise<number>;
  sourceOf(mergeRequest: number): Promise<{ branch: string; isFork: boolean; isOpen: boolean }>;
  /** A title that starts with "Draft:" makes it a draft, and any other makes it ready. */
  retitle(mergeRequest: number, title: string): Promise<void>;
  diffOf(mergeRequest: number): Promise<Diff>;
  commitsOf(mergeRequest: number): Promise<string[]>;
  pipelineOf(mergeRequest: MergeRequest): Promise<Pipeline | undefined>;
  scansOf(mergeRequest: MergeRequest): Promise<Scan[]>;
  /** The newest job of that name on a commit. "absent" if its pipelines have ended without running one to its end. */
  jobOn(commit: string, name: string): Promise<{ passed: boolean; log: Bytes } | 'pending' | 'absent'>;
  /** Only if its head is still this one. */
  merge(mergeRequest: MergeRequest): Promise<MergeOutcome>;
}

/** What two modes of a file say of it. A side on which it doesn't exist has the mode 0. */
export function oddityOfModes(before: string, after: string): FileChange['oddity'] {
  const modes = [before, after].filter((mode) => Number(mode) !== 0);
  if (modes.some((mode) => !mode.startsWith('100'))) return 'a link';
  const isNewProgram = Number(before) === 0 && after === '100755';
  return new Set(modes).size > 1 || isNewProgram ? 'a change of mode' : undefined;
}

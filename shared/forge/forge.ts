import type { IncomingHttpHeaders } from 'node:http';
import type { Project } from '../config/config.ts';
import type { Markdown } from '../note/markdown.ts';
import type { ForgeCode } from './code.ts';
import type { ForgeHistory } from './history.ts';
import type { ForgeReview } from './review.ts';
import type { Thread } from './thread.ts';

export interface Person {
  id: number;
  username: string;
}

/** In rising order of trust. */
const roles = ['outsider', 'reporter', 'developer'] as const;
export type Role = (typeof roles)[number];

export interface Issue {
  number: number;
  title: string;
  description: string;
  open: boolean;
  confidential: boolean;
  labels: string[];
  author: Person;
  url: string;
}

export interface Deploy {
  id: number;
  commit: string;
  ref: string;
  finishedAt: number;
}

/** A merged change, and what it says of issues in its own project. */
export interface Change {
  number: number;
  closes: number[];
  supersedes: number[];
}

export interface Note {
  id: number;
  body: string;
  author: Person;
}

/** Who can see what we write. */
export interface Exposure {
  /** Anyone can read an issue that is not confidential. */
  issuesArePublic: boolean;
  /** People who are not members can, as everyone with an account can in an internal project. */
  othersReadIssues: boolean;
  /** Whoever can read an issue can read the code too, and more people may. */
  codeIsPublic: boolean;
  /** Knowing an upload's address is not enough to see it. */
  uploadsNeedLogin: boolean;
}

export interface IssueChange {
  state?: 'open' | 'closed';
  addLabels: string[];
  removeLabels: string[];
}

/** The forge doesn't take our token. */
export class RefusedToken extends Error {}

/** The forge did not answer, or answered with an error. */
export class ForgeUnreachable extends Error {}

/** One project on a forge. Every method throws when the forge fails. */
export interface ForgeProject {
  code: ForgeCode;
  history: ForgeHistory;
  review: ForgeReview;
  job(id: number): Promise<{ name: string; running: boolean } | undefined>;

  /** Undefined unless it is a deploy in the project's sense, and succeeded. */
  deploy(id: number): Promise<Deploy | undefined>;
  /** Newest first, at most 100. */
  recentDeploys(): Promise<Deploy[]>;
  /** What the deploy brought. A first deploy brings only its own commit and what merged after `since`. */
  changesIn(deploy: Deploy, since: number): Promise<Change[]>;
  contains(commit: string, ancestor: string): Promise<boolean>;
  /** On both sides of a rename. Undefined if the forge can't list them all. */
  pathsChanged(from: string, to: string): Promise<string[] | undefined>;

  self(): Promise<Person>;
  /** The day on which our token stops working, if the forge says. */
  tokenExpiry(): Promise<string | undefined>;
  roleOf(person: Person): Promise<Role>;
  exposure(): Promise<Exposure>;

  issue(number: number): Promise<Issue | undefined>;
  note(thread: Thread, id: number): Promise<Note | undefined>;
  notes(thread: Thread): Promise<Note[] | undefined>;
  /** Our own newest issues, or all of ours that have a label. */
  ownIssues(label?: string): Promise<Issue[]>;

  changeIssue(number: number, change: IssueChange): Promise<void>;
  /** False if the thread is gone. */
  addNote(thread: Thread, body: Markdown, options: { membersOnly: boolean }): Promise<boolean>;
  editNote(thread: Thread, id: number, body: Markdown): Promise<void>;
  openIssue(issue: {
    title: string;
    description: Markdown;
    labels: string[];
    confidential: boolean;
  }): Promise<Issue>;
  /** Returns the address that a note can show it by. */
  uploadImage(name: string, png: Buffer): Promise<string>;
}

export type Forge = (project: Project) => ForgeProject;

/** What a webhook announces, with the names that its project goes by. */
export type ForgeEvent = { project: (string | number | undefined)[] } & (
  | { kind: 'deployed'; id: number; environment: string; delivery?: string }
  | { kind: 'default-branch-passed'; id: number; delivery?: string }
  | { kind: 'branch-tested'; branch: string; mergeRequest?: number; delivery: string }
  | { kind: 'merge-request-moved'; mergeRequest: number; delivery: string }
  | { kind: 'default-branch-moved'; commit: string }
  | { kind: 'issue-edited'; issue: number; reworded: boolean; assigned: boolean; delivery: string }
  | { kind: 'commented'; thread: Thread; note: number; text: string; description?: string }
);

export interface Webhooks {
  isAuthentic(headers: IncomingHttpHeaders, body: Buffer): boolean;
  /** Undefined for all that we don't handle. */
  read(body: Buffer): ForgeEvent | undefined;
}

/** Says which CI job an Authorization header proves the caller to be, if any. */
export type JobTokens = (
  authorization: string,
) => Promise<(Pick<ForgeEvent, 'project'> & { job: number; branch: string }) | undefined>;

/** A member is a Reporter or above. A visitor may see the project, and a stranger may not. */
export type Standing = 'member' | 'visitor' | 'stranger';

/** The forge as somebody else sees it: the holder of a token or, with none, the public. */
export type Viewers = (token: string | undefined) => {
  self(): Promise<Person>;
  standing(project: string): Promise<Standing>;
  /** Of at most 100. */
  visibleIssues(project: string, numbers: number[]): Promise<number[]>;
};

import { type Files, repository } from './repository.ts';

export interface User {
  id: number;
  username: string;
  /** Its access level in the project; none for an outsider. */
  level?: number;
}

export const users = {
  bot: { id: 1, username: 'proof-bot', level: 30 },
  developer: { id: 2, username: 'developer', level: 30 },
  reporter: { id: 3, username: 'reporter', level: 20 },
  guest: { id: 4, username: 'guest', level: 10 },
  outsider: { id: 5, username: 'outsider' },
} satisfies Record<string, User>;

export interface Note {
  id: number;
  body: string;
  author: User;
  internal: boolean;
  system: boolean;
}

export interface Noteable {
  iid: number;
  title: string;
  description: string;
  state: 'opened' | 'closed' | 'merged';
  labels: string[];
  author: User;
  notes: Note[];
}

export interface Issue extends Noteable {
  confidential: boolean;
}

export interface MergeRequest extends Noteable {
  target_branch: string;
  source_branch: string;
  source_project_id: number;
  detailed_merge_status: string;
  /** The head of its target when it was opened. */
  base: string;
  /** Laid over each entry of its diff, for what a tree of texts can't hold. */
  diffFields?: object;
  merged_at: string | null;
  sha: string;
  merge_commit_sha: string | null;
  squash_commit_sha: string | null;
  /** Frozen at the merge, and empty where auto-close is off. */
  closes: number[];
}

export interface Job {
  id: number;
  name: string;
  status: string;
  /** Its security report. Null is one that is listed, and can't be downloaded. */
  report?: string | null;
  log?: string;
  failure_reason?: string;
  allow_failure?: boolean;
}

/** A pipeline, which is also a deployment if it has an environment. */
export interface Run {
  id: number;
  sha: string;
  ref: string;
  status: 'success' | 'failed' | 'running';
  jobs: Job[];
  /** The pipeline that triggered it. */
  parent?: number;
  updated_at: string;
  environment?: { name: string };
  /** A background worker fills this in at GitLab, so it may be empty for a while. */
  linked: MergeRequest[];
}

const defaults = {
  id: 42,
  path_with_namespace: 'library/rooms',
  default_branch: 'main',
  visibility: 'public',
  issues_access_level: 'enabled',
  repository_access_level: 'enabled',
  public_jobs: true,
  autoclose_referenced_issues: true,
  enforce_auth_checks_on_uploads: false,
};

export type Settings = typeof defaults;
export type State = ReturnType<typeof emptyProject>;

export function emptyProject(settings: Partial<Settings>, files: Files) {
  return {
    project: { ...defaults, ...settings },
    repository: repository(files),
    branches: new Map<string, string>(),
    hooks: [] as Record<string, unknown>[],
    botLevel: users.bot.level,
    tokenScopes: ['api'],
    webUrl: '',
    tokenExpiresAt: null as string | null,
    issues: [] as Issue[],
    mergeRequests: [] as MergeRequest[],
    runs: [] as Run[],
    uploads: new Map<string, Uint8Array<ArrayBuffer>>(),
    /** Each quick action that has run and each mention that has reached someone, with who wrote it. */
    sideEffects: [] as { by: string; effect: string }[],
    lastId: 100,
  };
}

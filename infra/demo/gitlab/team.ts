import { deliver, editPayload, type Hook, notePayload, type Payload, runPayload } from './hooks.ts';
import { accept, type MergeMethod, openMergeRequest, push } from './merging.ts';
import type { Edits } from './repository.ts';
import {
  type Issue,
  type Job,
  type MergeRequest,
  type Noteable,
  type Run,
  type State,
  type User,
  users,
} from './state.ts';
import { addIssue, addNote, setState } from './writing.ts';

interface Merge {
  title: string;
  description?: string;
  commitMessage?: string;
  edits?: Edits;
  method?: MergeMethod;
}

interface Deploy {
  sha?: string;
  /** With null, it is a pipeline and nothing more. */
  environment?: string | null;
  status?: Run['status'];
  /** False leaves its merge requests unlinked, as they are until GitLab's worker gets to them. */
  linked?: boolean;
}

const cleanScan = { name: 'semgrep-sast', status: 'success', report: '{ "vulnerabilities": [] }' };

/** What people and pipelines do in the project. */
export function team(state: State) {
  const { project, repository } = state;
  const hooks: Hook[] = [];
  const send = (payload: Payload) => Promise.all(hooks.map((hook) => deliver(hook, payload)));

  function merge({ title, description = '', commitMessage = title, edits, method }: Merge): MergeRequest {
    const source_branch = `change-${state.mergeRequests.length + 1}`;
    push(state, source_branch, repository.commit(commitMessage, [repository.head], edits));
    const mergeRequest = openMergeRequest(state, {
      title,
      description,
      source_branch,
      author: users.developer,
    });
    accept(state, mergeRequest, users.developer, method);
    return mergeRequest;
  }

  /** Records a pipeline of a merge request's branch, by default green and clean, and returns its webhook unsent. */
  function test(
    { sha, source_branch }: MergeRequest,
    { jobs = [cleanScan], ...more }: Partial<Omit<Run, 'jobs'>> & { jobs?: Omit<Job, 'id'>[] } = {},
  ): Payload {
    const run: Run = {
      id: ++state.lastId,
      sha,
      ref: source_branch,
      status: 'success',
      updated_at: new Date().toISOString(),
      linked: [],
      jobs: jobs.map((job) => ({ id: ++state.lastId, ...job })),
      ...more,
    };
    state.runs.push(run);
    return {
      ...runPayload(state, run),
      ...(run.ref !== source_branch && { merge_request: { source_branch } }),
    };
  }

  /** Records a deploy, and returns its webhook unsent. */
  function deploy({
    sha = repository.head,
    environment = 'production',
    status = 'success',
    linked = true,
  }: Deploy = {}): Payload {
    const earlier = state.runs.filter(
      (run) => run.status === 'success' && run.environment?.name === environment,
    );
    const brought = repository.between(earlier.at(-1)?.sha, sha).map(({ id }) => id);
    const isNew = (one: MergeRequest) =>
      one.state === 'merged' &&
      brought.includes(one.squash_commit_sha ?? one.sha) &&
      !earlier.some((run) => run.linked.includes(one));
    const run: Run = {
      id: ++state.lastId,
      sha,
      ref: project.default_branch,
      status,
      jobs: [],
      updated_at: new Date().toISOString(),
      ...(environment && { environment: { name: environment } }),
      linked: linked && status === 'success' ? state.mergeRequests.filter(isNew) : [],
    };
    state.runs.push(run);
    return runPayload(state, run);
  }

  return {
    hooks,
    send,
    merge,
    test,
    deploy,
    openIssue: (title: string, description: string, more: Partial<Issue> = {}) =>
      addIssue(state, { title, description, author: users.reporter, ...more }),
    setState: (issue: Issue, next: Issue['state']) => setState(state, issue, users.developer, next),
    async comment(thread: Noteable, author: User, text: string): Promise<void> {
      const note = addNote(state, thread, author, text);
      if (note) await send(notePayload(state, thread, note));
    },
    async edit(issue: Issue, description: string): Promise<void> {
      const previous = issue.description;
      issue.description = description;
      await send(editPayload(state, issue, previous));
    },
  };
}

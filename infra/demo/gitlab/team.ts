import { deliver, editPayload, type Hook, notePayload, type Payload, runPayload } from './hooks.ts';
import type { Edits } from './repository.ts';
import {
  type Issue,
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
  method?: 'merge' | 'squash' | 'fast-forward';
}

interface Deploy {
  sha?: string;
  /** With null, it is a pipeline and nothing more. */
  environment?: string | null;
  status?: Run['status'];
  /** False leaves its merge requests unlinked, as they are until GitLab's worker gets to them. */
  linked?: boolean;
}

/** What people and pipelines do in the project. */
export function team(state: State) {
  const { project, repository } = state;
  const hooks: Hook[] = [];
  const send = (payload: Payload) => Promise.all(hooks.map((hook) => deliver(hook, payload)));

  function merge({
    title,
    description = '',
    commitMessage = title,
    edits,
    method = 'merge',
  }: Merge): MergeRequest {
    const base = repository.head;
    const sha = repository.commit(commitMessage, [base], edits);
    const squash_commit_sha = method === 'squash' ? repository.commit(title, [base], edits) : null;
    const merge_commit_sha =
      method === 'merge' ? repository.commit(`Merge: ${title}`, [base, sha], edits) : null;
    repository.head = merge_commit_sha ?? squash_commit_sha ?? sha;

    const closing = `${title}\n${description}\n${commitMessage}`.match(
      /\b(clos|fix|resolv|implement)(e|es|ed|ing|s)?:? +(#\d+(,? +and +|,? *))+/gi,
    );
    const named = (closing?.join().match(/\d+/g) ?? []).map(Number);
    const closed = state.issues.filter(
      ({ iid }) => project.autoclose_referenced_issues && named.includes(iid),
    );
    for (const issue of closed) setState(state, issue, users.developer, 'closed');

    const mergeRequest: MergeRequest = {
      iid: state.mergeRequests.length + 1,
      title,
      description,
      state: 'merged',
      labels: [],
      author: users.developer,
      notes: [],
      target_branch: project.default_branch,
      merged_at: new Date().toISOString(),
      sha,
      merge_commit_sha,
      squash_commit_sha,
      commits: [sha],
      closes: closed.map(({ iid }) => iid),
    };
    state.mergeRequests.push(mergeRequest);
    return mergeRequest;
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
      brought.includes(one.squash_commit_sha ?? one.sha) && !earlier.some((run) => run.linked.includes(one));
    const run: Run = {
      id: ++state.lastId,
      sha,
      ref: project.default_branch,
      status,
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

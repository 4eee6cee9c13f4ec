import { type MergeRequest, type State, type User, users } from './state.ts';
import { interpret, setState } from './writing.ts';

export type MergeMethod = 'merge' | 'squash' | 'fast-forward';

type Fields = Pick<MergeRequest, 'title' | 'description' | 'source_branch' | 'author'> &
  Partial<MergeRequest>;

export function openMergeRequest(state: State, fields: Fields): MergeRequest {
  const mergeRequest: MergeRequest = {
    iid: state.mergeRequests.length + 1,
    state: 'opened',
    labels: [],
    notes: [],
    source_project_id: state.project.id,
    target_branch: state.project.default_branch,
    detailed_merge_status: 'mergeable',
    base: state.repository.head,
    sha: state.branches.get(fields.source_branch) ?? '',
    merged_at: null,
    merge_commit_sha: null,
    squash_commit_sha: null,
    closes: [],
    ...fields,
  };
  mergeRequest.description = interpret(state, mergeRequest, mergeRequest.author, mergeRequest.description);
  state.mergeRequests.push(mergeRequest);
  return mergeRequest;
}

export function commitsOf({ repository }: State, { base, sha }: MergeRequest) {
  return repository.between(base, sha);
}

/** Moves a branch, and its open merge request with it. */
export function push(state: State, branch: string, sha: string): void {
  state.branches.set(branch, sha);
  for (const one of state.mergeRequests)
    if (one.source_branch === branch && one.state === 'opened') one.sha = sha;
}

/** Merges, and closes the issues that the text names, inside a code span too. */
export function accept(
  state: State,
  mergeRequest: MergeRequest,
  by: User = users.developer,
  method: MergeMethod = 'merge',
): void {
  const { project, repository } = state;
  const { title, description, sha } = mergeRequest;
  const [target, commits] = [repository.head, commitsOf(state, mergeRequest)];
  const edits = repository.editsBetween(commits[0]?.parent_ids[0] ?? target, sha);
  const squash_commit_sha = method === 'squash' ? repository.commit(title, [target], edits) : null;
  const merge_commit_sha =
    method === 'merge' ? repository.commit(`Merge: ${title}`, [target, sha], edits) : null;
  repository.head = merge_commit_sha ?? squash_commit_sha ?? sha;

  const closing = [title, description, ...commits.map(({ message }) => message)]
    .join('\n')
    .match(/\b(clos|fix|resolv|implement)(e|es|ed|ing|s)?:? +(#\d+(,? +and +|,? *))+/gi);
  const named = (closing?.join().match(/\d+/g) ?? []).map(Number);
  const closed = state.issues.filter(({ iid }) => project.autoclose_referenced_issues && named.includes(iid));
  for (const issue of closed) setState(state, issue, by, 'closed');
  const closes = closed.map(({ iid }) => iid);
  Object.assign(mergeRequest, {
    state: 'merged',
    merged_at: new Date().toISOString(),
    merge_commit_sha,
    squash_commit_sha,
    closes,
  });
}

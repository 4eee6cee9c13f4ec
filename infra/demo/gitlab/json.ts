import { person } from './replies.ts';
import type { Issue, MergeRequest, Run, State } from './state.ts';

// What the API shows of each thing.

export function issueJson({ project, webUrl }: State, { notes: _, author, ...issue }: Issue) {
  return {
    ...issue,
    project_id: project.id,
    author: person(author),
    web_url: `${webUrl}/-/issues/${issue.iid}`,
  };
}

export function mergeRequestJson({ notes: _, closes: __, author, ...mergeRequest }: MergeRequest) {
  return { ...mergeRequest, author: person(author) };
}

export function runJson({ linked: _, jobs: __, ...run }: Run) {
  return run;
}

import { type Context, Hono } from 'hono';
import * as z from 'zod';
import { issueJson, mergeRequestJson } from './json.ts';
import { accept, commitsOf, openMergeRequest } from './merging.ts';
import { notesApi } from './notes-api.ts';
import { bodyOf, found, labelList, numbered, paged, refuse } from './replies.ts';
import { type MergeRequest, type State, users } from './state.ts';

const MAX_FILES = 1000;

const newMergeRequest = z.strictObject({
  source_branch: z.string(),
  target_branch: z.string(),
  title: z.string().min(1).max(255),
  description: z.string(),
  labels: labelList,
  remove_source_branch: z.boolean(),
});

export function mergeRequestsApi(state: State): Hono {
  const inPath = (context: Context) =>
    found(state.mergeRequests.find(({ iid }) => iid === numbered(context)));
  const diffsOf = (one: MergeRequest) =>
    state.repository
      .diffs(commitsOf(state, one)[0]?.parent_ids[0] ?? one.base, one.sha)
      .map((diff) => ({ ...diff, ...one.diffFields }));

  return new Hono()
    .get('/', (context) => {
      const { source_branch: source, state: wanted } = context.req.query();
      const fitting = state.mergeRequests.filter(
        (one) => one.source_branch === (source ?? one.source_branch) && one.state === (wanted ?? one.state),
      );
      return paged(context, fitting.map(mergeRequestJson).reverse());
    })
    .post('/', async (context) => {
      const { remove_source_branch: _, ...fields } = await bodyOf(context, newMergeRequest);
      if (!state.branches.has(fields.source_branch)) refuse(400, 'Source branch does not exist');
      if (
        state.mergeRequests.some(
          (one) => one.source_branch === fields.source_branch && one.state === 'opened',
        )
      )
        refuse(409, 'Another open merge request already exists for this source branch');
      return context.json(mergeRequestJson(openMergeRequest(state, { ...fields, author: users.bot })), 201);
    })
    .get('/:number', (context) => {
      const mergeRequest = inPath(context);
      const refs = [mergeRequest.source_branch, `refs/merge-requests/${mergeRequest.iid}/merge`];
      const { length } = diffsOf(mergeRequest);
      return context.json({
        ...mergeRequestJson(mergeRequest),
        changes_count: length > MAX_FILES ? `${MAX_FILES}+` : String(length),
        head_pipeline: state.runs.findLast(({ ref, parent }) => refs.includes(ref) && !parent) ?? null,
      });
    })
    .get('/:number/diffs', (context) => paged(context, diffsOf(inPath(context)).slice(0, MAX_FILES)))
    .get('/:number/commits', (context) => paged(context, commitsOf(state, inPath(context)).reverse()))
    .get('/:number/closes_issues', (context) => {
      const { closes } = inPath(context);
      const closed = state.issues.filter(({ iid }) => closes.includes(iid));
      return paged(
        context,
        closed.map((issue) => issueJson(state, issue)),
      );
    })
    .put('/:number', async (context) => {
      const fields = await bodyOf(context, z.strictObject({ title: z.string().min(1).max(255) }));
      return context.json(mergeRequestJson(Object.assign(inPath(context), fields)));
    })
    .put('/:number/merge', async (context) => {
      const mergeRequest = inPath(context);
      const { sha } = await bodyOf(context, z.strictObject({ sha: z.string() }));
      if (mergeRequest.state !== 'opened' || mergeRequest.detailed_merge_status !== 'mergeable')
        refuse(405, '405 Method Not Allowed');
      if (sha !== mergeRequest.sha) refuse(409, 'SHA does not match HEAD of source branch');
      accept(state, mergeRequest, users.bot);
      return context.json(mergeRequestJson(mergeRequest));
    })
    .route('/:number/notes', notesApi(state, inPath));
}

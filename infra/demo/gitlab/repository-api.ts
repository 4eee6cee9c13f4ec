import { Hono } from 'hono';
import * as z from 'zod';
import { mergeRequestJson } from './json.ts';
import { commitsOf, push } from './merging.ts';
import { bodyOf, found, paged, refuse } from './replies.ts';
import type { State } from './state.ts';

const newCommit = z.strictObject({
  branch: z.string(),
  commit_message: z.string(),
  start_sha: z.string().length(40),
  force: z.boolean().optional(),
  actions: z.array(
    z.strictObject({
      action: z.literal('update'),
      file_path: z.string(),
      encoding: z.literal('base64'),
      content: z.base64(),
    }),
  ),
});

export function repositoryApi(state: State): Hono {
  const { project, repository, branches } = state;
  const filesAt = (ref = '') => repository.filesAt(found(repository.get(ref)).id);
  return new Hono()
    .get('/branches/:name', (context) => {
      const name = context.req.param('name');
      return context.json({
        name,
        commit: { id: name === project.default_branch ? repository.head : found(branches.get(name)) },
      });
    })
    .get('/tree', (context) =>
      paged(
        context,
        Object.keys(filesAt(context.req.query('ref'))).map((path) => ({
          path,
          type: 'blob',
          mode: '100644',
        })),
      ),
    )
    .get('/files/:path', (context) => {
      const bytes = Buffer.from(found(filesAt(context.req.query('ref'))[context.req.param('path')]));
      return context.json({ size: bytes.length, encoding: 'base64', content: bytes.toString('base64') });
    })
    .get('/compare', (context) => {
      const { from = '', to = '' } = context.req.query();
      const commits = repository.between(found(repository.get(from)).id, found(repository.get(to)).id);
      return context.json({ commits, diffs: repository.diffs(from, to), compare_timeout: false });
    })
    .post('/commits', async (context) => {
      const { branch, commit_message, start_sha, force, actions } = await bodyOf(context, newCommit);
      if (branches.has(branch) && !force) refuse(400, 'A branch of that name already exists');
      if (actions.some(({ file_path }) => !(file_path in filesAt(start_sha))))
        refuse(400, "A file with this name doesn't exist");
      const edits = Object.fromEntries(
        actions.map(({ file_path, content }) => [file_path, Buffer.from(content, 'base64').toString()]),
      );
      const id = repository.commit(commit_message, [start_sha], edits);
      push(state, branch, id);
      return context.json({ id }, 201);
    })
    .get('/commits/:sha', (context) => context.json(found(repository.get(context.req.param('sha')))))
    .get('/commits/:sha/merge_requests', (context) => {
      const holding = state.mergeRequests.filter((one) =>
        [...commitsOf(state, one).map(({ id }) => id), one.merge_commit_sha, one.squash_commit_sha].includes(
          context.req.param('sha'),
        ),
      );
      return paged(context, holding.map(mergeRequestJson));
    });
}

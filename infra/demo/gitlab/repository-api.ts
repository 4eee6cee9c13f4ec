import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { Hono } from 'hono';
import { pack } from 'tar-stream';
import * as z from 'zod';
import { mergeRequestJson } from './json.ts';
import { commitsOf, push } from './merging.ts';
import { bodyOf, found, paged, refuse } from './replies.ts';
import type { State } from './state.ts';

const newCommit = z.strictObject({
  branch: z.string(),
  commit_message: z.string(),
  start_sha: z.string().length(40).optional(),
  force: z.boolean().optional(),
  actions: z.array(
    z.strictObject({
      action: z.literal(['create', 'update']),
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
    .get('/tree', (context) => {
      const { ref, path, recursive } = context.req.query();
      const folder = path ? `${path}/` : '';
      const files = Object.keys(filesAt(ref)).filter((file) => file.startsWith(folder));
      const entries = new Set(
        files.map((file) => (recursive ? file : folder + file.slice(folder.length).split('/')[0])),
      );
      if (folder && entries.size === 0) refuse(404, '404 invalid revision or path Not Found');
      return paged(
        context,
        [...entries].map((entry) => ({
          path: entry,
          ...(files.includes(entry) ? { type: 'blob', mode: '100644' } : { type: 'tree', mode: '040000' }),
        })),
      );
    })
    .get('/files/:path', (context) => {
      const bytes = Buffer.from(found(filesAt(context.req.query('ref'))[context.req.param('path')]));
      return context.json({ size: bytes.length, encoding: 'base64', content: bytes.toString('base64') });
    })
    .get('/archive.tar.gz', async (context) => {
      if (context.req.header('sec-fetch-mode') === 'cors') refuse(406, '406 Not Acceptable');
      const sha = context.req.query('sha');
      const archive = pack();
      for (const [path, text] of Object.entries(filesAt(sha)))
        archive.entry({ name: `rooms-${sha}/${path}` }, text);
      archive.finalize();
      return context.body(gzipSync(await buffer(archive)));
    })
    .get('/merge_base', (context) => {
      const [one = '', other = ''] = context.req.queries('refs[]') ?? [];
      const shared = new Set(repository.between(undefined, one));
      return context.json(
        found(repository.between(undefined, other).findLast((commit) => shared.has(commit))),
      );
    })
    .get('/commits', (context) => {
      const { ref_name = '', path = '' } = context.req.query();
      const [from, to = ''] = ref_name.split('..');
      const touching = repository
        .between(from, to)
        .filter(({ id, parent_ids }) => path in repository.editsBetween(parent_ids[0] ?? '', id));
      return paged(
        context,
        touching.map((commit) => ({ ...commit, title: commit.message.split('\n')[0] })).reverse(),
      );
    })
    .get('/compare', (context) => {
      const { from = '', to = '' } = context.req.query();
      const commits = repository.between(found(repository.get(from)).id, found(repository.get(to)).id);
      return context.json({ commits, diffs: repository.diffs(from, to), compare_timeout: false });
    })
    .post('/commits', async (context) => {
      const { branch, commit_message, start_sha, force, actions } = await bodyOf(context, newCommit);
      if (start_sha && branches.has(branch) && !force) refuse(400, 'A branch of that name already exists');
      const parent = start_sha ?? found(branches.get(branch));
      for (const { action, file_path } of actions)
        if (file_path in filesAt(parent) === (action === 'create'))
          refuse(400, `A file with this name ${action === 'create' ? 'already exists' : "doesn't exist"}`);
      const edits = Object.fromEntries(
        actions.map(({ file_path, content }) => [file_path, Buffer.from(content, 'base64').toString()]),
      );
      const id = repository.commit(commit_message, [parent], edits);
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

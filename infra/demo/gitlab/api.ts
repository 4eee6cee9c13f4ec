import { randomBytes } from 'node:crypto';
import { type Context, Hono } from 'hono';
import * as z from 'zod';
import { notesApi } from './notes-api.ts';
import { bodyOf, found, labelList, numbered, paged, person, refuse } from './replies.ts';
import { type Issue, type MergeRequest, type Run, type State, type User, users } from './state.ts';
import { addIssue, setState } from './writing.ts';

const issueEdit = z.strictObject({
  add_labels: labelList,
  remove_labels: labelList,
  state_event: z.enum(['close', 'reopen']).optional(),
});
const newIssue = z.strictObject({
  title: z.string().min(1).max(255),
  description: z.string(),
  labels: labelList,
  confidential: z.boolean(),
});

/** The part of GitLab's REST API under /projects/:id that we use. */
export function projectApi(state: State): Hono {
  const { project, repository } = state;
  const api = new Hono();
  const issueJson = ({ notes: _, author, ...issue }: Issue) => ({
    ...issue,
    project_id: project.id,
    author: person(author),
    web_url: `${state.webUrl}/-/issues/${issue.iid}`,
  });
  const mergeRequestJson = ({ notes: _, ...mergeRequest }: MergeRequest) => mergeRequest;
  const runJson = ({ linked: _, ...run }: Run) => run;
  const issueIn = (context: Context) => found(state.issues.find(({ iid }) => iid === numbered(context)));
  const mergeRequestIn = (context: Context) =>
    found(state.mergeRequests.find(({ iid }) => iid === numbered(context)));
  const runIn = (context: Context) => found(state.runs.find(({ id }) => id === numbered(context)));

  function runs(context: Context, newestFirst: boolean) {
    const { status, ref, environment, sort = newestFirst ? 'desc' : 'asc' } = context.req.query();
    const fits = (run: Run) =>
      run.status === (status ?? run.status) &&
      run.ref === (ref ?? run.ref) &&
      (!environment || run.environment?.name === environment);
    const rows = state.runs.filter(fits).map(runJson);
    return paged(context, sort === 'desc' ? rows.reverse() : rows);
  }

  api.use(async (context, next) => {
    if (![String(project.id), project.path_with_namespace].includes(context.req.param('project') ?? ''))
      refuse(404, '404 Project Not Found');
    await next();
  });
  api.get('/', (context) => context.json(project));
  api.get('/members/all/:number', (context) => {
    const user = found(Object.values<User>(users).find(({ id, level }) => level && id === numbered(context)));
    return context.json({ ...person(user), access_level: user.level, state: 'active' });
  });

  api.get('/issues', (context) => {
    const author = Number(context.req.query('author_id'));
    return paged(
      context,
      state.issues
        .filter((issue) => !author || issue.author.id === author)
        .map(issueJson)
        .reverse(),
    );
  });
  api.post('/issues', async (context) =>
    context.json(
      issueJson(addIssue(state, { ...(await bodyOf(context, newIssue)), author: users.bot })),
      201,
    ),
  );
  api.get('/issues/:number', (context) => context.json(issueJson(issueIn(context))));
  api.put('/issues/:number', async (context) => {
    const issue = issueIn(context);
    const { add_labels, remove_labels, state_event } = await bodyOf(context, issueEdit);
    issue.labels = [...new Set([...issue.labels, ...add_labels])].filter(
      (label) => !remove_labels.includes(label),
    );
    if (state_event) setState(state, issue, users.bot, state_event === 'close' ? 'closed' : 'opened');
    return context.json(issueJson(issue));
  });
  api.route('/issues/:number/notes', notesApi(state, issueIn));
  api.route('/merge_requests/:number/notes', notesApi(state, mergeRequestIn));
  api.post('/uploads', async (context) => {
    const { file } = await context.req.parseBody();
    if (!(file instanceof File)) return refuse(400, 'file is missing');
    const url = `/uploads/${randomBytes(16).toString('hex')}/${file.name}`;
    state.uploads.set(url, new Uint8Array(await file.arrayBuffer()));
    return context.json(
      { url, full_path: `/-/project/${project.id}${url}`, markdown: `![${file.name}](${url})` },
      201,
    );
  });

  api.get('/deployments', (context) => runs(context, false));
  api.get('/deployments/:number', (context) => context.json(runJson(runIn(context))));
  api.get('/deployments/:number/merge_requests', (context) =>
    paged(context, runIn(context).linked.map(mergeRequestJson)),
  );
  api.get('/pipelines', (context) => runs(context, true));
  api.get('/pipelines/:number', (context) => context.json(runJson(runIn(context))));

  api.get('/repository/compare', (context) => {
    const { from = '', to = '' } = context.req.query();
    return context.json({
      commits: repository.between(found(repository.get(from)).id, found(repository.get(to)).id),
      diffs: repository.diffs(from, to),
      compare_timeout: false,
    });
  });
  api.get('/repository/commits/:sha/merge_requests', (context) => {
    const sha = context.req.param('sha');
    return paged(
      context,
      state.mergeRequests
        .filter((one) => [...one.commits, one.merge_commit_sha, one.squash_commit_sha].includes(sha))
        .map(mergeRequestJson),
    );
  });
  api.get('/merge_requests/:number/commits', (context) =>
    paged(
      context,
      mergeRequestIn(context).commits.flatMap((id) => repository.get(id) ?? []),
    ),
  );
  api.get('/merge_requests/:number/closes_issues', (context) => {
    const { closes } = mergeRequestIn(context);
    return paged(context, state.issues.filter(({ iid }) => closes.includes(iid)).map(issueJson));
  });
  return api;
}

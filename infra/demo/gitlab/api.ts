import { randomBytes } from 'node:crypto';
import { type Context, Hono } from 'hono';
import * as z from 'zod';
import { hooksApi } from './hooks-api.ts';
import { issueJson } from './json.ts';
import { mergeRequestsApi } from './merge-requests-api.ts';
import { notesApi } from './notes-api.ts';
import { bodyOf, found, labelList, numbered, paged, person, refuse } from './replies.ts';
import { repositoryApi } from './repository-api.ts';
import { runsApi } from './runs-api.ts';
import { type Issue, type State, type User, users } from './state.ts';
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
  const { project } = state;
  const api = new Hono();
  const shown = (issue: Issue) => issueJson(state, issue);
  const issueIn = (context: Context) => found(state.issues.find(({ iid }) => iid === numbered(context)));

  api.use(async (context, next) => {
    if (![String(project.id), project.path_with_namespace].includes(context.req.param('project') ?? ''))
      refuse(404, '404 Project Not Found');
    await next();
  });
  api.get('/', (context) => context.json(project));
  api.get('/members/all/:number', (context) => {
    const user = found(Object.values<User>(users).find(({ id, level }) => level && id === numbered(context)));
    return context.json({
      ...person(user),
      access_level: user === users.bot ? state.botLevel : user.level,
      state: 'active',
    });
  });

  api.get('/issues', (context) => {
    const [author, label] = [Number(context.req.query('author_id')), context.req.query('labels')];
    return paged(
      context,
      state.issues
        .filter((issue) => !author || issue.author.id === author)
        .filter((issue) => !label || issue.labels.includes(label))
        .map(shown)
        .reverse(),
    );
  });
  api.post('/issues', async (context) =>
    context.json(shown(addIssue(state, { ...(await bodyOf(context, newIssue)), author: users.bot })), 201),
  );
  api.get('/issues/:number', (context) => context.json(shown(issueIn(context))));
  api.put('/issues/:number', async (context) => {
    const issue = issueIn(context);
    const { add_labels, remove_labels, state_event } = await bodyOf(context, issueEdit);
    issue.labels = [...new Set([...issue.labels, ...add_labels])].filter(
      (label) => !remove_labels.includes(label),
    );
    if (state_event) setState(state, issue, users.bot, state_event === 'close' ? 'closed' : 'opened');
    return context.json(shown(issue));
  });
  api.route('/issues/:number/notes', notesApi(state, issueIn));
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

  api.route('/merge_requests', mergeRequestsApi(state));
  api.route('/hooks', hooksApi(state));
  api.route('/repository', repositoryApi(state));
  api.route('/', runsApi(state));
  return api;
}

import { randomUUID } from 'node:crypto';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { listen } from '../../local/listen.ts';
import { projectApi } from './api.ts';
import { issuePage } from './issue-page.ts';
import { emptyProject, type Issue, type Settings, users } from './state.ts';
import { team } from './team.ts';

/** Answers in the API's stead, once. */
export interface Interruption {
  /** Matched against "METHOD /path". */
  request: RegExp;
  answer: Response;
  /** The request takes effect, and only its answer is lost. */
  afterwards?: boolean;
}

export type GitLab = Awaited<ReturnType<typeof startGitLab>>;

/** A stateful GitLab with one project, on loopback, as awkward as the real one. */
export async function startGitLab(settings: Partial<Settings> = {}) {
  const state = emptyProject(settings);
  const token = `glpat-${randomUUID()}`;
  const requests: string[] = [];
  const interruptions: Interruption[] = [];
  const issuesPath = `/${state.project.path_with_namespace}/-/issues`;

  const app = new Hono();
  app.use('/api/*', async (context, next) => {
    const request = `${context.req.method} ${context.req.path}`;
    requests.push(request);
    if (context.req.header('private-token') !== token)
      return context.json({ message: '401 Unauthorized' }, 401);
    const at = interruptions.findIndex((one) => one.request.test(request));
    const [interruption] = at < 0 ? [] : interruptions.splice(at, 1);
    if (!interruption || interruption.afterwards) await next();
    if (interruption) context.res = interruption.answer;
  });
  app.get('/api/v4/user', (context) => context.json(users.bot));
  app.route('/api/v4/projects/:project', projectApi(state));
  app.get(`${issuesPath}/:iid`, (context) => {
    const issue = state.issues.find(({ iid }) => String(iid) === context.req.param('iid'));
    return issue ? context.html(issuePage(issue)) : context.notFound();
  });
  // With no token: whoever has an upload's address can see it.
  app.get('/uploads/*', (context) => {
    const image = state.uploads.get(context.req.path);
    return image ? context.body(image, 200, { 'content-type': 'image/png' }) : context.notFound();
  });
  app.notFound((context) => context.json({ error: '404 Not Found' }, 404));

  const server = await listen(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  return {
    ...server,
    ...team(state),
    state,
    token,
    requests,
    interruptions,
    addressOf: ({ iid }: Issue) => `${server.url}${issuesPath}/${iid}`,
    botNotes: ({ notes }: Issue) => notes.filter(({ author, system }) => author === users.bot && !system),
  };
}

import { randomUUID } from 'node:crypto';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { listen } from '../../local/listen.ts';
import { interruptible } from '../interruptions.ts';
import { projectApi } from './api.ts';
import { issuePage } from './issue-page.ts';
import type { Files } from './repository.ts';
import { emptyProject, type Issue, type Noteable, type Settings, users } from './state.ts';
import { team } from './team.ts';

export type GitLab = Awaited<ReturnType<typeof startGitLab>>;

/** A stateful GitLab with one project, on loopback, as awkward as the real one. */
export async function startGitLab(settings: Partial<Settings> = {}, files: Files = {}) {
  const state = emptyProject(settings, files);
  const token = `glpat-${randomUUID()}`;
  const { requests, interruptions, middleware } = interruptible();
  const issuesPath = `/${state.project.path_with_namespace}/-/issues`;

  const app = new Hono();
  app.use('/api/*', middleware, async (context, next) =>
    context.req.header('private-token') === token
      ? next()
      : context.json({ message: '401 Unauthorized' }, 401),
  );
  app.get('/api/v4/personal_access_tokens/self', (context) =>
    context.json({ expires_at: state.tokenExpiresAt }),
  );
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
  state.webUrl = `${server.url}/${state.project.path_with_namespace}`;
  return {
    ...server,
    ...team(state),
    state,
    token,
    requests,
    interruptions,
    addressOf: ({ iid }: Issue) => `${server.url}${issuesPath}/${iid}`,
    botNotes: ({ notes }: Noteable) => notes.filter(({ author, system }) => author === users.bot && !system),
  };
}

import { randomUUID } from 'node:crypto';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { listen } from '../../local/listen.ts';
import { interruptible } from '../interruptions.ts';
import { tokenSigner } from '../signing.ts';
import { projectApi } from './api.ts';
import { issuePage } from './issue-page.ts';
import type { Files } from './repository.ts';
import { emptyProject, type Noteable, type Settings, users } from './state.ts';
import { team } from './team.ts';
import { viewers } from './viewers.ts';

/** A stateful GitLab with one project, on loopback, as awkward as the real one. */
export async function startGitLab(settings: Partial<Settings> = {}, files: Files = {}) {
  const state = emptyProject(settings, files);
  const token = `glpat-${randomUUID()}`;
  const { requests, interruptions, middleware } = interruptible();
  const signer = tokenSigner();

  const people = viewers(state);

  const app = new Hono();
  app.use('/api/*', middleware, async (context, next) =>
    context.req.header('private-token') === token ? next() : people.api.fetch(context.req.raw),
  );
  app.route('/oauth', people.oauth);
  app.get('/api/v4/personal_access_tokens/self', (context) =>
    context.json({ expires_at: state.tokenExpiresAt, scopes: state.tokenScopes }),
  );
  app.get('/api/v4/user', (context) => context.json(users.bot));
  app.route('/api/v4/projects/:project', projectApi(state));
  app.get('/oauth/discovery/keys', (context) =>
    context.json({ keys: [{ ...signer.publicKey().export({ format: 'jwk' }), kid: 'key', alg: 'RS256' }] }),
  );
  app.get(`/${state.project.path_with_namespace}/-/:kind/:iid`, (context) => {
    const threads: Noteable[] = context.req.param('kind') === 'issues' ? state.issues : state.mergeRequests;
    const thread = threads.find(({ iid }) => String(iid) === context.req.param('iid'));
    return thread ? context.html(issuePage(thread)) : context.notFound();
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
    people,
    requests,
    interruptions,
    addressOf: (thread: Noteable) =>
      `${state.webUrl}/-/${'confidential' in thread ? 'issues' : 'merge_requests'}/${thread.iid}`,
    /** A job's ID token. GitLab writes ids as text. */
    idToken: (claims: object) =>
      signer.sign({
        iss: server.url,
        aud: 'proof-of-done',
        project_id: String(state.project.id),
        project_path: state.project.path_with_namespace,
        ref_type: 'branch',
        ...claims,
      }),
    botNotes: ({ notes }: Noteable) => notes.filter(({ author, system }) => author === users.bot && !system),
  };
}

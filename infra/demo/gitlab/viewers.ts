import { createHash, randomUUID } from 'node:crypto';
import { type Context, Hono } from 'hono';
import { html } from 'hono/html';
import { issueJson } from './json.ts';
import { found, numbered, paged, person, refuse } from './replies.ts';
import { type State, type User, users } from './state.ts';

const PLANNER = 15;

/** GitLab for everyone but the bot: signing in by OAuth, and the API as far as each may see. */
export function viewers(state: State) {
  const { project } = state;
  const application = { client_id: 'board', client_secret: `gloas-${randomUUID()}` };
  const tokens = new Map<string, User>();
  const grants = new Map<string, { user: User; challenge: string; redirectUri: string }>();
  const everyone = Object.values<User>(users);

  function tokenFor(user: User): string {
    const token = randomUUID();
    tokens.set(token, user);
    return token;
  }

  function userIn(context: Context): User | undefined {
    const given =
      context.req.header('private-token') ?? context.req.header('authorization')?.replace('Bearer ', '');
    return given === undefined ? undefined : (tokens.get(given) ?? refuse(401, '401 Unauthorized'));
  }

  const oauth = new Hono()
    .get('/authorize', (context) => {
      const {
        client_id,
        redirect_uri = '',
        state: nonce = '',
        code_challenge = '',
        as,
      } = context.req.query();
      if (client_id !== application.client_id) refuse(401, 'Unknown client');
      const user = everyone.find(({ username }) => username === as);
      if (!user)
        return context.html(
          html`<title>Sign in</title>${everyone.map(({ username }) => html`<p><a href="${context.req.url}&as=${username}">${username}</a></p>`)}`,
        );
      const code = randomUUID();
      grants.set(code, { user, challenge: code_challenge, redirectUri: redirect_uri });
      return context.redirect(`${redirect_uri}?${new URLSearchParams({ code, state: nonce })}`);
    })
    .post('/token', async (context) => {
      const { code, code_verifier, client_secret, redirect_uri } = await context.req.parseBody();
      const grant = grants.get(String(code));
      grants.delete(String(code));
      const challenge = createHash('sha256').update(String(code_verifier)).digest('base64url');
      if (
        grant?.challenge !== challenge ||
        grant.redirectUri !== redirect_uri ||
        client_secret !== application.client_secret
      )
        return context.json({ error: 'invalid_grant' }, 400);
      return context.json({ access_token: tokenFor(grant.user), token_type: 'Bearer', expires_in: 7200 });
    });

  const api = new Hono()
    .get('/api/v4/user', (context) =>
      context.json(person(userIn(context) ?? refuse(401, '401 Unauthorized'))),
    )
    .use('/api/v4/projects/:project/*', async (context, next) => {
      const user = userIn(context);
      const isOpen =
        project.visibility === 'public' || (project.visibility === 'internal' && user) || user?.level;
      if (
        !isOpen ||
        ![String(project.id), project.path_with_namespace].includes(context.req.param('project'))
      )
        refuse(404, '404 Project Not Found');
      await next();
    })
    .get('/api/v4/projects/:project', (context) => context.json(project))
    .get('/api/v4/projects/:project/members/all/:number', (context) => {
      const member = found(everyone.find(({ id, level }) => level && id === numbered(context)));
      return context.json({ ...person(member), access_level: member.level, state: 'active' });
    })
    .get('/api/v4/projects/:project/issues', (context) => {
      const user = userIn(context);
      if (project.issues_access_level !== 'enabled' && !user?.level)
        return context.json({ message: '403 Forbidden' }, 403);
      const wanted = context.req.queries('iids[]')?.map(Number);
      const visible = state.issues.filter(
        ({ iid, confidential, author }) =>
          (wanted?.includes(iid) ?? true) &&
          (!confidential || author === user || (user?.level ?? 0) >= PLANNER),
      );
      return paged(
        context,
        visible.map((issue) => issueJson(state, issue)),
      );
    })
    .all('*', () => refuse(401, '401 Unauthorized'));

  return { oauth, api, application, tokenFor, tokens };
}

import { Hono } from 'hono';
import { TrieRouter } from 'hono/router/trie-router';
import { projectApi } from '../../../infra/demo/gitlab/api.ts';
import { editPayload, notePayload } from '../../../infra/demo/gitlab/hooks.ts';
import { emptyProject, users } from '../../../infra/demo/gitlab/state.ts';
import { team } from '../../../infra/demo/gitlab/team.ts';
import { projectFiles } from './project.ts';

export const nameOf = (thread) => `${'confidential' in thread ? '#' : '!'}${thread.iid}`;

/** The GitLab stand-in with no socket. What the bot writes there goes into the journal, and comes back by webhook. */
export function simulatedGitLab(world) {
  const { settings, record, clock } = world;
  const state = emptyProject(
    { visibility: settings.visibility, public_jobs: false },
    settings.contributors ? projectFiles : {},
  );
  state.webUrl = 'https://gitlab.example/library/rooms';

  function threadAt(path) {
    const [, kind, iid] = /\/(issues|merge_requests)\/(\d+)/.exec(path) ?? [];
    return kind && (kind === 'issues' ? state.issues : state.mergeRequests)[iid - 1];
  }

  function witnessNote(thread, note, isNew) {
    const title = /^\*\*(.*?)\.?\*\*/.exec(note.body)?.[1];
    const facts = { thread, id: note.id, title, body: note.body, internal: note.internal, isNew };
    record(
      'note',
      `${isNew ? 'note' : 'note edited'} on ${nameOf(thread)}: ${note.body.split('\n')[0]}`,
      facts,
    );
    world.onMoment(title);
    if (isNew) world.announce(notePayload(state, thread, note));
  }

  async function witness(method, path, thread, before, response) {
    if (/\/notes$/.test(path)) witnessNote(thread, thread.notes.at(-1), true);
    else if (/\/notes\/\d+$/.test(path))
      witnessNote(
        thread,
        thread.notes.find(({ id }) => path.endsWith(`/${id}`)),
        false,
      );
    else if (/\/issues\/\d+$/.test(path)) {
      const { state: now, labels } = thread;
      record('issue', `${nameOf(thread)} is ${now} [${labels}]`, { thread, before, now, labels });
      world.announce({ ...editPayload(state, thread, ''), changes: { labels: {} } });
    } else if (/\/merge$/.test(path)) record('merge', `merged ${nameOf(thread)}`, { thread });
    else if (/\/commits$/.test(path))
      record('commit', 'pushed a commit', { commit: (await response.clone().json()).id });
    else record('write', `${method} ${path}`);
  }

  const app = new Hono({ router: new TrieRouter() })
    .get('/api/v4/user', (context) => context.json(users.bot))
    .get('/api/v4/personal_access_tokens/self', (context) => context.json({ expires_at: null }))
    .route('/api/v4/projects/:project', projectApi(state));

  const gitlab = {
    ...team(state),
    state,
    async serve(request, path) {
      if (request.method === 'GET') return app.fetch(request);
      world.onMoment('a write to GitLab');
      const thread = threadAt(path);
      const before = thread?.state;
      const response = await clock.holdFor(() => app.fetch(request));
      if (response.ok) await witness(request.method, path, thread, before, response);
      return response;
    },
  };
  return gitlab;
}

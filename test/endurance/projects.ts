import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { onTestFinished } from 'vitest';
import { projectApi } from '../../infra/demo/gitlab/api.ts';
import { emptyProject, users } from '../../infra/demo/gitlab/state.ts';
import { team } from '../../infra/demo/gitlab/team.ts';
import { interruptible } from '../../infra/demo/interruptions.ts';
import { listen } from '../../infra/local/listen.ts';
import { folderWith } from '../support/scratch.ts';
import { criteria } from '../support/service.ts';
import { plain, startSite } from '../support/site.ts';

/** Several projects on one stand-in GitLab, each with a site whose every page is `pageOf(its number)`. */
export async function startProjects(count, pageOf = () => 'Welcome', settings = {}) {
  const secrets = { PROOF_GITLAB_TOKEN: 'a-token', PROOF_WEBHOOK_SECRET: 'a-secret' };
  const { requests, middleware } = interruptible();
  const gitlab = new Hono()
    .use(middleware)
    .get('/api/v4/user', (context) => context.json(users.bot))
    .get('/api/v4/personal_access_tokens/self', (context) => context.json({ scopes: ['api'] }));

  const projects = [];
  for (let number = 0; number < count; number++) {
    const id = `team/app-${number}`;
    const state = emptyProject({ id: 100 + number, path_with_namespace: id }, {});
    const people = team(state);
    gitlab.route(`/api/v4/projects/:project{${state.project.id}|team%2Fapp-${number}}`, projectApi(state));
    const site = await startSite({
      '/version': (...call) => plain(state.repository.head)(...call),
      '*': pageOf(number),
    });
    onTestFinished(site.close);
    projects.push({
      ...people,
      id,
      state,
      site,
      /** Merges and deploys new issues, and gives what the webhook answered. */
      async ship(issues) {
        for (let left = issues; left > 0; left--)
          people.merge({
            title: 'A change',
            description: `Closes #${people.openIssue('A feature', criteria('Welcome')).iid}`,
          });
        return (await people.send(people.deploy()))[0];
      },
      /** The first words of our notes, on each issue. */
      told: () =>
        state.issues.map(({ notes }) =>
          notes
            .flatMap(({ author, body }) => (author === users.bot && /^\*\*(\w+)/.exec(body)?.[1]) || [])
            .join(),
        ),
    });
  }

  const server = await listen(getRequestListener(gitlab.fetch, { overrideGlobalObjects: false }));
  onTestFinished(server.close);
  const folder = folderWith({
    'proof.yml': {
      gitlab: { url: server.url },
      projects: projects.map(({ id, site }) => ({
        id,
        url: site.url,
        environment: 'production',
        ...settings,
      })),
    },
  });
  function hookUp(url) {
    for (const { hooks } of projects) hooks[0] = { url, secret: secrets.PROOF_WEBHOOK_SECRET };
  }
  return { projects, folder, home: `${folder}/.proof`, secrets, hookUp, requests };
}

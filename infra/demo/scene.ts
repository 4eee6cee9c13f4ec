import { randomBytes } from 'node:crypto';
import { configSchema } from '../../shared/config/config.ts';
import { LIBRARY_ZONE, startApp } from './app/app.ts';
import { startGitLab } from './gitlab/gitlab.ts';
import { demoIssues } from './issues.ts';

export type DemoScene = Awaited<ReturnType<typeof setScene>>;

/** All that the demo scripts: the app, the issues and GitLab. */
export async function setScene() {
  const gitlab = await startGitLab();
  const app = await startApp({ commit: gitlab.state.repository.head });
  const issues = demoIssues.map(({ title, description }) => gitlab.openIssue(title, description));
  const secret = `whsec_${randomBytes(32).toString('base64')}`;
  const project = {
    id: gitlab.state.project.path_with_namespace,
    url: app.url,
    environment: 'production',
    time_zone: LIBRARY_ZONE,
  };

  return {
    gitlab,
    app,
    issues,
    config: configSchema.parse({ gitlab: { url: gitlab.url }, projects: [project] }),
    secrets: { PROOF_GITLAB_TOKEN: gitlab.token, PROOF_WEBHOOK_SECRET: secret },

    /** Merges each issue and deploys the result. Returns the deploy's webhook, unsent. */
    ship(webhookUrl: string) {
      gitlab.hooks.push({ url: webhookUrl, secret });
      for (const { iid, title } of issues) gitlab.merge({ title, description: `Closes #${iid}` });
      app.deploy({ commit: gitlab.state.repository.head });
      return gitlab.deploy();
    },
    close: () => Promise.all([gitlab.close(), app.close()]),
  };
}

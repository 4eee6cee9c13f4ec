import { randomBytes } from 'node:crypto';
import { configSchema } from '../../shared/config/config.ts';
import { LIBRARY_ZONE, roomsApp } from './app/app.ts';
import { firstFiles } from './app/files.ts';
import type { Booking } from './app/pages.ts';
import { startGitLab } from './gitlab/gitlab.ts';
import { startGoogle } from './google/google.ts';
import { startRunService } from './google/run.ts';
import { demoIssues } from './issues.ts';
import { startModel } from './model.ts';
import { startPager } from './pager.ts';
import { recordedReply } from './recorded-replies.ts';

export type DemoScene = Awaited<ReturnType<typeof setScene>>;

/** All that the demo scripts: the app and its issues, GitLab, Cloud Run, a pager and a model's replies. */
export async function setScene() {
  const gitlab = await startGitLab({}, firstFiles);
  const run = await startRunService('rooms');
  const [google, pager, model] = await Promise.all([
    startGoogle(run),
    startPager(),
    startModel(recordedReply),
  ]);
  const issues = demoIssues.map(({ title, description }) => gitlab.openIssue(title, description));
  const secret = `whsec_${randomBytes(32).toString('base64')}`;
  const { repository, project } = gitlab.state;
  const bookings = new Map<string, Booking>();

  /** Does what the app's pipeline would, and returns the deploy's webhook unsent. */
  async function deploy() {
    const commit = repository.head;
    await run.deploy(roomsApp(commit, repository.filesAt(commit), bookings), { commit });
    return gitlab.deploy();
  }

  return {
    gitlab,
    run,
    google,
    pager,
    model,
    issues,
    deploy,
    config: configSchema.parse({
      gitlab: { url: gitlab.url },
      model: { url: model.url, name: 'recorded replies' },
      alerts: { webhook: pager.url },
      projects: [
        {
          id: project.path_with_namespace,
          url: run.url,
          environment: 'production',
          time_zone: LIBRARY_ZONE,
          timeout_ms: 1000,
          guard: { merge: true },
          rollback: { service: run.name },
        },
      ],
    }),
    secrets: { PROOF_GITLAB_TOKEN: gitlab.token, PROOF_WEBHOOK_SECRET: secret },

    hookUp: (url: string) => void gitlab.hooks.push({ url, secret }),

    /** Merges each issue and deploys the result. */
    ship() {
      for (const [index, { title, edits }] of demoIssues.entries())
        gitlab.merge({ title, edits, description: `Closes #${index + 1}` });
      return deploy();
    },
    close: () => Promise.all([gitlab, run, google, pager, model].map((part) => part.close())),
  };
}

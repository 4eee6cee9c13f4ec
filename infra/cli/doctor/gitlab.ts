import type { Config, Project } from '../../../shared/config/config.ts';
import { gitlabClient } from '../../../shared/forge/gitlab/client.ts';
import { gitlabForge } from '../../../shared/forge/gitlab/forge.ts';
import { hookEvents, hooksOf, scopesOf } from '../../../shared/forge/gitlab/setup.ts';
import { required } from '../../../shared/function/settings.ts';
import { short } from '../../../shared/roll/verdict.ts';
import { type Finding, failed, off, ok, orFailed, unknown } from './finding.ts';

const WEEK_MS = 7 * 24 * 60 * 60_000;
const NEW_TOKEN =
  'Put a token with the api scope in PROOF_GITLAB_TOKEN, and check gitlab.url and the project’s id';
const REGISTER = 'As a Maintainer, run: proof init --webhook URL';

export async function gitlabFindings(
  config: Config,
  project: Project,
  webhook: string | undefined,
): Promise<Record<string, Finding>> {
  const { gitlab } = config;
  if (!gitlab) return { token: off('The config has no gitlab, so only the local commands work') };
  const api = () => gitlabClient(gitlab.url, { token: required(process.env, 'PROOF_GITLAB_TOKEN') });
  const forge = () => gitlabForge(config, process.env)(project);

  async function token(): Promise<Finding> {
    const self = await forge().self();
    const [role, scopes, expiry] = await Promise.all([
      forge().roleOf(self),
      scopesOf(api()),
      forge().tokenExpiry(),
    ]);
    if (scopes && !scopes.includes('api')) return failed(`Its scopes are ${scopes.join(', ')}`, NEW_TOKEN);
    const wanted = config.model ? 'Developer' : 'Reporter';
    if (role === 'outsider' || (config.model && role !== 'developer'))
      return failed(
        `@${self.username} is less than a ${wanted}`,
        `Give @${self.username} the ${wanted} role in ${project.id}`,
      );
    if (expiry && Date.parse(expiry) - Date.now() < WEEK_MS)
      return failed(`It expires on ${expiry}`, 'Rotate it');
    return ok(`It is @${self.username}'s${expiry ? `, until ${expiry}` : ''}`);
  }

  async function hook(): Promise<Finding> {
    const all = await hooksOf(api(), project);
    if (!all)
      return unknown(
        'Only a Maintainer may list webhooks',
        `In Settings > Webhooks, see that ours has ${hookEvents(project).join(', ')}`,
      );
    const [likeliest] = all
      .filter(({ url }) => url === (webhook ?? url))
      .sort((a, b) => a.missingEvents.length - b.missingEvents.length);
    if (!likeliest) return failed('The project has no such webhook', REGISTER);
    // Somebody else's hook may have a secret in its path.
    const { host } = new URL(likeliest.url);
    if (likeliest.missingEvents.length > 0)
      return failed(`The hook to ${host} lacks ${likeliest.missingEvents.join(', ')}`, REGISTER);
    if (likeliest.isDisabled)
      return failed(
        `GitLab has turned the hook to ${host} off, after failed deliveries`,
        'See that its secret is PROOF_WEBHOOK_SECRET, then press Test in Settings > Webhooks',
      );
    return ok(`It goes to ${host}, with every event`);
  }

  async function deploys(): Promise<Finding> {
    const [newest] = await forge().recentDeploys();
    if (newest) return ok(`The last was of ${short(newest.commit)}`);
    return project.environment
      ? unknown(
          `Nothing has been deployed to "${project.environment}"`,
          `Give the deploy job "environment: ${project.environment}", or correct that name in the config`,
        )
      : unknown('No pipeline has passed on the default branch', 'Run one');
  }

  const first = await orFailed(token(), NEW_TOKEN);
  if (first.status === 'failed' && first.cure === NEW_TOKEN) return { token: first };
  return {
    token: first,
    hook: await orFailed(hook(), REGISTER),
    deploys: await orFailed(deploys(), NEW_TOKEN),
  };
}

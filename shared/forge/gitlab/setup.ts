import * as z from 'zod';
import { type Client, GitLabError } from './client.ts';

/** What the webhook must be sent. */
export const hookEvents = [
  'deployment_events',
  'pipeline_events',
  'issues_events',
  'confidential_issues_events',
  'note_events',
  'confidential_note_events',
] as const;

const hookSchema = z.looseObject({ id: z.int(), url: z.string(), alert_status: z.string().nullish() });

export interface Hook {
  id: number;
  url: string;
  isDisabled: boolean;
  missingEvents: string[];
}

/** Undefined unless the token is a Maintainer's. */
export async function hooksOf(api: Client, project: string): Promise<Hook[] | undefined> {
  try {
    return hookSchema
      .array()
      .parse(await api.ProjectHooks.all(project))
      .map((hook) => ({
        id: hook.id,
        url: hook.url,
        isDisabled: (hook.alert_status ?? 'executable') !== 'executable',
        missingEvents: hookEvents.filter((event) => hook[event] !== true),
      }));
  } catch (error) {
    if (error instanceof GitLabError && error.status === 403) return undefined;
    throw error;
  }
}

/** Adds the hook, or puts right the one at that address. Undefined unless the token is a Maintainer's. */
export async function ensureHook(
  api: Client,
  project: string,
  url: string,
  secret: string,
): Promise<'added' | 'updated' | undefined> {
  const hooks = await hooksOf(api, project);
  if (!hooks) return undefined;
  const settings = {
    ...Object.fromEntries(hookEvents.map((event) => [event, true])),
    pushEvents: false,
    [secret.startsWith('whsec_') ? 'signing_token' : 'token']: secret,
  };
  const existing = hooks.find((hook) => hook.url === url);
  await (existing
    ? api.ProjectHooks.edit(project, existing.id, url, settings)
    : api.ProjectHooks.add(project, url, settings));
  return existing ? 'updated' : 'added';
}

/** Undefined where GitLab doesn't say, as of an OAuth token. */
export async function scopesOf(api: Client): Promise<string[] | undefined> {
  const token = await api.PersonalAccessTokens.show().catch((error) =>
    error instanceof GitLabError ? undefined : Promise.reject(error),
  );
  return z.object({ scopes: z.array(z.string()) }).safeParse(token).data?.scopes;
}

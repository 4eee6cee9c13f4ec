import * as z from 'zod';
import { type Project, wakesCompass } from '../../config/config.ts';
import { type Client, GitLabError } from './client.ts';

const alwaysSent = [
  'deployment_events',
  'pipeline_events',
  'issues_events',
  'confidential_issues_events',
  'note_events',
  'confidential_note_events',
];

/** What a project's webhook must be sent. */
export function hookEvents(project: Project): string[] {
  const isOn = (event: 'merge_request' | 'conflict') => wakesCompass(project, event);
  return [
    ...alwaysSent,
    ...(isOn('merge_request') || isOn('conflict') ? ['merge_requests_events'] : []),
    ...(isOn('conflict') ? ['push_events'] : []),
  ];
}

const hookSchema = z.looseObject({ id: z.int(), url: z.string(), alert_status: z.string().nullish() });

export interface Hook {
  id: number;
  url: string;
  isDisabled: boolean;
  missingEvents: string[];
}

/** Undefined unless the token is a Maintainer's. */
export async function hooksOf(api: Client, project: Project): Promise<Hook[] | undefined> {
  try {
    return hookSchema
      .array()
      .parse(await api.ProjectHooks.all(project.id))
      .map((hook) => ({
        id: hook.id,
        url: hook.url,
        isDisabled: (hook.alert_status ?? 'executable') !== 'executable',
        missingEvents: hookEvents(project).filter((event) => hook[event] !== true),
      }));
  } catch (error) {
    if (error instanceof GitLabError && error.status === 403) return undefined;
    throw error;
  }
}

/** Adds the hook, or puts right the one at that address. Undefined unless the token is a Maintainer's. */
export async function ensureHook(
  api: Client,
  project: Project,
  url: string,
  secret: string,
): Promise<'added' | 'updated' | undefined> {
  const hooks = await hooksOf(api, project);
  if (!hooks) return undefined;
  const settings: Record<string, string | boolean> = {
    push_events: project.coldstart?.drift ?? false,
    ...Object.fromEntries(hookEvents(project).map((event) => [event, true])),
    [secret.startsWith('whsec_') ? 'signing_token' : 'token']: secret,
  };
  const existing = hooks.find((hook) => hook.url === url);
  await (existing
    ? api.ProjectHooks.edit(project.id, existing.id, url, settings)
    : api.ProjectHooks.add(project.id, url, settings));
  return existing ? 'updated' : 'added';
}

/** Undefined where GitLab doesn't say, as of an OAuth token. */
export async function scopesOf(api: Client): Promise<string[] | undefined> {
  const token = await api.PersonalAccessTokens.show().catch((error) =>
    error instanceof GitLabError ? undefined : Promise.reject(error),
  );
  return z.object({ scopes: z.array(z.string()) }).safeParse(token).data?.scopes;
}

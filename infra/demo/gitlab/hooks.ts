import { createHmac, randomUUID } from 'node:crypto';
import type { Issue, Note, Noteable, Run, State } from './state.ts';

export interface Hook {
  url: string;
  /** A secret token or, if it starts with whsec_, a signing token. */
  secret: string;
}

export type Payload = { object_kind: string } & Record<string, unknown>;

/** Sends once. GitLab doesn't try again, whatever the answer. */
export async function deliver({ url, secret }: Hook, payload: Payload): Promise<number> {
  const body = JSON.stringify(payload);
  const [id, timestamp] = [randomUUID(), String(Math.floor(Date.now() / 1000))];
  const signature = createHmac('sha256', Buffer.from(secret.slice('whsec_'.length), 'base64'))
    .update(`${id}.${timestamp}.${body}`)
    .digest('base64');
  const response = await fetch(url, {
    method: 'POST',
    body,
    signal: AbortSignal.timeout(10_000),
    headers: {
      'content-type': 'application/json',
      'x-gitlab-event': `${payload.object_kind.replace(/^./, (letter) => letter.toUpperCase())} Hook`,
      'idempotency-key': id,
      'webhook-id': id,
      'webhook-timestamp': timestamp,
      ...(secret.startsWith('whsec_')
        ? { 'webhook-signature': `v1,${signature}` }
        : { 'x-gitlab-token': secret }),
    },
  });
  await response.arrayBuffer();
  return response.status;
}

/** A deployment's payload has no whole commit id. */
export function runPayload({ project }: State, { id, sha, ref, status, environment }: Run): Payload {
  return environment
    ? {
        object_kind: 'deployment',
        project,
        status,
        deployment_id: id,
        environment: environment.name,
        ref,
        short_sha: sha.slice(0, 8),
        user: null,
      }
    : {
        object_kind: 'pipeline',
        project,
        object_attributes: { id, sha, ref, status, source: 'push' },
        merge_request: null,
      };
}

export function notePayload(
  { project }: State,
  thread: Noteable,
  { id, body, author, system }: Note,
): Payload {
  const { iid, description } = thread;
  const [key, noteable_type] =
    'confidential' in thread ? ['issue', 'Issue'] : ['merge_request', 'MergeRequest'];
  return {
    object_kind: 'note',
    project,
    user: author,
    [key]: { iid, description },
    object_attributes: { id, note: body, noteable_type, action: 'create', system },
  };
}

export function editPayload({ project }: State, { iid, description }: Issue, previous: string): Payload {
  return {
    object_kind: 'issue',
    project,
    object_attributes: { iid, description, action: 'update', updated_at: new Date().toISOString() },
    changes: { description: { previous, current: description } },
  };
}

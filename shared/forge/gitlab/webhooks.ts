import { createHmac } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import * as z from 'zod';
import { sha256 } from '../../blobs/blobs.ts';
import { required, sameSecret } from '../../function/settings.ts';
import { parseBody } from '../../function/wrapper.ts';
import type { Environment } from '../../secret/secrets.ts';
import type { ForgeEvent, Webhooks } from '../forge.ts';
import { issueThread, mergeRequestThread } from '../thread.ts';

const SIGNING_PREFIX = 'whsec_';
const FRESH_SECONDS = 300;

const id = z.int().positive();
const project = z.object({
  id: id.optional(),
  path_with_namespace: z.string().optional(),
  default_branch: z.string().nullish(),
});

/** Only what we act on fits. */
const payloadSchema = z.discriminatedUnion('object_kind', [
  z.object({
    object_kind: z.literal('deployment'),
    project,
    status: z.literal('success'),
    deployment_id: id,
    environment: z.string(),
  }),
  z.object({
    object_kind: z.literal('pipeline'),
    project,
    object_attributes: z.object({
      id,
      status: z.literal(['success', 'failed', 'canceled', 'skipped', 'manual']),
      ref: z.string(),
      source: z.string().nullish(),
    }),
    merge_request: z.object({ iid: id.optional(), source_branch: z.string().nullish() }).nullish(),
  }),
  z.object({
    object_kind: z.literal('merge_request'),
    project,
    object_attributes: z.object({
      iid: id,
      action: z.literal(['open', 'reopen', 'update']),
      oldrev: z.string().nullish(),
      merge_status: z.string().nullish(),
      detailed_merge_status: z.string().nullish(),
    }),
    changes: z.object({ target_branch: z.object({}).optional() }).nullish(),
  }),
  z.object({ object_kind: z.literal('push'), project, ref: z.string(), after: z.string().max(64) }),
  z.object({
    object_kind: z.literal(['issue', 'work_item']),
    project,
    object_attributes: z.object({ iid: id, action: z.literal('update') }),
    changes: z.object({
      description: z.object({}).optional(),
      assignees: z.object({ current: z.array(z.unknown()).nullish() }).optional(),
    }),
  }),
  z.object({
    object_kind: z.literal('note'),
    project,
    issue: z.object({ iid: id, description: z.string().nullish() }).nullish(),
    merge_request: z.object({ iid: id }).nullish(),
    // An edit of a note names its first author as the user, so only a new note can be a command.
    object_attributes: z.object({
      id,
      note: z.string(),
      action: z.literal('create').optional(),
      system: z.literal(false).nullish(),
    }),
  }),
]);

export function gitlabWebhooks(environment: Environment): Webhooks {
  const secret = required(environment, 'PROOF_WEBHOOK_SECRET');
  return {
    // The kind of secret decides, never the request: leaving out the signature is no way around it.
    isAuthentic: (headers, body) =>
      secret.startsWith(SIGNING_PREFIX)
        ? isSigned(secret, headers, body)
        : sameSecret(secret, String(headers['x-gitlab-token'] ?? '')),
    read,
  };
}

function isSigned(secret: string, headers: IncomingHttpHeaders, body: Buffer): boolean {
  const timestamp = headers['webhook-timestamp'];
  if (!(Math.abs(Date.now() / 1000 - Number(timestamp)) <= FRESH_SECONDS)) return false;
  const signature = createHmac('sha256', Buffer.from(secret.slice(SIGNING_PREFIX.length), 'base64'))
    .update(`${headers['webhook-id']}.${timestamp}.`)
    .update(body)
    .digest('base64');
  return String(headers['webhook-signature'] ?? '')
    .split(' ')
    .some((entry) => sameSecret(entry, `v1,${signature}`));
}

function read(body: Buffer): ForgeEvent | undefined {
  const { data: payload } = payloadSchema.safeParse(parseBody(z.unknown(), body));
  if (!payload) return undefined;
  const project = [payload.project.path_with_namespace, payload.project.id];
  switch (payload.object_kind) {
    case 'deployment':
      return { kind: 'deployed', project, id: payload.deployment_id, environment: payload.environment };
    case 'pipeline': {
      const { id, ref, status, source } = payload.object_attributes;
      // A fork's merge request may come from a branch of the same name.
      if (ref === payload.project.default_branch && source !== 'merge_request_event')
        return status === 'success' ? { kind: 'default-branch-passed', project, id } : undefined;
      const branch = payload.merge_request?.source_branch ?? ref;
      return {
        kind: 'branch-tested',
        project,
        branch,
        mergeRequest: payload.merge_request?.iid,
        delivery: sha256(body),
      };
    }
    case 'merge_request': {
      const { iid, action, oldrev, merge_status, detailed_merge_status } = payload.object_attributes;
      const conflicts = merge_status === 'cannot_be_merged' || detailed_merge_status === 'conflict';
      const moved = action !== 'update' || oldrev || payload.changes?.target_branch || conflicts;
      return moved
        ? { kind: 'merge-request-moved', project, mergeRequest: iid, delivery: sha256(body) }
        : undefined;
    }
    case 'push':
      return payload.ref === `refs/heads/${payload.project.default_branch}`
        ? { kind: 'default-branch-moved', project, commit: payload.after }
        : undefined;
    case 'note': {
      const { issue, merge_request, object_attributes: note } = payload;
      const thread = issue ? issueThread(issue.iid) : merge_request && mergeRequestThread(merge_request.iid);
      if (!thread) return undefined;
      return {
        kind: 'commented',
        project,
        thread,
        note: note.id,
        text: note.note,
        description: issue?.description ?? undefined,
      };
    }
    default: {
      const { description, assignees } = payload.changes;
      const [reworded, assigned] = [description !== undefined, Boolean(assignees?.current?.length)];
      return {
        kind: 'issue-edited',
        project,
        issue: payload.object_attributes.iid,
        reworded,
        assigned,
        delivery: sha256(body),
      };
    }
  }
}

import { Gitlab } from '@gitbeaker/core';
import { createRequesterFn, type RequestOptions } from '@gitbeaker/requester-utils';
import ky, { isHTTPError } from 'ky';
import { messageOf } from '../../input/problem.ts';
import { ForgeUnreachable, RefusedToken } from '../forge.ts';

export class GitLabError extends ForgeUnreachable {
  readonly status: number;

  constructor(request: string, status: number) {
    super(`GitLab answered ${status} to ${request}`);
    this.status = status;
  }
}

/** Logs and archives are not JSON, and may be large. */
const streamed = /\/(trace|repository\/archive\.tar\.gz)$/;

export type Client = Gitlab<false>;

/**
 * Gitbeaker, on a transport of our own. Its stock one ignores Retry-After, and repeats a POST after
 * a 502, when the note may already be there.
 */
export function gitlabClient(url: string, credentials: { token: string } | { oauthToken?: string }): Client {
  return new Gitlab({
    host: url.replace(/\/+$/, ''),
    ...credentials,
    queryTimeout: null,
    requesterFn: createRequesterFn(async (_, options) => options, send),
  });
}

async function send(endpoint: string, options: RequestOptions = {}) {
  const { prefixUrl, searchParams, method = 'GET', headers, body } = options;
  const url = `${prefixUrl?.replace(/\/$/, '')}/${endpoint}${searchParams ? `?${searchParams}` : ''}`;
  try {
    const response = await ky(url, {
      method,
      headers,
      body,
      timeout: 60_000,
      // A redirect would carry the token wherever it points.
      redirect: 'manual',
      // GitLab takes fetch's usual mode for another site's link to an archive, and answers 406.
      mode: 'same-origin',
      retry: {
        limit: 3,
        methods: ['get', 'put', 'post'],
        maxRetryAfter: 60_000,
        shouldRetry: ({ error }) =>
          method !== 'POST' || (isHTTPError(error) && error.response.status === 429) ? undefined : false,
      },
    });
    return {
      status: response.status,
      headers: Object.fromEntries(response.headers),
      body: (streamed.test(endpoint) ? response.body : await response.json()) as never,
    };
  } catch (error) {
    if (error instanceof SyntaxError) throw error;
    if (!isHTTPError(error))
      throw new ForgeUnreachable(`GitLab did not answer ${method} ${endpoint}: ${messageOf(error)}`);
    const refusal = new GitLabError(`${method} ${endpoint}`, error.response.status);
    // To a merge, 401 means only that we may not merge.
    if (refusal.status !== 401 || endpoint.endsWith('/merge')) throw refusal;
    throw new RefusedToken(`${refusal.message}; PROOF_GITLAB_TOKEN is wrong or has expired`);
  }
}

/** Gitbeaker's types don't know that these answers are left unread. */
export function streamOf(body: string | Blob): ReadableStream<Uint8Array<ArrayBuffer>> {
  return body as unknown as ReadableStream;
}

export async function unlessMissing<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof GitLabError && error.status === 404) return undefined;
    throw error;
  }
}

import type { AuthClient } from 'google-auth-library';
import * as z from 'zod';
import { sha256 } from '../blobs/blobs.ts';
import { type Queue, taskBody, type Worker } from './queue.ts';

const DEADLINE_SECONDS = 30 * 60;
const TIMEOUT_MS = 20_000;

/** Not every 409: an aborted call has that status too, and has queued nothing. */
const alreadyQueued = z.object({
  response: z.object({ data: z.object({ error: z.object({ status: z.literal('ALREADY_EXISTS') }) }) }),
});

export interface CloudTasksOptions {
  /** The API's origin. */
  endpoint: string;
  /** projects/P/locations/L. Each function has a queue there, named proof-FUNCTION. */
  location: string;
  serviceAccountEmail: string;
  addressOf(to: Worker): string;
}

/** By REST: the generated client takes longer to load than all the rest of the webhook, for this one call. */
export function cloudTasksQueue(
  client: AuthClient,
  { endpoint, location, serviceAccountEmail, addressOf }: CloudTasksOptions,
): Queue {
  return {
    async enqueue(to, task, delaySeconds = 0) {
      const tasks = `${location}/queues/proof-${to}/tasks`;
      const body = taskBody(to, task);
      try {
        await client.request({
          method: 'POST',
          url: new URL(`/v2/${tasks}`, endpoint),
          timeout: TIMEOUT_MS,
          data: {
            task: {
              name: `${tasks}/${sha256(body)}`,
              dispatchDeadline: `${DEADLINE_SECONDS}s`,
              ...(delaySeconds > 0 && { scheduleTime: new Date(Date.now() + delaySeconds * 1000) }),
              httpRequest: {
                httpMethod: 'POST',
                url: addressOf(to),
                headers: { 'content-type': 'application/json' },
                body: Buffer.from(body).toString('base64'),
                oidcToken: { serviceAccountEmail, audience: addressOf(to) },
              },
            },
          },
        });
      } catch (error) {
        if (!alreadyQueued.safeParse(error).success) throw error;
      }
    },
  };
}

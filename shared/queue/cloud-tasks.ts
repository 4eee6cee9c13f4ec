import type { CloudTasksClient } from '@google-cloud/tasks';
import { sha256 } from '../blobs/blobs.ts';
import { hasCode } from '../input/problem.ts';
import { type Queue, taskBody, type Worker } from './queue.ts';

/** As gRPC and as HTTP say it. */
const ALREADY_EXISTS = [6, 409];
const DEADLINE_SECONDS = 30 * 60;

export interface CloudTasksOptions {
  /** projects/P/locations/L. Each function has a queue there, named proof-FUNCTION. */
  location: string;
  serviceAccountEmail: string;
  addressOf(to: Worker): string;
}

export function cloudTasksQueue(
  client: CloudTasksClient,
  { location, serviceAccountEmail, addressOf }: CloudTasksOptions,
): Queue {
  return {
    async enqueue(to, task, delaySeconds = 0) {
      const parent = `${location}/queues/proof-${to}`;
      const body = taskBody(to, task);
      try {
        await client.createTask({
          parent,
          task: {
            name: `${parent}/tasks/${sha256(body)}`,
            dispatchDeadline: { seconds: DEADLINE_SECONDS },
            ...(delaySeconds > 0 && {
              scheduleTime: { seconds: Math.ceil(Date.now() / 1000 + delaySeconds) },
            }),
            httpRequest: {
              httpMethod: 'POST',
              url: addressOf(to),
              headers: { 'content-type': 'application/json' },
              body: Buffer.from(body),
              oidcToken: { serviceAccountEmail, audience: addressOf(to) },
            },
          },
        });
      } catch (error) {
        if (!hasCode(error, ...ALREADY_EXISTS)) throw error;
      }
    },
  };
}

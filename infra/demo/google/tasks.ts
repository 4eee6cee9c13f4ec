import { setTimeout } from 'node:timers/promises';
import { Hono } from 'hono';
import * as z from 'zod';

const RETRY_MS = 200;

const taskSchema = z.strictObject({
  name: z.string().regex(/\/queues\/[\w-]+\/tasks\/[\w-]{1,500}$/),
  dispatchDeadline: z.string().regex(/^\d+s$/),
  scheduleTime: z.iso.datetime().optional(),
  httpRequest: z.strictObject({
    httpMethod: z.literal('POST'),
    url: z.string(),
    headers: z.record(z.string(), z.string()),
    body: z.base64(),
    oidcToken: z.object({ serviceAccountEmail: z.string(), audience: z.string() }),
  }),
});

/** Cloud Tasks: a name is taken for good, and a task is delivered until it gets a 2xx. */
export function tasksService(idToken: (audience: string, claims: object) => string) {
  const names = new Set<string>();
  const unfinished = new Set<string>();
  const stopping = new AbortController();
  const { signal } = stopping;

  async function deliver({
    scheduleTime,
    httpRequest: { url, headers, body, oidcToken },
  }: z.infer<typeof taskSchema>) {
    await setTimeout(Math.max(Date.parse(scheduleTime ?? '') - Date.now() || 0, 0), undefined, { signal });
    for (let retries = 0; ; retries++) {
      const authorization = `Bearer ${idToken(oidcToken.audience, { email: oidcToken.serviceAccountEmail })}`;
      const response = await fetch(url, {
        method: 'POST',
        headers: { ...headers, authorization, 'x-cloudtasks-taskretrycount': String(retries) },
        body: Buffer.from(body, 'base64'),
        signal,
      }).catch(() => undefined);
      if (response?.ok) return;
      await setTimeout(RETRY_MS, undefined, { signal });
    }
  }

  const routes = new Hono().post(
    '/v2/projects/:project/locations/:location/queues/:queue/tasks',
    async (context) => {
      const { task } = z.object({ task: taskSchema }).parse(await context.req.json());
      if (names.has(task.name))
        return context.json(
          { error: { code: 409, status: 'ALREADY_EXISTS', message: 'The task exists' } },
          409,
        );
      names.add(task.name);
      unfinished.add(task.name);
      deliver(task).then(
        () => unfinished.delete(task.name),
        () => {},
      );
      return context.json({ name: task.name });
    },
  );
  return { routes, unfinished: () => unfinished.size, stop: () => stopping.abort() };
}

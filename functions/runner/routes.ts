import type * as z from 'zod';
import { json, parseBody, type Route } from '../../shared/function/wrapper.ts';
import { type CallName, type Runner, runnerCalls } from '../../shared/runner/runner.ts';

/** Cloud Run's own limit. Two frames to compare are the largest request. */
const MAX_BYTES = 32 * 1024 * 1024;

export function runnerRoutes(runner: Runner): Route[] {
  const route = <Request>(
    name: CallName,
    schema: z.ZodType<Request>,
    call: (request: Request) => Promise<unknown>,
  ): Route => ({
    method: 'POST',
    path: `/${name}`,
    maxBytes: MAX_BYTES,
    handle: async ({ body }) => json(await call(parseBody(schema, body))),
  });
  return [
    route('walk', runnerCalls.walk.request, runner.walk),
    route('signIn', runnerCalls.signIn.request, runner.signIn),
    route('outline', runnerCalls.outline.request, runner.outline),
    route('readCommit', runnerCalls.readCommit.request, runner.readCommit),
    route('compare', runnerCalls.compare.request, runner.compare),
  ];
}

import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import * as z from 'zod';
import { BadInput, messageOf } from '../input/problem.ts';
import { type Fields, type Log, withFields } from './log.ts';

export interface Call {
  url: URL;
  headers: IncomingHttpHeaders;
  body: Buffer;
  log: Log;
  /** For a public route that gives our own callers more. */
  isOneOfOurs(): Promise<boolean>;
}

export interface Reply {
  status: number;
  headers?: Record<string, string | string[]>;
  body: string | Uint8Array;
}

export interface Route {
  method: 'GET' | 'POST';
  path: string | RegExp;
  /** Routes are for our own callers unless they say otherwise. */
  public?: true;
  maxBytes?: number;
  handle(call: Call): Promise<Reply>;
}

export interface Host {
  name: string;
  log: Log;
  /** The project in which Cloud Logging is to look for a request's trace. */
  googleProject?: string;
  /** Whether an Authorization header proves that the caller is one of ours. */
  trusts(authorization: string): Promise<boolean>;
}

const DEFAULT_MAX_BYTES = 64 * 1024;

export function json(value: unknown, status = 200): Reply {
  return { status, headers: { 'content-type': 'application/json' }, body: JSON.stringify(value) };
}

export function parseBody<T>(schema: z.ZodType<T>, body: Buffer): T {
  let data: unknown;
  try {
    data = JSON.parse(body.toString());
  } catch {
    throw new BadInput('The body is not JSON');
  }
  const result = schema.safeParse(data);
  if (!result.success) throw new BadInput(z.prettifyError(result.error));
  return result.data;
}

type Request = IncomingMessage & { rawBody?: Buffer };

/** The one wrapper around every function: who may call, how much they may send, logs and status codes. */
export function wrap(routes: Route[], host: Host) {
  async function answer(request: Request, log: Log): Promise<Reply> {
    const url = URL.parse(`http://function${request.url}`);
    const here = routes.filter(({ path }) =>
      typeof path === 'string' ? path === url?.pathname : path.test(url?.pathname ?? ''),
    );
    const route = here.find(({ method }) => method === request.method);
    if (!route || !url)
      return here.length > 0 ? json({ error: 'Method not allowed' }, 405) : json({ error: 'Not found' }, 404);
    const isOneOfOurs = () => host.trusts(request.headers.authorization ?? '');
    if (!route.public && !(await isOneOfOurs())) return json({ error: 'Unauthorized' }, 401);

    const maxBytes = route.maxBytes ?? DEFAULT_MAX_BYTES;
    const body = await readBody(request, maxBytes);
    if (!body) return json({ error: `The body is over ${maxBytes} bytes` }, 413);
    return route.handle({ url, headers: request.headers, body, log, isOneOfOurs });
  }

  function failure(error: unknown, log: Log): Reply {
    if (error instanceof BadInput) return json({ error: error.message }, 400);
    log('ERROR', 'Request failed', { error: messageOf(error) });
    return json({ error: 'Internal error' }, 500);
  }

  return async (request: Request, response: ServerResponse): Promise<void> => {
    const log = withFields(host.log, { function: host.name, ...traceOf(request, host) });
    const { status, headers, body } = await answer(request, log).catch((error) => failure(error, log));
    // Chunked, since Cloud Run caps a reply of known length at 32 MB and a check's frames can be more.
    response.writeHead(status, { 'x-content-type-options': 'nosniff', ...headers }).end(body);
  };
}

function traceOf({ headers }: Request, { googleProject }: Host): Fields {
  const [trace] = /[0-9a-f]{32}/.exec(String(headers['x-cloud-trace-context'] ?? headers.traceparent)) ?? [];
  return trace && googleProject
    ? { 'logging.googleapis.com/trace': `projects/${googleProject}/traces/${trace}` }
    : {};
}

async function readBody(request: Request, maxBytes: number): Promise<Buffer | undefined> {
  if (Number(request.headers['content-length']) > maxBytes) return undefined;
  const chunks: Buffer[] = [];
  let size = 0;
  // functions-framework has read the body already.
  for await (const chunk of request.rawBody
    ? [request.rawBody]
    : request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

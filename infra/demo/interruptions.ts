import type { MiddlewareHandler } from 'hono';

/** Comes between a stand-in and one request. */
interface Interruption {
  /** Matched against "METHOD /path". */
  request: RegExp;
  /** Given in the stand-in's stead. */
  answer?: Response;
  /** The request takes effect, and only its answer is lost. */
  afterwards?: boolean;
  /** Happens just before the request is served. */
  meanwhile?(): unknown;
  /** It applies to every such request, until it is taken off the list. */
  lasting?: boolean;
}

/** Keeps a list of the requests served, and lets a test make some of them go wrong. */
export function interruptible() {
  const requests: string[] = [];
  const interruptions: Interruption[] = [];
  const middleware: MiddlewareHandler = async (context, next) => {
    const request = `${context.req.method} ${context.req.path}`;
    requests.push(request);
    const at = interruptions.findIndex((one) => one.request.test(request));
    const { answer, afterwards, meanwhile, lasting } = interruptions[at] ?? {};
    if (at >= 0 && !lasting) interruptions.splice(at, 1);
    await meanwhile?.();
    if (!answer || afterwards) await next();
    if (answer) context.res = answer.clone();
  };
  return { requests, interruptions, middleware };
}

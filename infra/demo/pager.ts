import { json } from 'node:stream/consumers';
import * as z from 'zod';
import { listen } from '../local/listen.ts';

/** An incoming webhook, as Slack has them. */
export async function startPager() {
  const pages: string[] = [];
  const server = await listen(async (request, response) => {
    const { data } = z.object({ text: z.string() }).safeParse(await json(request).catch(() => undefined));
    if (data) pages.push(data.text);
    response.writeHead(data ? 200 : 400).end(data ? 'ok' : 'invalid_payload');
  });
  return { ...server, pages };
}

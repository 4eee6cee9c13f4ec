import type { ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import * as z from 'zod';
import { listen } from '../local/listen.ts';

const requestSchema = z.object({
  model: z.string(),
  messages: z.array(z.object({ role: z.string(), content: z.string() })).min(2),
});

export interface Asking {
  /** The first message from the user, which says what the matter is. */
  matter: string;
  /** How many answers have been given about it. */
  turn: number;
}

/** An object is sent as JSON, text as it is, and a function answers by itself. */
export type Reply = object | string | ((response: ServerResponse) => void);

/** An OpenAI-compatible address with no model behind it. */
export async function startModel(replyTo: (asking: Asking) => Reply) {
  const requests: (z.infer<typeof requestSchema> & { path?: string; authorization?: string })[] = [];
  const server = await listen(async (request, response) => {
    const { data } = requestSchema.safeParse(await json(request).catch(() => undefined));
    if (!data || !request.url?.endsWith('/chat/completions')) return void response.writeHead(400).end();
    requests.push({ ...data, path: request.url, authorization: request.headers.authorization });
    const reply = replyTo({ matter: data.messages[1]?.content ?? '', turn: data.messages.length / 2 - 1 });
    if (typeof reply === 'function') return reply(response);
    const message = { role: 'assistant', content: typeof reply === 'string' ? reply : JSON.stringify(reply) };
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify({ choices: [{ finish_reason: 'stop', message }] }));
  });
  return { ...server, requests };
}

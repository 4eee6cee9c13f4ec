import * as z from 'zod';
import type { ModelSettings } from '../config/config.ts';
import { googleIdentity } from '../function/google-clients.ts';
import { once } from '../function/once.ts';
import { required } from '../function/settings.ts';
import { BadInput } from '../input/problem.ts';
import { redactor } from '../secret/redact.ts';
import { type Environment, secretIn, secretValues } from '../secret/secrets.ts';
import { type Model, ModelUnreachable } from './model.ts';

const MAX_REPLY_TOKENS = 8192;
const MAX_REPLY_BYTES = 512 * 1024;

const choice = z.object({
  finish_reason: z.string().nullish(),
  message: z.object({ content: z.string().nullish(), refusal: z.string().nullish() }).nullish(),
});
const completionSchema = z.object({
  choices: z.tuple([choice], choice),
  usage: z.object({ total_tokens: z.int().positive() }).optional().catch(undefined),
});

/** Any OpenAI-compatible address. Vertex AI has one too, which takes our own identity in place of a key. */
export function connectModel(settings: ModelSettings, environment: Environment): Model {
  const redact = redactor(secretValues(environment));
  const isVertex = settings.provider === 'vertex';
  const model = isVertex && !settings.name.includes('/') ? `google/${settings.name}` : settings.name;

  const connect = once(async () => {
    const { OpenAI } = await import('openai');
    const identity = isVertex ? await googleIdentity(environment) : undefined;
    return new OpenAI({
      baseURL: baseAddress(settings, environment),
      apiKey: async () =>
        (await identity?.getAccessToken())?.token ?? secretIn(environment, 'PROOF_MODEL_KEY') ?? 'none',
      // Left out, these would be read from the environment and sent to whoever the address names.
      organization: null,
      project: null,
      maxRetries: 0,
      logLevel: 'off',
      fetch: boundedFetch,
    });
  });

  return async (messages) => {
    const signal = AbortSignal.timeout(settings.timeout_seconds * 1000);
    let answer: unknown;
    try {
      const client = await connect();
      // OpenAI's own models take only the newer name, and many servers know only the older.
      const limit =
        new URL(client.baseURL).hostname === 'api.openai.com' ? 'max_completion_tokens' : 'max_tokens';
      answer = await client.chat.completions.create(
        {
          model,
          messages: messages.map(({ role, content }) => ({ role, content: redact(content) })),
          response_format: { type: 'json_object' },
          [limit]: MAX_REPLY_TOKENS,
        },
        { signal },
      );
    } catch (error) {
      throw signal.aborted
        ? new ModelUnreachable(`it gave no whole answer in ${settings.timeout_seconds} s`, false)
        : unreachable(error);
    }
    const { data } = completionSchema.safeParse(answer);
    if (!data) throw new ModelUnreachable('its answer is not a chat completion', true);
    const [{ finish_reason, message }] = data.choices;
    const text = message?.content ?? '';
    const refused = message?.refusal || finish_reason === 'content_filter';
    return {
      text: redact(text),
      ending: refused ? 'refused' : finish_reason === 'length' ? 'truncated' : 'whole',
      tokens: data.usage?.total_tokens ?? Math.ceil((JSON.stringify(messages).length + text.length) / 4),
    };
  };
}

function baseAddress({ url, project, location }: ModelSettings, environment: Environment): string {
  if (url) {
    const base = url.replace(/(\/chat\/completions)?\/*$/, '');
    return new URL(base).pathname === '/' ? `${base}/v1` : base;
  }
  const host = `${location === 'global' ? '' : `${location}-`}aiplatform.googleapis.com`;
  const owner = project ?? required(environment, 'GOOGLE_CLOUD_PROJECT');
  return `https://${host}/v1/projects/${owner}/locations/${location}/endpoints/openapi`;
}

/** Only the status is passed on: an error's own words may quote the key, and they end up in a note. */
function unreachable(error: unknown): ModelUnreachable {
  if (error instanceof ModelUnreachable) return error;
  if (error instanceof BadInput) return new ModelUnreachable(error.message, false);
  const { status } = z.object({ status: z.int() }).safeParse(error).data ?? {};
  if (status) return new ModelUnreachable(`it answered ${status}`, status === 429 || status >= 500);
  return new ModelUnreachable(
    error instanceof SyntaxError ? 'its answer is not JSON' : 'it could not be reached',
    true,
  );
}

async function boundedFetch(input: string | URL | Request, init?: RequestInit): Promise<Response> {
  const response = await fetch(input, { ...init, redirect: 'error' });
  let bytes = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      bytes += chunk.length;
      if (bytes > MAX_REPLY_BYTES) throw new ModelUnreachable('its answer does not end', false);
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(bounded), response);
}

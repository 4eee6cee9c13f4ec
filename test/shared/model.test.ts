import { expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import { startGoogle } from '../../infra/demo/google/google.ts';
import { ACCESS_TOKEN } from '../../infra/demo/google/identity.ts';
import { startModel } from '../../infra/demo/model.ts';
import { openHome } from '../../infra/local/home.ts';
import { configSchema } from '../../shared/config/config.ts';
import { adviserOf } from '../../shared/model/adviser.ts';
import { converse } from '../../shared/model/conversation.ts';
import { metered } from '../../shared/model/spending.ts';
import { folderWith } from '../support/scratch.ts';

const answering = (status, body) => (response) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
const ending = (finish_reason, message = { content: '{"ok":true}' }, usage) =>
  answering(200, { choices: [{ finish_reason, message }], usage });

async function asked(replies, { settings, environment = {}, path = '', data = {} } = {}) {
  const server = await startModel(() => (replies.length > 1 ? replies.shift() : replies[0]));
  onTestFinished(server.close);
  const config = configSchema.parse({
    model: { url: server.url + path, name: 'm', ...settings },
    projects: [{ id: 'a', url: server.url }],
  });
  const model = metered(adviserOf(config, environment), openHome(folderWith()).store, 'a', 'roll');
  const ask = () =>
    converse(model, 'Say ok', 8)
      .ask(data, z.object({ ok: z.literal(true) }))
      .then(
        () => 'ok',
        ({ message }) => message,
      );
  return { outcome: await ask(), ask, requests: server.requests };
}

function endless(response) {
  response.writeHead(200, { 'content-type': 'application/json' });
  const more = () => response.write(' '.repeat(65_536), (error) => error || setImmediate(more));
  more();
}

test.for([
  ['a fence and thinking aloud', ['<think>{no}</think>```json\n{"ok":true}\n```'], 'ok', 1],
  ['a truncated reply, then a whole one', [ending('length'), { ok: true }], 'ok', 2],
  ['a 429, then an answer', [answering(429, {}), { ok: true }], 'ok', 2],
  ['always truncated', [ending('length')], 'cut short', 3],
  ['always refused', [ending('stop', { content: null, refusal: 'No' })], 'refusal', 3],
  ['always invalid', [{ ok: 'yes' }], 'none of the forms', 3],
  ['not a completion', [answering(200, [])], 'not a chat completion', 3],
  ['a wrong key', [answering(401, { error: { message: 'Bad key sk-1' } })], /answered 401$/, 1],
  ['an answer with no end', [endless], 'does not end', 1],
  ['no answer', [() => {}], 'no whole answer in 1 s', 1],
  [
    'an answer that stalls',
    [(response) => response.writeHead(200, { 'content-type': 'application/json' }).write('{')],
    'no whole answer in 1 s',
    1,
  ],
])('%s', async ([, replies, wanted, calls]) => {
  const { outcome, requests } = await asked(replies, { settings: { timeout_seconds: 1 } });
  expect([outcome, requests.length]).toEqual([expect.stringMatching(wanted), calls]);
});

test('a model that could not be reached is not waited for again in the same roll', async () => {
  const { ask, requests } = await asked([answering(403, {})]);
  expect([await ask(), requests.length]).toEqual(['The model could not be asked: it answered 403', 1]);
});

test('tokens are capped', async () => {
  const { outcome, ask } = await asked([ending('stop', undefined, { total_tokens: 600 })], {
    settings: { max_tokens: 1000 },
  });
  expect([outcome, await ask(), await ask()]).toEqual(['ok', 'ok', 'This roll has used its 1000 tokens']);
});

test.for(['', '/v1/', '/v1/chat/completions'])(
  'the address may end in %j; the key is sent, and no secret',
  async (path) => {
    const environment = { PROOF_MODEL_KEY: 'sk-key', PROOF_SECRET_A: 'hunter22' };
    const { requests } = await asked([{ ok: true }], {
      path,
      environment,
      data: { issue: 'It is hunter22' },
    });
    expect(requests).toMatchObject([
      {
        path: '/v1/chat/completions',
        authorization: 'Bearer sk-key',
        messages: [{}, { content: '{"issue":"It is •••"}' }],
      },
    ]);
  },
);

test('Vertex AI is called as ourselves, with no key', async () => {
  const google = await startGoogle();
  onTestFinished(google.close);
  vi.stubEnv('GCE_METADATA_HOST', google.environment.GCE_METADATA_HOST);
  const { requests } = await asked([{ ok: true }], {
    settings: { provider: 'Vertex', name: 'gemini' },
    environment: google.environment,
  });
  expect(requests).toMatchObject([{ model: 'google/gemini', authorization: `Bearer ${ACCESS_TOKEN}` }]);
});

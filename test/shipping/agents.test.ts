import { resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { startModel } from '../../infra/demo/model.ts';
import { proof } from '../support/command.ts';
import { folderWith } from '../support/scratch.ts';
import { startSite } from '../support/site.ts';

async function startShop() {
  const site = await startSite({
    '/': '<h1>Shop</h1><input aria-label="Key"><a href="/pay">Checkout</a>',
    '/pay': 'Total 100',
  });
  onTestFinished(site.close);
  return site;
}

async function agentIn(cwd, ...words) {
  const client = new Client({ name: 'test', version: '1' });
  const env = { ...process.env, PROOF_SECRET_KEY: 'opensesame' };
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [resolve('dist/infra/cli/proof.js'), 'mcp', '--timeout', '1000', ...words],
      cwd,
      env,
      stderr: 'ignore',
    }),
  );
  onTestFinished(() => client.close());
  return { client, call: (name, given) => client.callTool({ name, arguments: given }) };
}

const said = ({ content: [{ text }] }) => JSON.parse(text);
const usesSecret = '["Fill \\"Key\\" with \\"[[secret.KEY]]\\"", "See \\"Shop\\""]';

test("proof mcp gives the SDK's client outline, validate and run, on the one site", async () => {
  const [site, folder] = [await startShop(), folderWith()];
  const { client, call } = await agentIn(folder, '--url', site.url);
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['outline', 'validate', 'run']);
  expect(said(await call('outline', { url: '/' })).nodes).toContainEqual(
    expect.objectContaining({ role: 'link', name: 'Checkout' }),
  );
  expect(said(await call('validate', { plan: '- do: clik' }))).toMatchObject({ valid: false });
  expect(said(await call('run', { plan: usesSecret })).plans[0].verdict).toBe('held');

  const failed = await call('run', {
    issue: '## Acceptance criteria\n- It adds up\n  - Click "Checkout"\n  - See "Total 90"',
  });
  expect([said(failed).plans[0].verdict, failed.content[1].type]).toEqual(['failed', 'image']);
  expect(await call('run', { plan: usesSecret, url: 'https://elsewhere.example' })).toMatchObject({
    isError: true,
  });
  expect((await proof(folder, `replay --url ${site.url} --json`)).json.plans).toEqual([]);
});

test('with no site named, an agent may choose one, and gets no secret', async () => {
  const { call } = await agentIn(folderWith());
  const { plans } = said(await call('run', { plan: usesSecret, url: (await startShop()).url }));
  expect(plans[0].checks[0]).toMatchObject({
    verdict: 'not_checked',
    reason: expect.stringContaining('KEY is missing'),
  });
});

test('proof run has the model write the steps of prose once; validate and replay never ask it', async () => {
  const site = await startShop();
  const model = await startModel(({ matter }) =>
    matter.includes('"criterion":"Checkout') ? { steps: ['Click "Checkout"', 'See "Total 100"'] } : 'garbage',
  );
  onTestFinished(model.close);
  const folder = folderWith({
    'proof.yml': {
      model: { url: model.url, name: 'scripted' },
      projects: [{ id: 'shop', url: site.url, timeout_ms: 1000 }],
    },
    'a.md': '## Acceptance criteria\n- Checkout shows a total of 100',
    'b.md': '## Acceptance criteria\n- It feels quick',
  });
  await proof(folder, 'validate a.md');
  expect(model.requests).toEqual([]);
  const { status, json } = await proof(folder, 'run a.md b.md --json');
  expect([status, json.plans]).toMatchObject([
    3,
    [{ verdict: 'held', checks: [{ written_by_model: { length: 2 } }] }, { verdict: 'needs_person' }],
  ]);
  model.requests.length = 0;
  expect([
    (await proof(folder, 'run a.md')).status,
    (await proof(folder, 'replay')).status,
    model.requests,
  ]).toEqual([0, 0, []]);
});

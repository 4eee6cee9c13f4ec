import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { verify } from '../../functions/replay/verify.ts';
import { acts } from '../../infra/demo/acts.ts';
import { setScene } from '../../infra/demo/scene.ts';
import { cloudParts } from '../../shared/function/cloud.ts';
import { hasFirestore, startCloud } from '../support/cloud.ts';
import { expectDemoVerdicts } from '../support/demo-verdicts.ts';
import { functionTable, startAsTheImageDoes } from '../support/image.ts';
import { freePort } from '../support/ports.ts';
import { folderWith } from '../support/scratch.ts';

const names = Object.keys(functionTable);

describe.skipIf(!hasFirestore)('each function on a functions-framework server of its own', () => {
  const urls = {};
  const servers = [];
  let [scene, google, output] = [undefined, undefined, ''];
  const call = (name, path, token) =>
    fetch(urls[name] + path, { method: 'POST', headers: token ? { authorization: `Bearer ${token}` } : {} });
  const drained = () =>
    vi.waitFor(() => expect(google.unfinished(), output).toBe(0), { timeout: 100_000, interval: 200 });

  beforeAll(async () => {
    scene = await setScene();
    google = await startCloud(scene.run);
    for (const name of names) urls[name] = `http://127.0.0.1:${await freePort()}`;
    const shared = {
      PATH: process.env.PATH,
      HOME: process.env.HOME,
      XDG_CACHE_HOME: process.env.XDG_CACHE_HOME,
      PROOF_CONFIG: join(folderWith({ 'proof.yml': scene.config }), 'proof.yml'),
      ...google.environment,
      ...Object.fromEntries(names.map((name) => [`PROOF_${name.toUpperCase()}_URL`, urls[name]])),
    };
    for (const name of names) {
      const secrets = functionTable[name].uses.includes('forge') && scene.secrets;
      const server = startAsTheImageDoes(name, new URL(urls[name]).port, { ...shared, ...secrets });
      for (const stream of [server.stdout, server.stderr])
        stream.on('data', (chunk) => {
          output += chunk;
        });
      servers.push(server);
    }
    await vi.waitFor(() => Promise.all(names.map((name) => fetch(urls[name]))), {
      timeout: 90_000,
      interval: 300,
    });
  }, 120_000);

  afterAll(async () => {
    for (const server of servers) server.kill();
    await Promise.all([scene.close(), google.close()]);
  });

  test('a webhook sent twenty times at once ends in three verdicts, one note each', async () => {
    // Scheduler's first sweep marks the moment of installation.
    expect((await call('webhook', '/sweep', google.idToken(urls.webhook))).status).toBe(200);
    scene.hookUp(urls.webhook);
    const webhook = await scene.ship();
    const statuses = await Promise.all(Array.from({ length: 20 }, () => scene.gitlab.send(webhook)));
    expect(new Set(statuses.flat())).toEqual(new Set([200]));
    await drained();

    const issues = scene.issues.map((issue) => ({
      ...issue,
      notes: scene.gitlab.botNotes(issue).map(({ body }) => body),
    }));
    expectDemoVerdicts(issues);
    const cloud = cloudParts(google.environment);
    expect(await verify(await cloud.store(), await cloud.blobs())).toEqual({
      ok: true,
      rolls: 1,
      problems: [],
    });

    const [sheet] = /http:\S+\/rolls\/\w+/.exec(issues[1].notes[0]);
    expect((await fetch(sheet)).status).toBe(401);
    expect(
      await (
        await fetch(sheet, { headers: { authorization: `Bearer ${google.idToken(urls.board)}` } })
      ).text(),
    ).toContain('23:30');
    for (const secret of Object.values(scene.secrets)) expect(output).not.toContain(secret);
  }, 120_000);

  test("Scheduler's token starts the night, and a quiet night writes nothing", async () => {
    const before = scene.gitlab.requests.length;
    expect(await (await call('replay', '/night', google.idToken(urls.replay))).json()).toEqual({
      started: ['library/rooms'],
    });
    await drained();
    expect(output).toMatch(/"Roll sealed".*"night-.*"plans":2/);
    expect(scene.gitlab.requests.slice(before).filter((request) => !request.startsWith('GET'))).toEqual([]);
  }, 120_000);

  test("the fix merges, and a bad deploy is rolled back under the function's own identity", async () => {
    for (const { play } of acts.slice(1, 3)) {
      await play({ ...scene, tell() {}, quiet: drained });
      await drained();
    }
    expect(scene.issues.map(({ state }) => state)).toEqual(['opened', 'closed', 'closed']);
    expect([scene.run.state.traffic, scene.pager.pages.length]).toEqual([
      [{ revision: 'rooms-00002', percent: 100 }],
      1,
    ]);
  }, 120_000);

  test.each([
    ['examiner', '/'],
    ['replay', '/'],
    ['replay', '/night'],
    ['clerk', '/'],
    ['fixer', '/'],
    ['guard', '/'],
    ['coldstart', '/'],
    ['compass', '/'],
    ['runner', '/walk'],
    ['webhook', '/sweep'],
  ])('%s refuses %s to all but our own service account', async (name, path) => {
    const good = google.idToken(urls[name]);
    const tokens = [
      undefined,
      google.idToken(urls.validate),
      google.idToken(urls[name], { email: 'other@demo.iam.gserviceaccount.com' }),
      google.idToken(urls[name], { iss: 'https://issuer.example' }),
      google.idToken(urls[name], { iat: 1000, exp: 2000 }),
      good.replace(/[^.]+$/, ''),
    ];
    for (const token of tokens) expect((await call(name, path, token)).status).toBe(401);
    expect(output).not.toContain(good.split('.')[1]);
  });

  test('validate answers anyone', async () => {
    const response = await fetch(urls.validate, {
      method: 'POST',
      headers: { 'content-type': 'application/yaml' },
      body: '- do: clik',
    });
    expect(response.status).toBe(422);
    expect((await response.json()).files[0].problems[0].message).toContain('did you mean "click"');
  });
});

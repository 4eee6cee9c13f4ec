import { once } from 'node:events';
import { get } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { setScene } from '../../infra/demo/scene.ts';
import { proof, startProof } from '../support/command.ts';
import { expectDemoVerdicts } from '../support/demo-verdicts.ts';
import { freePort } from '../support/ports.ts';
import { folderWith } from '../support/scratch.ts';

test('proof demo --once gives verdicts, merges one fix and not another, and rolls a bad deploy back', async () => {
  const folder = folderWith();
  const { status, json, stderr } = await proof(folder, 'demo --once --json');
  expect(status, stderr).toBe(0);
  expectDemoVerdicts(json.acts[0].issues);
  expect(
    json.acts.map(({ serving, issues }) => `${serving}: ${issues.map(({ state }) => state).join(' ')}`),
  ).toEqual([
    'rooms-00001: closed opened closed',
    'rooms-00002: closed closed closed',
    'rooms-00002: opened closed closed',
    'rooms-00004: closed closed closed',
    'rooms-00005: closed closed closed opened',
  ]);
  expect(json.merge_requests.filter(({ labels }) => labels.includes('proof::fix'))).toMatchObject([
    { state: 'merged' },
  ]);
  expect(json.issues[3].notes[1]).toContain('.gitlab-ci.yml is the pipeline');
  expect(stderr).toContain('a stand-in serves recorded');
  expect(json.alerts).toEqual([
    expect.stringMatching(/Rolled back.*For undefined/s),
    expect.stringContaining('Pin released'),
  ]);
  expect(stderr).toContain('reopens #2');
  expect((await proof(folder, `verify --json --home ${json.home}`)).json).toEqual({
    ok: true,
    rolls: 9,
    problems: [],
  });
}, 120_000);

test('proof serve finishes a roll after a restart, and shows its board to this machine only', async () => {
  const scene = await setScene();
  onTestFinished(scene.close);
  const folder = folderWith({ 'proof.yml': scene.config });
  const [port, boardPort] = [await freePort(), await freePort()];
  const environment = { ...scene.secrets, ...scene.google.environment };
  async function start() {
    const child = startProof(folder, ['serve', '--port', port, '--board-port', boardPort], environment);
    onTestFinished(() => void child.kill());
    let log = '';
    child.stderr.on('data', (chunk) => {
      log += chunk;
    });
    const logged = (pattern) =>
      vi.waitFor(() => expect(log).toMatch(pattern), { timeout: 100_000, interval: 20 });
    await logged(/Listening/);
    return { child, logged };
  }

  const first = await start();
  scene.hookUp(`http://127.0.0.1:${port}/webhook`);
  await scene.gitlab.send(await scene.ship());
  await first.logged(/Plan walked/);
  first.child.kill('SIGTERM');
  expect((await once(first.child, 'close'))[0]).toBe(0);
  await (await start()).logged(/(Issue told[\s\S]*){3}/);
  const issues = scene.issues.map((issue) => ({
    ...issue,
    notes: scene.gitlab.botNotes(issue).map(({ body }) => body),
  }));
  expectDemoVerdicts(issues);

  const { head } = scene.gitlab.state.repository;
  expect((await proof(folder, 'status --json', environment)).json.projects).toMatchObject([
    {
      live: { commit: head },
      deployed: { commit: head },
      traffic: { serving: [{ revision: 'rooms-00001', percent: 100 }] },
      pinned: null,
      proven: 1,
      failed: ['#2'],
      needs_person: ['#3'],
    },
  ]);

  const [sheet] = /http:\S+\/rolls\/\w+/.exec(issues[0].notes[0]);
  const [, frame] = /<img src="(.*?)"/.exec(await (await fetch(sheet)).text());
  expect((await fetch(new URL(frame, sheet))).headers.get('content-type')).toBe('image/png');
  expect((await fetch(sheet.replace(boardPort, port))).status).toBe(404);
  expect((await once(get(sheet, { headers: { host: 'other.example' } }), 'response'))[0].statusCode).toBe(
    421,
  );
  expect((await fetch(`http://127.0.0.1:${boardPort}/clerk`, { method: 'POST' })).status).toBe(401);
}, 150_000);

import { mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openHome } from '../../infra/local/home.ts';
import { sharedRunner } from '../../infra/local/shared-runner.ts';
import { becomeSoleServer } from '../../infra/local/sole-server.ts';
import { keep } from '../../shared/blobs/blobs.ts';
import { gitlabForge } from '../../shared/forge/gitlab/forge.ts';
import { sqliteQueue } from '../../shared/queue/sqlite.ts';
import { underLease } from '../../shared/store/lease.ts';
import { folderWith } from '../support/scratch.ts';

test('long rolls in twenty projects, and a backlog behind each, keep no rollback waiting', async () => {
  const queue = sqliteQueue(openHome(folderWith()).database);
  for (let project = 0; project < 20; project++)
    for (let deploy = 1; deploy <= 20; deploy++)
      await queue.enqueue('replay', { about: 'deploy', project: `app-${project}`, deploy });
  await queue.enqueue('replay', { about: 'move', project: 'app-19', rollback: 'deploy-1' });

  const { promise: rollsEnd, resolve: endRolls } = Promise.withResolvers();
  const delivered = [];
  async function deliver(_, body) {
    const { about, deploy } = JSON.parse(body);
    delivered.push(deploy ?? about);
    return about === 'move' || rollsEnd;
  }
  onTestFinished(queue.dispatch({ deliver, onError: console.error }).stop);
  await vi.waitFor(() => expect(delivered.toSorted()).toEqual([...Array(20).fill(1), 'move']), 20_000);
  endRolls(true);
  await vi.waitFor(() => expect(queue.unfinished()).toBe(0), 20_000);
  expect(delivered).toHaveLength(401);
});

test('all projects together have the browser for two rolls’ checks at a time', async () => {
  let [running, most] = [0, 0];
  async function walk() {
    most = Math.max(most, ++running);
    await new Promise(setImmediate);
    running -= 1;
  }
  const runner = sharedRunner({ walk }, { projects: Array(20).fill({ replay: { concurrency: 3 } }) });
  await Promise.all(Array.from({ length: 60 }, runner.walk));
  expect(most).toBe(6);
});

test('a restart frees a dead server’s roll at once, and its notes when they have had time to arrive', async () => {
  const home = openHome(folderWith());
  vi.useFakeTimers();
  onTestFinished(vi.useRealTimers);
  const names = ['roll app', 'clerk app'];
  for (const name of names)
    await new Promise((taken) => underLease(home.store, name, () => new Promise(taken)));
  vi.clearAllTimers();
  const areFree = () => Promise.all(names.map((name) => underLease(home.store, name, async () => {})));

  for (const _ of ['a restart', 'and another']) (await becomeSoleServer(home))();
  expect(await areFree()).toEqual([true, false]);
  vi.advanceTimersByTime(10_000);
  expect(await areFree()).toEqual([true, true]);
});

test('a blob that was half written when its process died is cleared away, and one under way is not', async () => {
  const { blobs, paths } = openHome(folderWith());
  const drafts = join(paths.blobs, 'drafts');
  mkdirSync(drafts, { recursive: true });
  for (const name of ['old', 'new']) writeFileSync(join(drafts, name), 'half');
  utimesSync(join(drafts, 'old'), 1, 1);
  await keep(blobs, Buffer.from('whole'), 'png');
  expect(readdirSync(drafts)).toEqual(['new']);
});

test('a token of two lines is refused by name, before an error can quote it', () => {
  const connect = (token) =>
    gitlabForge({ gitlab: { url: 'https://gitlab.example' } }, { PROOF_GITLAB_TOKEN: token });
  expect(() => connect('glpat-one\nglpat-two')).toThrow(
    /^PROOF_GITLAB_TOKEN has a line break or a control character in it$/,
  );
  expect(() => connect('glpat-one\r\n')).not.toThrow();
});

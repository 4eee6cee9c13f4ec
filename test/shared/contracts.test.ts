import { randomBytes } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import { openHome } from '../../infra/local/home.ts';
import { listen } from '../../infra/local/listen.ts';
import { keep, nameFor } from '../../shared/blobs/blobs.ts';
import { cloudParts } from '../../shared/function/cloud.ts';
import { post } from '../../shared/function/post.ts';
import { RETRY_HEADER } from '../../shared/queue/queue.ts';
import { sqliteQueue } from '../../shared/queue/sqlite.ts';
import { underLease } from '../../shared/store/lease.ts';
import { kind, table } from '../../shared/store/table.ts';
import { hasFirestore, startCloud } from '../support/cloud.ts';
import { folderWith } from '../support/scratch.ts';

const hosts = {
  async 'one machine'(workerUrl) {
    const home = openHome(folderWith());
    const queue = sqliteQueue(home.database);
    const deliver = async (_, body, retries) =>
      (await post(workerUrl, { [RETRY_HEADER]: String(retries) }, body)).ok;
    const { stop } = queue.dispatch({ deliver, retryMs: 10, onError: console.error });
    return { ...home, queue, unfinished: queue.unfinished, close: stop };
  },
  async 'Google Cloud'(workerUrl) {
    const google = await startCloud();
    const cloud = cloudParts({ ...google.environment, PROOF_EXAMINER_URL: workerUrl });
    return {
      ...google,
      store: hasFirestore && (await cloud.store()),
      blobs: await cloud.blobs(),
      queue: await cloud.queue(),
    };
  },
};

describe.each(Object.keys(hosts))('on %s', (name) => {
  const deliveries = [];
  let parts;
  beforeAll(async () => {
    const worker = await listen(async (request, response) => {
      const { project } = JSON.parse(await text(request));
      const retries = Number(request.headers[RETRY_HEADER]);
      deliveries.push({ project, retries });
      response.writeHead(project === 'stubborn' && retries < 2 ? 500 : 200).end();
    });
    parts = await hosts[name](worker.url);
    return worker.close;
  });
  afterAll(() => parts.close());

  describe.skipIf(name === 'Google Cloud' && !hasFirestore)('the store', () => {
    const schema = z.object({ project: z.string(), id: z.int(), count: z.int().default(0) });
    const tableOf = (name, position) =>
      table(parts.store, kind(name, schema, { key: ({ project, id }) => [project, id], position }));

    test('of twenty who create one key, one wins', async () => {
      const things = tableOf('races');
      const won = await Promise.all(
        Array.from({ length: 20 }, (_, count) => things.create({ project: 'a', id: 1, count })),
      );
      expect(won.filter(Boolean)).toHaveLength(1);
      expect((await things.get('a', 1)).count).toBe(won.indexOf(true));
    });

    test('no update is lost under contention', async () => {
      const things = tableOf('counters');
      const add = () =>
        things.update(['a', 1], (old) => ({ project: 'a', id: 1, count: (old?.count ?? 0) + 1 }));
      await Promise.all(Array.from({ length: 10 }, add));
      expect((await things.get('a', 1)).count).toBe(10);
    });

    test('a stale version, or a missing row, is not replaced', async () => {
      const row = (body) => ({ body, position: 'p' });
      await parts.store.create('rows', 'k', row('first'));
      const { version } = await parts.store.get('rows', 'k');
      expect(await parts.store.replace('rows', 'k', row('second'), version)).toBe(true);
      expect(await parts.store.replace('rows', 'k', row('third'), version)).toBe(false);
      expect(await parts.store.replace('rows', 'other', row('third'), version)).toBe(false);
      expect((await parts.store.get('rows', 'k')).body).toBe('second');
      expect(await parts.store.get('rows', 'other')).toBeUndefined();
    });

    test('lists keep numbers in order, and keep apart projects whose names start alike', async () => {
      const things = tableOf('lists');
      const projects = ['a/b', 'a/b-c', 'a/b c', 'a', '__x__', '..', 'प्रकल्प'];
      for (const project of projects) for (const id of [10, 9, 100]) await things.create({ project, id });
      for (const project of projects)
        expect((await things.all(project)).map(({ id }) => id)).toEqual([9, 10, 100]);
      expect(await things.last('a/b')).toMatchObject({ project: 'a/b', id: 100 });
      expect(await things.last('nobody')).toBeUndefined();
      expect(await things.all()).toHaveLength(21);
    });

    test('a list goes on past one page', async () => {
      const things = tableOf('long');
      await Promise.all(Array.from({ length: 520 }, (_, id) => things.create({ project: 'a', id })));
      expect((await things.all('a')).map(({ id }) => id)).toEqual([...Array(520).keys()]);
    });

    test('a record from a newer release is refused, not misread', async () => {
      await parts.store.create('future', 'a ', { body: '{"format":2}', position: 'a ' });
      await expect(tableOf('future').get('a')).rejects.toThrow('from a newer Proof of Done');
    });

    test('a lease has one holder, and is free again after a failure', async () => {
      const work = async () => {
        expect(await underLease(parts.store, 'x', async () => {})).toBe(false);
        throw new Error('crash');
      };
      await expect(underLease(parts.store, 'x', work)).rejects.toThrow('crash');
      expect(await underLease(parts.store, 'x', (renew) => renew())).toBe(true);
    });
  });

  describe('blobs', () => {
    test('come back byte for byte, and keep their first bytes', async () => {
      const bytes = Buffer.concat([Buffer.from('\r\n\r\n--'), randomBytes(300_000), Buffer.from('\r\n')]);
      const name = await keep(parts.blobs, bytes, 'png');
      await parts.blobs.put(name, Buffer.from('other'));
      expect((await parts.blobs.get(name)).equals(bytes)).toBe(true);
    });

    test('a missing one is undefined', async () => {
      expect(await parts.blobs.get(nameFor(Buffer.from('never kept'), 'json'))).toBeUndefined();
    });
  });

  describe('the queue', () => {
    const enqueue = (project, delay) =>
      parts.queue.enqueue('examiner', { about: 'deploy', project, deploy: 1 }, delay);
    const retriesOf = (project) =>
      deliveries.filter((one) => one.project === project).map(({ retries }) => retries);
    const drained = () => vi.waitFor(() => expect(parts.unfinished()).toBe(0), 20_000);

    test('delivers equal tasks once, even after the first has run', async () => {
      await Promise.all(Array.from({ length: 20 }, () => enqueue('twin')));
      await drained();
      await enqueue('twin');
      await drained();
      expect(retriesOf('twin')).toEqual([0]);
    });

    test('retries until the function accepts, and counts the tries', async () => {
      await enqueue('stubborn');
      await drained();
      expect(retriesOf('stubborn')).toEqual([0, 1, 2]);
    });

    test('holds back a delayed task, and not the ones behind it', async () => {
      await enqueue('later', 3600);
      await enqueue('now');
      await vi.waitFor(() => expect(retriesOf('now')).toEqual([0]), 20_000);
      expect(retriesOf('later')).toEqual([]);
    });
  });
});

test.each([
  [409, 'ABORTED'],
  [503, 'UNAVAILABLE'],
])('a task that Cloud Tasks answers with %i %s is not taken for queued', async (code, status) => {
  const google = await startCloud();
  onTestFinished(google.close);
  const answer = Response.json({ error: { code, status, message: 'Try again' } }, { status: code });
  google.interruptions.push({ request: /^POST .*\/tasks$/, answer });
  const queue = await cloudParts({ ...google.environment, PROOF_EXAMINER_URL: google.url }).queue();
  await expect(queue.enqueue('examiner', { about: 'deploy', project: 'a', deploy: 1 })).rejects.toThrow(
    'Try again',
  );
});

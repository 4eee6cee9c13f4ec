import { afterEach, expect, test, vi } from 'vitest';
import { startNights } from '../../../functions/replay/night.ts';
import { code, link, md } from '../../../shared/note/markdown.ts';
import { slackText } from '../../../shared/note/render.ts';
import { criteria, startService } from '../../support/service.ts';

afterEach(() => vi.useRealTimers());
const skip = (hours) => vi.setSystemTime(Date.now() + hours * 3_600_000);

async function watched() {
  const service = await startService();
  async function sweep() {
    await fetch(`${service.hook.url}/sweep`, { method: 'POST' });
    await service.drain();
  }
  return { ...service, sweep };
}

test('three unchecked rolls in a row are told once, and a checked one starts the count again', async () => {
  const { ship, night, production, pages } = await startService();
  await ship(criteria('A'));
  const counts = [];
  for (const verdict of 'uuhuuuuhuuu') {
    production.faults.A = verdict === 'u' ? 'not_checked' : 'held';
    await night();
    counts.push(pages.length);
  }
  expect(counts.join('')).toBe('00000111112');
  expect(pages[0]).toMatch(/^`library\/rooms`: \*3 rolls in a row.*It is not there/);
});

test('a night that never starts or never ends is told once; one that ran, or came before us, is not', async () => {
  vi.setSystemTime('2027-03-01T12:00Z');
  const { sweep, parts, tasks, drain, pages } = await watched();
  await sweep();
  skip(24);
  await startNights(parts, Date.now());
  await drain();
  await sweep();
  expect(pages).toEqual([]);

  skip(24);
  await sweep();
  skip(1);
  await sweep();
  skip(23);
  await startNights(parts, Date.now());
  tasks.length = 0;
  await sweep();
  expect(pages).toEqual([
    expect.stringMatching(/03-03.*not started/),
    expect.stringMatching(/03-04.*not ended/),
  ]);
});

test('a token about to expire is told 30, 7 and 1 days before', async () => {
  vi.setSystemTime('2027-03-01T12:00Z');
  const { sweep, gitlab, pages } = await watched();
  gitlab.state.tokenExpiresAt = '2027-04-05';
  const days = [];
  for (let day = 0; day < 35; day++, skip(24)) {
    await sweep();
    if (pages.splice(0).some((page) => page.includes('expires on `2027-04-05`'))) days.push(day);
  }
  expect(days).toEqual([5, 28, 34]);
});

test('a refused token is told at once, and the task that dies of it later', async () => {
  const { gitlab, merge, release, drain, pages, sweep } = await watched();
  merge();
  await release();
  gitlab.interruptions.push({ request: /./, answer: new Response('', { status: 401 }), lasting: true });
  await drain(({ retries }) => retries < 2);
  expect(pages).toEqual([expect.stringContaining('GitLab refuses our token')]);
  await drain();
  expect(pages.slice(1)).toEqual([expect.stringMatching(/given up.*examiner.*401/)]);
  await sweep();
  expect(pages.filter((page) => page.includes('refuses our token'))).toHaveLength(1);
});

test('a pager that is down is tried again, raises no alert of its own, and its address is in no log', async () => {
  const { ship, production, night, logs, closePager, tasks } = await startService();
  await closePager();
  await ship(criteria('A'));
  production.faults.A = 'not_checked';
  for (const _ of [1, 2, 3]) await night();
  const errors = logs.filter(({ severity }) => severity === 'ERROR').map(({ error }) => error);
  expect([errors, tasks]).toEqual([Array(12).fill('The alert webhook could not be reached'), []]);
});

test('outside text rings nobody and links nowhere in Slack', () => {
  const text = md`**Bold** ${code('<!channel> @here `x` <https://a.example|b> & @proof-bot')} ${link(md`#1`, 'https://g.example/1')}`;
  expect(slackText(text)).toBe(
    "*Bold* `&lt;!channel&gt; @\u2060here 'x' &lt;https://a.example|b&gt; &amp; @proof-bot` <https://g.example/1|#1>",
  );
});

import { readdirSync, readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { folderWith } from '../support/scratch.ts';
import { attachment } from '../support/site.ts';
import { walking } from '../support/walking.ts';

const temporary = folderWith();
vi.stubEnv('TMPDIR', temporary);
const { walk, roll, serve, runner } = walking();
const onDisk = () =>
  readdirSync(temporary, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() || entry.parentPath === temporary)
    .map(({ name }) => name);

function stream(chunk, everyMs) {
  return (_, response) => {
    response.writeHead(200, { 'content-disposition': 'attachment; filename=endless.bin' });
    const timer = setInterval(() => response.writableLength < 1e7 && response.write(chunk), everyMs);
    response.on('close', () => clearInterval(timer));
  };
}

const routes = {
  '/': 'Fine <a href=/small>Small</a> <a href=/fast>Fast</a> <a href=/slow>Slow</a> <button onclick="for (;;);">Hang</button>',
  '/hung': 'Fine<script>for (;;);</script>',
  '/nagging': 'Fine<script>for (;;) alert(1)</script>',
  '/small': attachment('small.txt', 'Fine'),
  '/fast': stream(Buffer.alloc(2e6), 1),
  '/slow': stream(Buffer.alloc(2000), 50),
};
const download = (name) => [`Download "${name}" as f`, 'See "Fine" in file f'];

test('a hung page or an endless download ends its own check and no other, and leaves nothing on disk', async () => {
  const site = await serve(routes);
  await walk(site, ['See "Fine"']);
  const before = onDisk();
  const checks = [
    ['Open /hung', 'See "Fine"'],
    ['Click "Hang"', 'See "Fine"'],
    ['Open /nagging', 'See "Done"'],
    download('Slow'),
    download('Small'),
    ['See "Fine"'],
  ];
  const attempts = await Promise.all(checks.map((check) => walk(site, check, { timeout_ms: 3000 })));
  expect(attempts.map(({ verdict }) => verdict)).toEqual([
    'not_checked',
    'not_checked',
    'not_checked',
    'not_checked',
    'held',
    'held',
  ]);
  expect(await walk(site, download('Fast'), { timeout_ms: 20_000 })).toMatchObject({
    verdict: 'needs_person',
    reason: expect.stringContaining('50 MB'),
  });
  expect(onDisk()).toEqual(before);
});

test('cleanup runs after a page has hung', async () => {
  const site = await serve(routes);
  const attempt = await walk(site, { steps: ['Click "Hang"', 'See "Fine"'], cleanup: ['Open /?tidied'] });
  expect([attempt.verdict, attempt.cleanup[0].ok]).toEqual(['not_checked', true]);
});

test('after 40 runs the temporary folder has not grown, and nothing warns of a leak', async () => {
  const warnings = [];
  process.on('warning', (warning) => warnings.push(warning));
  const site = await serve(routes);
  const before = onDisk();
  expect(
    (await roll(site, Array(40).fill(download('Small')), { timeout_ms: 20_000, replay: { concurrency: 12 } }))
      .verdict,
  ).toBe('held');
  expect([onDisk(), warnings]).toEqual([before, []]);
}, 120_000);

test.runIf(process.platform === 'linux')(
  'a browser that dies is replaced, and its check is walked again',
  async () => {
    const children = () =>
      readFileSync(`/proc/${process.pid}/task/${process.pid}/children`, 'utf8').trim().split(' ');
    const ourBrowser = () =>
      children().find((pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(temporary));
    let deaths = 1;
    const site = await serve({
      '/': () => (deaths-- > 0 && process.kill(Number(ourBrowser()), 'SIGKILL') ? undefined : 'Fine'),
    });
    expect((await roll(site, [['See "Fine"']])).checks[0]).toMatchObject({
      verdict: 'held',
      flaky: true,
      dissent: { verdict: 'not_checked' },
    });
    deaths = 2;
    expect((await roll(site, [['See "Fine"']])).verdict).toBe('not_checked');
    await runner.close();
    await vi.waitFor(() => expect(onDisk()).toEqual([]), 10_000);
  },
);

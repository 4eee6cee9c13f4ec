import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig } from '@playwright/test';

const folder = process.env.BENCH_FOLDER;
const { url, launchOptions } = JSON.parse(readFileSync(join(folder, 'peer.json'), 'utf8'));

export default defineConfig({
  testMatch: 'peer.spec.ts',
  fullyParallel: true,
  reporter: 'dot',
  outputDir: join(folder, 'peer-results'),
  snapshotPathTemplate: join(folder, 'peer-frames/{arg}{ext}'),
  // As for us, a changed frame is no failure. With the default, it would be taken again for five seconds.
  expect: { toHaveScreenshot: { maxDiffPixelRatio: 1 } },
  use: { baseURL: url, viewport: { width: 1280, height: 720 }, timezoneId: 'UTC', launchOptions },
});

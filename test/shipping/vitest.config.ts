import { defineConfig } from 'vitest/config';

// These install packages and need tools of their own, so they are outside `npm test`.
export default defineConfig({
  test: {
    include: ['test/shipping/*.test.ts', 'test/endurance/*.endure.ts'],
    globalSetup: 'test/support/global-setup.ts',
    testTimeout: 600_000,
    hookTimeout: 600_000,
    maxWorkers: 1,
    env: { METADATA_SERVER_DETECTION: 'none', GCE_METADATA_HOST: '127.0.0.1:9' },
  },
});

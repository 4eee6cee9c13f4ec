import { defineConfig } from 'vitest/config';
import shipping from '../shipping/vitest.config.ts';

// The shipping tests run these same files, at their short sizes.
export default defineConfig({
  test: {
    ...shipping.test,
    include: ['test/endurance/*.endure.ts'],
    testTimeout: 3_600_000,
    provide: { fullSize: true },
  },
});

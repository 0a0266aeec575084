import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const slow = 'test/**/*.slow.test.ts';
const setupFiles = ['test/support/private-home.ts'];

export default defineConfig({
  test: {
    // Servers spend much of their time waiting, so even two cores keep two files busy.
    maxWorkers: Math.max(2, availableParallelism() >> 1),
    projects: [
      { test: { name: 'quick', include: ['test/**/*.test.ts'], exclude: [slow], setupFiles, testTimeout: 60_000 } },
      {
        test: {
          name: 'slow',
          include: [slow],
          globalSetup: ['test/services/lend-spark.ts'],
          setupFiles,
          testTimeout: 300_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
});

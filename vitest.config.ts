import { defineConfig } from 'vitest/config';

/** These replace a module or a global. The rest share their worker's modules, which load slowly. */
const isolated = ['test/docs/tutorial.test.ts', 'test/telemetry/*.test.ts'];

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: 'isolated', include: isolated } },
      {
        extends: true,
        test: { name: 'shared', include: ['test/**/*.test.ts'], exclude: isolated, isolate: false },
      },
    ],
    testTimeout: 30_000,
    hookTimeout: 30_000,
    // More than the cores of a small machine, since many tests wait for a deadline to pass.
    maxWorkers: 3,
    expect: { poll: { timeout: 20_000, interval: 20 } },
    coverage: {
      include: ['src/domain/**'],
      reporter: ['text-summary'],
      thresholds: { statements: 90, branches: 90, functions: 90, lines: 90 },
    },
  },
});

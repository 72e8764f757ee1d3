import { defineConfig } from 'vitest/config';

const MINUTES = 60_000;

// All files share one installation. Those that break it wait until the others are done with it.
const group = (name, groupOrder, include) => ({
  test: {
    name,
    include: include.map((file) => `test/cluster/${file}.test.ts`),
    sequence: { groupOrder },
    maxWorkers: include.length,
    testTimeout: 12 * MINUTES,
    hookTimeout: 4 * MINUTES,
    expect: { poll: { timeout: 4 * MINUTES, interval: 250 } },
  },
});

export default defineConfig({
  test: {
    globalSetup: 'test/cluster/support/install.ts',
    reporters: ['verbose'],
    projects: [
      group('calm', 0, ['chart', 'container', 'guards', 'image', 'kube', 'matches', 'models', 'monitoring']),
      // The experiment runs through all that the survival tests do to the installation.
      group('stormy', 1, ['survival', 'experiment']),
      group('nodes', 2, ['nodes']),
      group('afterwards', 3, ['reinstall']),
      group('anew', 4, ['manual']),
    ],
  },
});

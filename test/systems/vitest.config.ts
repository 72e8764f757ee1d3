import { defineConfig } from 'vitest/config';

const LIMIT_MS = 20 * 60_000;

export default defineConfig({
  test: { include: ['test/systems/*.test.ts'], reporters: ['verbose'], testTimeout: LIMIT_MS, hookTimeout: LIMIT_MS },
});

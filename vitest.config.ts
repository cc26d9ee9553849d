import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts", "web/**/*.test.ts"],
    globalSetup: "tests/api/support/descriptions.ts",
    // Much of a test is waiting for another process, so this is one more than there are cores.
    maxWorkers: availableParallelism() + 1,
    // Tests wait for conditions, so these only bound a failure. They allow for sanitizers on a busy machine.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 25 } },
  },
});

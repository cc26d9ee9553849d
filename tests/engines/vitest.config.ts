import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // Not *.test.ts, which `make test` runs.
    include: ["tests/engines/**/*.engine.ts"],
    globalSetup: "tests/api/support/descriptions.ts",
    // Tests wait for conditions, so these only bound a failure.
    testTimeout: 600_000,
    hookTimeout: 600_000,
    expect: { poll: { timeout: 60_000, interval: 25 } },
  },
});

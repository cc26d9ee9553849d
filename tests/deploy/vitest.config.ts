import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // Not *.test.ts, which `make test` runs.
    include: ["tests/deploy/*.deploy.ts"],
    globalSetup: "tests/api/support/descriptions.ts",
    // Some of these compile the whole product.
    testTimeout: 1_800_000,
    hookTimeout: 1_800_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
  },
});

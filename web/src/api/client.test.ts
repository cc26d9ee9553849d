import { expect, test, vi } from "vitest";
import { Refusal } from "./client";

test("a time in a refusal is given in the user's time zone", () => {
  vi.stubEnv("TZ", "Asia/Tokyo");
  expect(new Refusal({ detail: "It is locked until 2030-01-01T01:23:45.000Z." }).message).toMatch(/10[:.]23[:.]45/);
  vi.unstubAllEnvs();
});

import { randomBytes } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ADMIN_TOKEN, Daemon, run, start, temporaryFolder, waitFor, writeFiles } from "./support";
import { NEVER } from "./support/games";
import { sha256, weapon } from "./support/samples";
import { contents, serve } from "./support/sync";

/** Uses up the allowance, and gives a function that counts the refusals since. */
async function exhaust(daemon: Daemon) {
  await waitFor("a refusal", async () => (await daemon.api.get("projects")).status === 429);
  const count = () => daemon.program.stderr.match(/status=429/g)?.length ?? 0;
  await waitFor("its line in the log", count);
  const before = count();
  return () => count() - before;
}

test("under a low rate cap, push, pull and a game wait and succeed", async () => {
  const daemon = await Daemon.start({ flags: ["--max-request-rate", "1", "--log-level", "debug"] });
  const folder = writeFiles({
    "hero.graph": JSON.stringify(NEVER),
    ...Object.fromEntries(["a", "b", "c"].map((id) => [`${id}.smweapon`, JSON.stringify(weapon(id))])),
    // One is sent at once, and the other after "Expect: 100-continue".
    "small.bin": randomBytes(100_000),
    "large.bin": randomBytes(1_200_000),
  });
  const copy = temporaryFolder();
  const refusals = await exhaust(daemon);
  for (const [name, ...words] of [
    ["backlot", "push", folder],
    ["backlot", "pull", copy],
    ["arena", "--steps", "1", "--characters", "1"],
  ]) {
    const before = refusals();
    const { status, stderr } = await run(name, [...words, "--project", "slow"], { env: daemon.env });
    expect([status, stderr]).toEqual([0, expect.not.stringContaining("max-request-rate")]);
    expect(refusals()).toBeGreaterThan(before);
  }
  expect(contents(copy, sha256)).toEqual(contents(folder, sha256));
});

/** Starts a download from a server that refuses every request. */
async function refused(retryAfter: string) {
  const times: number[] = [];
  const url = await serve((_, response) => {
    times.push(performance.now());
    response.writeHead(429, { "retry-after": retryAfter }).end('{"detail": "Slow down."}');
  });
  const folder = temporaryFolder();
  const words = ["bundle", "v1", join(folder, "a.bundle"), "--project", "p"];
  return { times, folder, program: start("backlot", words, { env: { BACKLOT_URL: url, BACKLOT_TOKEN: ADMIN_TOKEN } }) };
}

test("the waits are as long as Retry-After says, bounded, and ended by Ctrl+C", async () => {
  const [brief, longer, endless] = [await refused("1"), await refused("3"), await refused("61")];
  const gaveUp = { status: 1, stderr: "backlot: Slow down.\n" };
  expect([await endless.program.finished(), endless.times.length]).toMatchObject([gaveUp, 1]);

  await waitFor("a second try", () => longer.times.length > 1 || longer.program.status !== undefined);
  expect(longer.times[1] - longer.times[0]).toBeGreaterThan(2900);
  expect(await longer.program.stop("SIGINT")).toMatchObject({ status: 1, stderr: "backlot: Interrupted.\n" });
  expect([longer.times.length, readdirSync(longer.folder)]).toEqual([2, []]);

  expect([await brief.program.finished(), brief.times.length]).toMatchObject([gaveUp, 9]);
});

import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ADMIN_TOKEN, Client, Daemon, start, temporaryFolder } from "./support";
import { BUILD } from "./support/program";
import { sha256 } from "./support/samples";

// The small disk is a tmpfs in a mount namespace of the daemon's own, which some containers forbid.
const canMount = spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "disk", temporaryFolder()]).status === 0;

/** Serves from a disk of 24 MiB, of which a file named `filler` takes some. */
function serveOnSmallDisk(filler: string) {
  const disk = temporaryFolder();
  const script = `mount -t tmpfs -o size=24m disk "$0" && head -c ${filler} /dev/zero >"$0/filler" && exec "$@"`;
  const serve = [join(BUILD, "bin/backlot"), "serve", "--data", disk, "--listen", "127.0.0.1:0"];
  const program = start("/usr/bin/unshare", ["-rm", "sh", "-c", script, disk, ...serve], {
    env: { BACKLOT_ADMIN_TOKEN: ADMIN_TOKEN },
  });
  return { program, disk: `/proc/${program.child.pid}/root${disk}` };
}

test.runIf(canMount)("a full disk refuses writes clearly, serves reads, and loses nothing", async () => {
  const { program, disk } = serveOnSmallDisk("21M");
  const root = new Client((await program.waitForOutput(/serving on (\S+)\n/))[1], ADMIN_TOKEN);
  await root.post("projects", { id: "p" });
  const api = root.in("p");
  const stored: Record<string, string> = {};
  const full = { status: 507, code: "disk-full", detail: expect.stringContaining("disk is full") };

  // The first doesn't fit as it arrives, and the second fails among its rows.
  for (const size of [4_000_000, 1_500_000])
    expect((await api.put("files/x", randomBytes(size))).json).toMatchObject(full);
  let refusal: unknown;
  for (let index = 0; !refusal && index < 200; index++) {
    const text = randomBytes(30_000).toString("hex");
    const changes = ["a", "b"].map((half) => ({ op: "put", path: `${index}.${half}`, text: half + text }));
    const reply = await api.post("commits", { changes });
    if (reply.status === 201) for (const change of changes) stored[change.path] = sha256(change.text);
    else refusal = reply.json;
  }
  expect(refusal).toMatchObject(full);
  const hashes = async (api: Client) =>
    Object.fromEntries((await api.get("manifest")).json.items.map((file) => [file.path, file.sha256]));
  expect(await hashes(api)).toEqual(stored);
  expect(sha256((await api.get("files/0.a")).bytes)).toBe(stored["0.a"]);

  // As after a crash with the disk full.
  const copy = temporaryFolder();
  cpSync(disk, copy, { recursive: true });
  const restarted = await Daemon.start({ data: copy });
  expect(await hashes(restarted.api.in("p"))).toEqual(stored);
  expect((await restarted.api.get("integrity")).json).toMatchObject({ sound: true });

  rmSync(join(disk, "filler"));
  expect((await api.put("files/x", randomBytes(1_200_000))).status).toBe(201);
  expect((await program.stop()).status).toBe(0);
});

test.runIf(canMount)("a server that can't start on a full disk says so", async () => {
  expect(await serveOnSmallDisk("24M").program.finished()).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("disk is full"),
  });
});

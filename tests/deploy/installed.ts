// What must work in any installation, from a folder that has nothing of the source.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { Client, Peer, ROOT, start, writeFiles } from "../api/support";
import { bvh } from "../api/support/sources";
import { shell } from "./support";

/** `env` is what the manual says that this prefix needs. */
export async function expectDemoAndGame(prefix: string, env: Record<string, string> = {}) {
  const source = /```c\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/games.md"), "utf8"))?.[1] ?? "";
  const cwd = writeFiles({ "game.c": source });
  const demo = start(join(prefix, "bin/backlot-demo"), [], { cwd, env: { BACKLOT_LISTEN: "127.0.0.1:0" } });
  const [, url = "", token = ""] = await demo.waitForOutput(/BACKLOT_URL=(\S+) BACKLOT_TOKEN=(\S+)/);
  const api = new Client(url, token).in("demo");
  const script = /src="\.?(\/assets\/[^"]+)"/.exec((await api.get("/")).text)?.[1] ?? "no script";
  expect((await api.get(script)).status).toBe(200);
  await api.store({ "Walk.bvh": bvh() });
  expect((await api.get("rigs/Walk.bvh")).json.clips).toEqual([{ name: "Walk", length: 1 }]);
  const editor = await Peer.join(api, "editor");
  await editor.next("game.joined", ({ name }) => name === "arena");

  await shell("cc -Wall -Werror game.c $(pkg-config --cflags --libs backlot) -o game", cwd, env);
  const library = await shell("realpath $(ldd game | awk '/libbacklot/ { print $3 }')", cwd, env);
  expect(library.trim()).toBe(join(prefix, "lib/libbacklot.so.1"));
  const game = start(join(cwd, "game"), [], { cwd, env: { ...env, BACKLOT_URL: url, BACKLOT_TOKEN: token } });
  const joined = await editor.next("game.joined", ({ name }) => name === "My game");
  await editor.next("weapon.attached", (message) => message.game === joined.game && message.weapon === "sword");
  await game.stop();
  expect((await demo.stop()).status).toBe(0);
}

import { describe, expect, test } from "vitest";
import { type Client, Peer, useDaemon, waitFor } from "./support";
import { ANYWAY, sha256, weapon } from "./support/samples";

const daemon = useDaemon();
const SWORD = JSON.stringify(weapon());

async function member(api: Client, name: string, role = "editor") {
  return api.as((await api.post("/api/v1/tokens", { name, role, project: api.project })).json.token);
}

describe("a document with errors", () => {
  test("is stored only as a flagged draft, which games and releases don't get", async () => {
    const api = await daemon.project({ "blade.smweapon": SWORD });
    const game = api.as(await daemon.token("game", api.project));
    const [editorPeer, gamePeer] = [await Peer.join(api, "editor"), await Peer.join(game, "game")];
    expect((await api.put("weapons/sword", "{", ANYWAY)).status).toBe(422);
    expect((await api.put("weapons/sword?draft=true", "{", ANYWAY)).json).toMatchObject({ revision: 2, draft: true });
    await api.put("weapons/sword?draft=true", "{,", ANYWAY);
    await api.put("files/new.graph?draft=true", "{}");

    expect((await editorPeer.next("commit")).changes).toMatchObject([{ draft: true }]);
    expect(await gamePeer.next("commit")).toMatchObject({ seq: 2, changes: [] });
    expect((await api.get("files/blade.smweapon")).text).toBe("{,");
    expect((await api.get("weapons")).json.items).toMatchObject([{ name: "sword", draft: true }]);
    expect((await api.get("problems")).json.items).toContainEqual(expect.objectContaining({ severity: "error" }));
    for (const reply of [await game.get("manifest"), await api.get("manifest?channel=head")])
      expect(reply.json.items).toMatchObject([{ path: "blade.smweapon", revision: 1, sha256: sha256(SWORD) }]);
    expect([(await game.get("weapons/sword")).text, (await game.get("files/new.graph")).status]).toEqual([SWORD, 404]);

    const release = await api.post("releases", { name: "v1" });
    expect(release.json).toMatchObject({ fileCount: 1, skippedDrafts: ["blade.smweapon", "new.graph"] });
    expect((await api.get("weapons/sword?at=v1")).text).toBe(SWORD);

    await api.store({ "blade.smweapon": `${SWORD}\n` });
    expect((await gamePeer.next("commit", ({ seq }) => seq === 5)).changes).toMatchObject([
      { sha256: sha256(`${SWORD}\n`) },
    ]);
  });
});

describe("a draft that is put aside", () => {
  test("is handed over, and merged when its new owner commits it", async () => {
    const api = await daemon.project({ "sword.smweapon": SWORD });
    const [first, second] = [await member(api, "first"), await member(api, "second")];
    const text = SWORD.replace("0.25", "7");
    const { id } = (await first.post("drafts", { path: "sword.smweapon", baseRevision: 1, text: "{", note: "Grip" }))
      .json;
    expect((await second.patch(`drafts/${id}`, { owner: "second" })).json.code).toBe("wrong-owner");
    expect((await first.post(`drafts/${id}/commit`)).status).toBe(422);
    await first.patch(`drafts/${id}`, { text, owner: "second" });
    expect((await api.get("drafts?owner=second")).json.items).toMatchObject([{ id, author: "first", note: "Grip" }]);
    expect((await api.get("drafts?owner=first")).json.items).toEqual([]);
    expect((await first.delete(`drafts/${id}`)).status).toBe(403);

    await api.store({ "sword.smweapon": SWORD.replace("Held", "Up") });
    expect((await second.post(`drafts/${id}/commit`)).json.changes).toMatchObject([{ merged: true }]);
    expect((await api.get("weapons/sword")).text).toBe(text.replace("Held", "Up"));
    expect((await api.get("commits")).json.items[0]).toMatchObject({ author: "second", message: "Grip" });
    expect((await api.get(`drafts/${id}`)).status).toBe(404);
  });

  test("outlives a conflict, needs a real base, and belongs to its project", async () => {
    const api = await daemon.project({ "a.txt": "one" });
    expect((await api.post("drafts", { path: "a.txt", baseRevision: 7, text: "" })).status).toBe(422);
    const { id } = (await api.post("drafts", { path: "a.txt", baseRevision: 1, text: "mine" })).json;
    await api.store({ "a.txt": "two" });
    expect((await api.post(`drafts/${id}/commit`)).status).toBe(409);
    expect((await api.get(`drafts/${id}`)).json.text).toBe("mine");
    expect((await (await daemon.project()).get(`drafts/${id}`)).status).toBe(404);
    expect((await api.delete(`drafts/${id}`)).status).toBe(204);
  });
});

describe("a lock", () => {
  test("stops everyone else's writes by any route, until an administrator breaks it", async () => {
    const api = await daemon.project({ "Hero.png": "one" });
    const [owner, other] = [await member(api, "owner"), await member(api, "other")];
    expect((await owner.put("locks/hero.png", { note: "Repainting" })).status).toBe(201);
    expect((await owner.put("locks/Hero.png", undefined)).json.note).toBe("Repainting");
    for (const reply of [
      await other.put("locks/Hero.png", {}),
      await other.delete("locks/Hero.png"),
      await api.put("files/Hero.png", "two", ANYWAY),
      await other.delete("files/Hero.png", ANYWAY),
      await other.post("renames", { path: "Hero.png", to: "Villain.png" }),
      await other.post("restores", { at: 0 }),
    ])
      expect(reply.json).toMatchObject({ status: 409, code: "locked", lock: { owner: "owner" } });
    expect(await owner.store({ "Hero.png": "two" })).toBe(2);
    expect((await other.delete("locks/Hero.png?force=true")).status).toBe(403);
    expect((await api.delete("locks/Hero.png?force=true")).status).toBe(204);
    expect(await other.store({ "Hero.png": "three" })).toBe(3);
  });

  test("expires", async () => {
    const api = await daemon.project();
    const owner = await member(api, "owner");
    expect((await owner.put("locks/a.png", { seconds: 1e9 })).status).toBe(422);
    await owner.put("locks/a.png", { seconds: 0.05 });
    await owner.put("locks/b.png", {});
    await waitFor("the lock to expire", async () => (await api.get("locks")).json.items.length === 1);
    expect(await api.store({ "a.png": "x" })).toBe(1);
  });
});

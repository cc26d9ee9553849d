// Random commits, against a model that keeps a whole copy of the project for each.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Daemon } from "./support";
import { arsenal, modelSettings, sha256, weapon } from "./support/samples";

const NAMES = ["axe", "bow", "club"];
const PATHS = ["axe.smweapon", "old/axe.smweapon", "bow.smweapon", "data.json", "note.txt"];

test.each([1, 2])("every commit reads as it was, before and after pruning (seed %i)", async (seed) => {
  const pick = <T>(items: T[]) => {
    seed = (seed * 48271) % 2147483647;
    return items[seed % items.length];
  };
  const daemon = await Daemon.start();
  const api = await daemon.project();
  const history = [new Map()];

  function make(path: string, seq: number, kind?: string) {
    if (path === "note.txt") return { text: `${seq}`, kind: null };
    const name = pick(NAMES);
    kind ??= path === "data.json" ? pick(["arsenals", "model-settings"]) : "weapons";
    const content = { weapons: weapon(name), arsenals: arsenal(), "model-settings": modelSettings() }[kind];
    return { text: JSON.stringify(content) + " ".repeat(seq), kind, name };
  }

  for (let seq = 1; seq <= 24; seq++) {
    const files = new Map(history.at(-1));
    const changes = [...new Set([pick(PATHS), pick(PATHS)])].map((path) => {
      if (files.has(path) && pick([true, false, false])) return files.delete(path) && { op: "delete", path };
      files.set(path, { ...make(path, seq, files.get(path)?.kind), revision: seq });
      return { op: "put", path, text: files.get(path).text };
    });
    expect((await api.post("commits?force=true", { changes })).json.seq).toBe(seq);
    history.push(files);
    if (seq === 8) await api.post("releases", { name: "v1" });
  }

  async function compare(at: number | string, files) {
    const all = [...files].sort(([a], [b]) => (a < b ? -1 : 1));
    const listed = all.map(([path, { text, kind, revision }]) => ({ path, kind, revision, sha256: sha256(text) }));
    expect((await api.get(`manifest?at=${at}`)).json.items, `at ${at}`).toMatchObject(listed);
    for (const kind of ["weapons", "arsenals"])
      expect((await api.get(`${kind}?at=${at}`)).json.items).toMatchObject(listed.filter((file) => file.kind === kind));
    for (const name of NAMES) {
      const found = all.filter(
        ([path, file]) => file.kind === "weapons" && (file.name === name || path.includes(name)),
      );
      const { status, text, json } = await api.get(`weapons/${name}?at=${at}`);
      if (found.length === 1) expect(text).toBe(found[0][1].text);
      else expect([status, json.paths]).toEqual(found.length ? [409, found.map(([path]) => path)] : [404, undefined]);
    }
  }

  for (const oldest of [0, 18, 24]) {
    const foreseen = (await api.post("prune", { before: oldest, dryRun: true })).json;
    expect((await api.post("prune", { before: oldest })).json).toEqual(foreseen);
    for (let seq = oldest; seq < history.length; seq++) await compare(seq, history[seq]);
    await compare("v1", history[8]);
  }

  // Nothing stays of the files that are gone, nor of the names that the others had.
  await api.delete("releases/v1");
  await api.post("commits?force=true", { changes: [...history[24].keys()].map((path) => ({ op: "delete", path })) });
  await api.post("prune", { before: await api.store({ last: "last" }) });
  await daemon.stop();
  const query = "SELECT path FROM paths UNION ALL SELECT path FROM path_keys UNION ALL SELECT path FROM revisions";
  expect(execFileSync("sqlite3", [join(daemon.data, "backlot.db"), query]).toString()).toBe("last\n".repeat(3));
});

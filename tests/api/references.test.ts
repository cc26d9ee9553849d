import { describe, expect, test } from "vitest";
import { type Client, useDaemon } from "./support";
import { graph, weapon } from "./support/samples";

const daemon = useDaemon();

const gltf = (...uris: string[]) =>
  `{\n\t"asset": {"version": "2.0"},\n\t"images": ${JSON.stringify(uris.map((uri) => ({ uri })))}\n}\n`;
const problems = async (api: Client, query = "") =>
  (await api.get(`problems${query}`)).json.items.map(({ path, code, pointer }) => `${path} ${code} ${pointer}`);
const paths = async (api: Client) => (await api.get("manifest")).json.items.map((file) => file.path);
const ANY = { "if-match": "*" };

describe("a model's pictures", () => {
  test("problems follow them as they come and go, and ?at= still shows how it was", async () => {
    const api = await daemon.project({ "m/a.gltf": gltf("skin%20one.png", "data:image/png;base64,AA==") });
    const missing = ["m/a.gltf missing-file /images/0/uri"];
    expect(await problems(api)).toEqual(missing);
    await api.store({ "skin one.png": "not beside it" });
    expect(await problems(api)).toEqual(missing);
    await api.store({ "m/skin one.png": "x" });
    expect(await problems(api)).toEqual([]);
    expect(await problems(api, "?at=2")).toEqual(missing);
    await api.delete("files/m/skin%20one.png?force=true", ANY);
    expect(await problems(api)).toEqual(missing);
    await api.delete("files/m/a.gltf", ANY);
    expect(await problems(api)).toEqual([]);
  });

  test("a used file is listed, and is deleted only with its users or by force", async () => {
    const api = await daemon.project({
      "a.gltf": gltf("x.png"),
      "b.gltf": gltf("y.png", "x.png"),
      "x.png": "",
      "y.png": "",
    });
    expect((await api.get("references/x.png")).json).toEqual({
      usedBy: [
        { path: "a.gltf", pointer: "/images/0/uri" },
        { path: "b.gltf", pointer: "/images/1/uri" },
      ],
      uses: [],
    });
    expect((await api.get("references/a.gltf")).json.uses).toEqual([{ path: "x.png", pointer: "/images/0/uri" }]);
    expect((await api.get("references/z.png")).status).toBe(404);

    expect((await api.delete("files/x.png", ANY)).json).toMatchObject({
      status: 409,
      code: "in-use",
      usedBy: ["a.gltf", "b.gltf"],
    });
    const remove = (...gone: string[]) =>
      api.post("commits", { changes: gone.map((path) => ({ op: "delete", path })) });
    expect((await remove("x.png", "a.gltf")).json.usedBy).toEqual(["b.gltf"]);
    expect(await paths(api)).toHaveLength(4);
    expect((await remove("x.png", "a.gltf", "b.gltf")).status).toBe(201);
  });

  test("renaming either side rewrites the URI and nothing else, in one commit", async () => {
    const api = await daemon.project({ "m/a.gltf": gltf("x.png"), "m/x.png": "picture" });
    expect((await api.post("renames", { path: "m/x.png", to: "pictures/é 1.png" })).json.seq).toBe(3);
    expect((await api.get("files/m/a.gltf")).text).toBe(gltf("../pictures/%C3%A9%201.png"));
    await api.post("renames", { path: "m/a.gltf", to: "pictures/b.gltf" });
    await api.post("renames", { path: "pictures", to: "art/new" });
    expect(await paths(api)).toEqual(["art/new/b.gltf", "art/new/é 1.png"]);
    expect((await api.get("files/art/new/b.gltf")).text).toBe(gltf("%C3%A9%201.png"));
    expect(await problems(api)).toEqual([]);
  });
});

test.each([
  [{ path: "none", to: "b" }, 404],
  [{ path: "a.txt", to: "b.txt" }, 409],
  [{ path: "a.txt", to: "B.TXT" }, 409],
  [{ path: "a.txt", to: "../b.txt" }, 400],
  [{ path: "a.txt", to: "a.graph" }, 422],
  [{ path: "a.txt", pointer: "/id", to: "b" }, 404],
  [{ path: "a.txt" }, 422],
])("the renaming %j gets %i and changes nothing", async (body, status) => {
  const api = await daemon.project({ "a.txt": "a", "b.txt": "b" });
  expect((await api.post("renames", body)).status).toBe(status);
  expect((await api.get("")).json.seq).toBe(2);
});

test("a side file with no owner is told so", async () => {
  const api = await daemon.project({ "weapons.backlot.json": { schemaVersion: "1.0" } });
  expect(await problems(api)).toEqual(["weapons.backlot.json no-owner "]);
});

describe("a graph with a weapon's stem", () => {
  const files = { "a.graph": graph(), "a.smweapon": weapon("a"), "a.backlot.json": { previewRig: "none" } };

  test("leaves the side file to the weapon", async () => {
    const api = await daemon.project(files);
    expect(await problems(api)).toContain("a.backlot.json missing-file /previewRig");
    expect((await api.put("files/a.backlot.json", { events: 1 }, ANY)).status).toBe(422);
  });

  test("takes it along neither in a renaming nor in a hotfix", async () => {
    const api = await daemon.project(files);
    await api.post("releases", { name: "v1" });
    await api.store({ "a.backlot.json": {} });
    await api.post("releases", { name: "v2", base: "v1", paths: ["a.graph"] });
    expect.soft((await api.get("files/a.backlot.json?at=v2")).json).toEqual(files["a.backlot.json"]);
    await api.post("renames", { path: "a.graph", to: "b.graph" });
    expect(await paths(api)).toEqual(["a.backlot.json", "a.smweapon", "b.graph"]);
  });
});

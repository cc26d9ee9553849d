import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { type Client, corpus, hasCorpus, useDaemon } from "./support";
import { ANYWAY, allPages } from "./support/samples";

const daemon = useDaemon();

const text = `{
\t"1": {"name": "post", "mass": 1.50, "bounce": 0.25},
\t"02": {"shape": "sphere", "radius": 0.5},
\t"3": {"bounse": 1},
\t"4": {"shape": "box"}
}
`;
const box = { min: [0, 0, 0], max: [1, 1, 4], surface: "LAMP_POST" };
const files = {
  "models.json": text,
  "models.backlot.json": {
    schemaVersion: "1.0",
    catalogue: { 1: { boxes: [box] }, 3: { boxes: [box] }, 5: { boxes: [box] } },
  },
};

/** A tetrahedron of 1 m³. */
function gltf(surface: string) {
  const corners = Buffer.from(new Float32Array([0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 0, 0, 2, 0, 0, 0, 3]).buffer);
  return {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    materials: [{ name: surface }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    accessors: [{ bufferView: 0, componentType: 5126, type: "VEC3", count: 6 }],
    bufferViews: [{ buffer: 0, byteLength: 72 }],
    buffers: [{ byteLength: 72, uri: `data:application/octet-stream;base64,${corners.toString("base64")}` }],
  };
}

const model = async (api: Client, rest: string | number) =>
  (await api.get(`model-settings/models/models/${rest}`)).json;

test("gives each setting with its source", async () => {
  const api = await daemon.project(files);
  expect(await model(api, 1)).toMatchObject({
    status: "listed",
    mass: { value: 1.5, source: "file" },
    friction: { value: 1.01, source: "estimate" },
    map_friction: { value: expect.closeTo(0.4494, 4) },
    drag: { value: 1, source: "default" },
    radius: { value: null },
    material: { value: "Metal" },
    geometry: { file: null, min: box.min, max: box.max, boxes: [box] },
  });
  expect((await model(api, "1?mass=70")).mass).toEqual({ value: 70, source: "script" });
  expect((await model(api, "1?mass=0")).mass).toEqual({ value: 1.5, source: "file" });
  expect(await model(api, 3)).toMatchObject({ status: "left-out", mass: { value: 400, source: "estimate" } });
  for (const [rest, status] of [
    [4, 404],
    [99, 404],
    ["one", 404],
    ["1?mass=-1", 422],
    ["1?mass=1,5", 422],
  ])
    expect((await model(api, rest)).status, `${rest}`).toBe(status);
  expect((await api.get("model-settings/models/defaults")).json.bounce).toEqual({ value: 0.3, source: "default" });
});

test("lists the models by pages, and names those that are left out", async () => {
  const api = await daemon.project(files);
  const pages = await allPages(api, "model-settings/models/models", 3);
  expect(pages.map((page) => page.map(({ id, key, status }) => `${id} ${key} ${status}`))).toEqual([
    ["1 1 listed", "2 02 listed", "3 null left-out"],
    ["5 null unlisted"],
  ]);
  expect((await api.get("model-settings/models/models")).json).toMatchObject({ total: 4, leftOut: ["3", "4"] });
});

test("an edit of one model keeps every other byte", async () => {
  const api = await daemon.project(files);
  const stored = async () => (await api.get("files/models.json")).text;
  const route = "model-settings/models/models";
  await api.patch(`${route}/1`, { bounce: null, drag: 2 });
  await api.patch(`${route}/2`, [{ op: "replace", path: "/radius", value: 2 }]);
  const edited = text.replace('"bounce": 0.25', '"drag": 2').replace("0.5}", "2}");
  expect(await stored()).toBe(edited);
  const { etag, json } = await api.put(`${route}/-7`, { shape: "sphere", radius: 1, mas: 1 });
  expect(json.diagnostics.at(-1)).toMatchObject({ severity: "warning", pointer: "/-7/mas" });
  expect((await api.delete(`${route}/-7`, { "if-match": '"old"' })).status).toBe(412);
  expect((await api.delete(`${route}/-7`, { "if-match": etag })).status).toBe(200);
  expect((await api.delete(`${route}/-7`)).status).toBe(404);
  expect((await api.patch(`${route}/99`, { mass: 1 })).status).toBe(404);
  expect((await api.put(`${route}/1`, [1])).status).toBe(422);
  expect((await api.patch(`${route}/1`, [{ op: "test", path: "/mass", value: 9 }])).status).toBe(409);
  expect(await stored()).toBe(edited);
  await api.patch(`${route}/5`, { mass: 3 });
  expect(await model(api, 5)).toMatchObject({ status: "listed", mass: { value: 3 } });
});

test("deleting a model takes out every entry with its id", async () => {
  const api = await daemon.project({ "models.json": '{"7": {"mass": 1}, "07": {}, "8": {"mass": 2}, "7": {}}' });
  expect((await api.delete("model-settings/models/models/7")).status).toBe(200);
  expect((await api.get("files/models.json")).text).toBe('{"8": {"mass": 2}}');
});

test("model files count as they come, are renamed and go", async () => {
  const api = await daemon.project({
    "models.json": { 1: { bounce: 0 }, 2: { name: "rock", bounce: 0 }, 3: { bounce: 0 } },
    "models.backlot.json": { schemaVersion: "1.0", catalogue: { 1: { file: "props/crate.gltf" } } },
  });
  const problems = async () => (await api.get("problems")).json.items.map(({ code, pointer }) => `${code} ${pointer}`);
  const masses = async () =>
    (await api.get("model-settings/models/models")).json.items.map(({ mass }) => Math.round(mass.value));
  expect(await problems()).toEqual([
    "missing-file /catalogue/1/file",
    "no-geometry /1",
    "no-geometry /2",
    "no-geometry /3",
  ]);
  await api.store({ "props/crate.gltf": gltf("WOOD_CRATES"), "props/rock.gltf": gltf("ROCK_DRY") });
  expect(await problems()).toEqual(["no-geometry /3"]);
  await api.store({ "props/3.gltf": gltf("GLASS") });
  expect(await problems()).toEqual([]);
  expect(await masses()).toEqual([50, 1500, 300]);

  for (const path of ["props/crate.gltf", "props/rock.gltf", "props/3.gltf"])
    expect((await api.delete(`files/${path}`, ANYWAY)).json.code, path).toBe("in-use");
  expect((await api.post("renames", { path: "props/3.gltf", to: "props/pane.gltf" })).status).toBe(409);
  await api.post("renames", { path: "props/rock.gltf", to: "props/stone.gltf" });
  await api.post("renames", { path: "props", to: "art" });
  expect((await api.get("files/models.backlot.json")).json.catalogue[1].file).toBe("art/crate.gltf");
  expect(await model(api, 2)).toMatchObject({ name: { value: "stone" }, geometry: { file: "art/stone.gltf" } });
  expect(await masses()).toEqual([50, 1500, 300]);
  await api.delete("files/art/3.gltf?force=true", ANYWAY);
  expect(await problems()).toEqual(["no-geometry /3"]);
});

test.skipIf(!hasCorpus)("a real file's 203 models keep the values that it gives", async () => {
  const bytes = readFileSync(corpus("model-settings/models.json"));
  const api = await daemon.project({ "models.json": bytes });
  const { items } = (await api.get("model-settings/models/models")).json;
  const given = (item) => Object.entries(item).filter(([, setting]) => setting?.source === "file");
  const rebuilt = items.map((item) => [
    item.id,
    Object.fromEntries(given(item).map(([key, { value }]) => [key, value])),
  ]);
  expect(Object.fromEntries(rebuilt.map(([id, { map_friction, ...settings }]) => [id, settings]))).toEqual(
    JSON.parse(`${bytes}`),
  );
});

import { expect, test } from "vitest";
import { useDaemon } from "./support";

const daemon = useDaemon();
const path = "club.smweapon";
const text = '{"id": "club",\r\n "postures": [{"id": "a", "name": "A", "transform": {"offsetX": 1.50, "offsetY": 2}}]}';

test("a route answers for the patched text, which comes back with its layout, and nothing is stored", async () => {
  const api = await daemon.project({ [path]: text });
  const patch = [{ op: "replace", path: "/postures/0/transform/offsetY", value: 7 }];
  const { json } = await api.post("unsaved?posture=a", {
    path,
    files: [{ path, text, patch }],
    call: { route: "resolved" },
  });
  expect(json).toMatchObject({
    valid: true,
    texts: { [path]: text.replace(": 2", ": 7") },
    result: { translation: [1.5, 7, 0] },
  });
  expect((await api.get("weapons/club/resolved")).json.translation).toEqual([1.5, 2, 0]);
});

test("a document with errors gets its diagnostics and no result", async () => {
  const api = await daemon.project();
  const { json } = await api.post("unsaved", {
    path,
    files: [{ path, text: '{"postures": []}' }],
    call: { route: "resolved" },
  });
  expect(json.valid).toBe(false);
  expect(json.diagnostics).toContainEqual(expect.objectContaining({ path, severity: "error", pointer: "/postures" }));
  expect(json).not.toHaveProperty("result");
});

test.each([
  [{ path: "none.graph" }, 404],
  [{ path, call: { route: "nowhere" } }, 404],
  [{ path, files: [{ path: "../a", text }] }, 400],
  [{ path, files: [{ path, text, patch: [{ op: "remove", path: "/none" }] }] }, 409],
])("%j gets %i", async (body, status) => {
  const api = await daemon.project({ [path]: text });
  expect((await api.post("unsaved", body)).status).toBe(status);
});

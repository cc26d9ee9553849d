import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { corpus, hasCorpus, useDaemon } from "./support";
import { arsenal } from "./support/samples";

const daemon = useDaemon();

// CRLF, tabs, odd spacing, number spellings that a printer would change, and an unknown field.
const TEXT = [
  "{",
  '\t"B" : {',
  '\t\t"slotType": "melee",',
  '\t\t"damage": 1.50,',
  '\t\t"weaponSpeed": 1E1,',
  '\t\t"mine": [9007199254740993, "\\u00e9"]',
  "\t},",
  '\t"A": {"slotType":"ranged"}',
  "}",
  "",
].join("\r\n");

const FILES = { "backlot.json": { kinds: { "w.json": "arsenals" } }, "w.json": TEXT };

test.each([
  ["a JSON Patch replaces", [{ op: "replace", path: "/B/damage", value: 2 }], "1.50", "2"],
  ["a merge patch replaces", { B: { damage: 2 } }, "1.50", "2"],
  ["a JSON Patch removes", [{ op: "remove", path: "/B/damage" }], '\t\t"damage": 1.50,\r\n', ""],
  ["a merge patch removes", { B: { damage: null } }, '\t\t"damage": 1.50,\r\n', ""],
  ["a merge patch adds", { B: { health: 3 } }, '"]\r\n', '"],\r\n\t\t"health": 3\r\n'],
  ["a JSON Patch copies", [{ op: "copy", from: "/B/damage", path: "/B/weaponSpeed" }], "1E1", "1.50"],
])("%s one value and keeps every other byte", async (_, patch, before, after) => {
  for (const headers of [undefined, { "content-type": "application/json; charset=utf-8" }]) {
    const api = await daemon.project(FILES);
    expect((await api.patch("arsenals/w", patch, headers)).json.revision).toBe(3);
    expect((await api.get("files/w.json")).text).toBe(TEXT.replace(before, after));
  }
});

test("a patch that changes nothing makes no commit", async () => {
  const api = await daemon.project(FILES);
  for (const patch of [[], {}, { B: { damage: 1.5 } }])
    expect((await api.patch("arsenals/w", patch)).json.revision).toBe(2);
});

const JSON_PATCH = { "content-type": "application/json-patch+json" };
const CHANGE = { op: "replace", path: "/B/damage", value: 9 };

test.each([
  ["broken JSON", "[{", JSON_PATCH, 400, "bad-json"],
  ["an object as a JSON Patch", {}, JSON_PATCH, 400, "bad-patch"],
  ["an unknown op", [CHANGE, { op: "swap", path: "/B" }], {}, 400, "bad-patch"],
  ["a pointer with no slash", [{ op: "remove", path: "B" }], {}, 400, "bad-patch"],
  ["a missing target", [CHANGE, { op: "remove", path: "/C" }], {}, 409, "patch-target"],
  ["a failed test", [CHANGE, { op: "test", path: "/B/damage", value: 1.5 }], {}, 409, "patch-test"],
  ["another media type", {}, { "content-type": "text/plain" }, 415, "unknown-patch-type"],
  ["another media type and no JSON", "<diff/>", { "content-type": "text/xml" }, 415, "unknown-patch-type"],
  ["a stale If-Match", [CHANGE], { "if-match": '"old"' }, 412, "stale"],
  ["a result with an error", { B: { damage: -1 } }, {}, 422, "invalid-document"],
])("%s changes nothing", async (_, patch, headers, status, code) => {
  const api = await daemon.project(FILES);
  expect((await api.patch("arsenals/w", patch, headers)).json).toMatchObject({ status, code });
  expect((await api.get("files/w.json")).text).toBe(TEXT);
});

test("patches that arrive together are all kept", async () => {
  const api = await daemon.project({ "w.json": arsenal() });
  const keys = Array.from({ length: 40 }, (_, index) => `W${index}`);
  const replies = await Promise.all(keys.map((key) => api.patch("arsenals/w", { [key]: { slotType: "melee" } })));
  expect(new Set(replies.map((reply) => reply.json.revision)).size).toBe(40);
  expect(Object.keys((await api.get("arsenals/w")).json).sort()).toEqual([...keys, "WRENCH"].sort());
});

describe.skipIf(!hasCorpus)("a real models.json", () => {
  const original = () => readFileSync(corpus("model-settings/models.json"), "utf8");

  test.each([[{ 322: { mass: 0.75 } }], [[{ op: "replace", path: "/322/mass", value: 0.75 }]]])(
    "a patch of one mass changes one line: %j",
    async (patch) => {
      const api = await daemon.project({ "models.json": original() });
      await api.patch("model-settings/models", patch);
      const before = original().split("\n");
      const after = (await api.get("files/models.json")).text.split("\n");
      expect(after.length).toBe(before.length);
      expect(after.filter((line, index) => line !== before[index]).map((line) => line.trim())).toEqual([
        '"mass": 0.75,',
      ]);
    },
  );

  test('"bounse" leaves out that model alone, and suggests "bounce"', async () => {
    const api = await daemon.project({ "models.json": original() });
    const summary = async () => (await api.get("model-settings")).json.items[0].summary;
    expect(await summary()).toMatch(/^203 models/);
    const reply = await api.patch("model-settings/models", [{ op: "move", from: "/322/bounce", path: "/322/bounse" }]);
    expect(reply.status).toBe(200);
    expect(reply.json.diagnostics.filter(({ severity }) => severity !== "info")).toMatchObject([
      { severity: "warning", pointer: "/322/bounse", message: expect.stringMatching(/322.*"bounse".*"bounce"/) },
    ]);
    expect(await summary()).toMatch(/^202 models/);
  });
});

// Documents against the real server. There is no live connection, so each test says when a commit is heard of.
import { beforeEach, expect, test, vi } from "vitest";
import { ADMIN_TOKEN, useDaemon } from "../../../tests/api/support";
import { coldCopy, putBack } from "../../../tests/api/support/copies";

const daemon = useDaemon();
const storage = new Map<string, string>();
let hasRoom = true;
/** Runs once, when the server has answered the next request to `route` and the page has yet to hear. */
let meanwhile: { route: string; act: () => unknown } | undefined;

const realFetch = fetch;
vi.stubGlobal("window", { setTimeout: () => 0 });
vi.stubGlobal("addEventListener", () => undefined);
vi.stubGlobal("localStorage", {
  getItem: (key) => storage.get(key) ?? null,
  removeItem: (key) => storage.delete(key),
  setItem(key, value) {
    if (!hasRoom) throw new DOMException("Full", "QuotaExceededError");
    storage.set(key, value);
  },
});
vi.stubGlobal(
  "Request",
  class extends Request {
    constructor(path, options) {
      super(daemon.url + path, options);
    }
  },
);
vi.stubGlobal("fetch", async (input) => {
  const request = typeof input === "string" ? new Request(input) : input;
  request.headers.set("authorization", `Bearer ${ADMIN_TOKEN}`);
  const response = await realFetch(request);
  if (meanwhile && new URL(request.url).pathname.endsWith(meanwhile.route)) {
    const { act } = meanwhile;
    meanwhile = undefined;
    await act();
  }
  return response;
});

const { loadFiles, useProject } = await import("../project/project");
const { Document } = await import("./Document");
const { closeDocument } = await import("./open");
const { openDocument } = await import("./opening");

const [MAIN, SIDE] = ["weapons.json", "weapons.backlot.json"];
const arsenal = (fields = {}) => ({ AXE: { slotType: "melee", damage: 10, weaponSpeed: 5, ...fields } });
const side = (fields = {}) => ({ schemaVersion: "1.0", weapons: { AXE: { delay: 1, ...fields } } });
let project: Awaited<ReturnType<typeof daemon.project>>;

beforeEach(async () => {
  storage.clear();
  hasRoom = true;
  project = await daemon.project({ [MAIN]: arsenal() });
  useProject.setState({ id: project.project, isLoaded: false });
});

/** As a new window would. */
async function open() {
  await loadFiles();
  const document = new Document(MAIN, "arsenals");
  await document.follow();
  return document;
}

async function commitAndTell(files, document) {
  await project.store(files);
  await loadFiles();
  await document.follow();
}

const stored = async () => (await project.get(`files/${MAIN}`)).json;
const clashesOf = (document) => document.state.clash?.conflicts.map(({ pointer }) => pointer);

test("a save that meets a commit which was not heard of merges it, or offers the choice", async () => {
  const document = await open();
  document.set("/AXE/damage", 11);
  await project.store({ [MAIN]: arsenal({ weaponSpeed: 6 }) });
  expect(await document.save()).toBe(true);
  expect([document.state.isDirty, document.get("")]).toEqual([false, arsenal({ damage: 11, weaponSpeed: 6 })]);

  document.set("/AXE/damage", 12);
  await project.store({ [MAIN]: arsenal({ damage: 13 }) });
  expect(await document.save()).toBe(false);
  expect(clashesOf(document)).toEqual(["/AXE/damage"]);
});

test("a clash stays while the side file merges, and goes when the values agree", async () => {
  await project.store({ [SIDE]: side() });
  const document = await open();
  document.set("/AXE/damage", 11);
  document.set("side/weapons/AXE/delay", 2);
  await commitAndTell({ [MAIN]: arsenal({ damage: 12 }), [SIDE]: side({ spread: 3 }) }, document);
  expect(clashesOf(document)).toEqual(["/AXE/damage"]);
  document.set("/AXE/damage", 12);
  await document.save();
  expect(clashesOf(document)).toBeUndefined();
});

test("undo leaves a side file that a colleague has made since", async () => {
  const document = await open();
  document.set("/AXE/damage", 11);
  await commitAndTell({ [SIDE]: side() }, document);
  document.undo();
  await document.follow();
  expect([clashesOf(document), document.state.isDirty, document.get("side")]).toEqual([undefined, false, side()]);
});

test("an undo during a save does not take back a colleague's edit", async () => {
  const document = await open();
  document.set("/AXE/damage", 11);
  await commitAndTell({ [MAIN]: arsenal({ weaponSpeed: 6 }) }, document);
  meanwhile = { route: "/commits", act: () => document.undo() };
  await document.save();
  await document.save();
  expect((await stored()).AXE.weaponSpeed).toBe(6);
});

test("a side file that a save deletes does not come back", async () => {
  await project.store({ [SIDE]: side() });
  const document = await open();
  document.setText("side", "");
  await document.save();
  expect(document.get("side")).toBeUndefined();
});

test("a route's edit and one that is typed meanwhile both count", async () => {
  const document = await open();
  meanwhile = { route: "/unsaved", act: () => document.set("/AXE/damage", 11) };
  await document.callEdit({ method: "PATCH", route: "csv", base64: btoa("key,weaponSpeed\r\nAXE,7\r\n") });
  expect(document.get("")).toEqual(arsenal({ damage: 11, weaponSpeed: 7 }));
});

test("a field takes no edit that its broken side file could not hold", async () => {
  const document = await open();
  document.setText("side", "{");
  document.set("side/weapons/AXE/delay", 2);
  expect(document.get("side/weapons")).toBeUndefined();
});

test("a window neither replaces nor drops the work that another has kept", async () => {
  const [first, second] = [await open(), await open()];
  first.set("/AXE/damage", 11);
  second.set("/AXE/weaponSpeed", 6);
  expect([first.state.isKept, second.state.isKept]).toEqual([true, false]);
  second.revert();
  expect((await open()).get("")).toEqual(arsenal({ damage: 11 }));
});

test("work that was saved as its page closed is not kept any longer", async () => {
  (await open()).set("/AXE/damage", 11);
  await project.store({ [MAIN]: arsenal({ damage: 11 }) });
  await open();
  await project.store({ [MAIN]: arsenal() });
  expect((await open()).get("")).toEqual(arsenal());
});

test("work that the browser has no room for outlives its tab", async () => {
  await loadFiles();
  const document = openDocument(MAIN);
  await document.follow();
  hasRoom = false;
  document.set("/AXE/damage", 11);
  closeDocument(MAIN);
  expect(openDocument(MAIN).get("/AXE/damage")).toBe(11);
  document.revert();
  await document.follow();
  closeDocument(MAIN);
});

async function prune() {
  const seq = await project.store({ "notes.txt": "later" });
  expect((await project.post("prune", { before: seq })).json.revisions).toBeGreaterThan(0);
}

test("work whose revision has been pruned gets a choice for each value that differs", async () => {
  (await open()).set("/AXE/damage", 11);
  await project.store({ [MAIN]: arsenal({ weaponSpeed: 6 }) });
  await prune();
  const document = await open();
  expect(clashesOf(document)).toEqual(["/AXE/damage", "/AXE/weaponSpeed"]);
  const [damage, speed] = document.state.clash.conflicts;
  await document.settle({ [damage.id]: "mine", [speed.id]: "theirs" });
  await document.save();
  expect(await stored()).toEqual(arsenal({ damage: 11, weaponSpeed: 6 }));
});

test("edits to a long text whose revision has been pruned go on the newest", async () => {
  const description = "long ".repeat(41_000);
  await project.store({ [MAIN]: arsenal({ description }) });
  (await open()).set("/AXE/damage", 11);
  await project.store({ [MAIN]: arsenal({ weaponSpeed: 6 }) });
  await prune();
  expect((await open()).get("")).toEqual(arsenal({ damage: 11, weaponSpeed: 6 }));
});

test("work on a revision that a rollback lost is not taken for an edit of the one that has its number", async () => {
  const copy = await coldCopy(daemon);
  await project.store({ [MAIN]: arsenal({ weaponSpeed: 6 }) });
  const before = await open();
  before.set("/AXE/damage", 11);
  await putBack(daemon, copy);
  await project.store({ [MAIN]: arsenal({ weaponSpeed: 7 }) });
  await expect(before.save()).rejects.toThrow(/not in this project's history/);
  expect(await stored()).toEqual(arsenal({ weaponSpeed: 7 }));

  const reload = vi.fn();
  vi.stubGlobal("location", { reload });
  await expect(loadFiles()).rejects.toThrow();
  expect(reload).toHaveBeenCalledOnce();
  useProject.setState({ isLoaded: false });
  expect(clashesOf(await open())).toEqual(["/AXE/damage", "/AXE/weaponSpeed"]);
});

test.each([
  ["its epoch", true, undefined],
  ["another epoch", false, ["/AXE/damage"]],
])("work that was stored with no commit, but with %s, comes back", async (_, isSame, clashes) => {
  (await open()).set("/AXE/damage", 11);
  const epoch = isSame ? useProject.getState().epoch : "another";
  for (const [key, record] of storage)
    storage.set(key, JSON.stringify({ ...JSON.parse(record), commit: undefined, epoch }));
  const document = await open();
  expect([document.get("/AXE/damage"), clashesOf(document)]).toEqual([11, clashes]);
});

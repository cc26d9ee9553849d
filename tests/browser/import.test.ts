import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { useDaemon, writeFiles } from "../api/support";
import { pathsIn } from "../api/support/projects";
import { bvh, fbx } from "../api/support/sources";
import { button, downloaded, importFiles, visit } from "./support/browser";

const daemon = useDaemon();

test("an import leaves out and names keys and what git ignores, and replaces readable JSON only when told to", async () => {
  const project = await daemon.project({ "enemy.json": '{"hp": 20}', "Art/old.txt": "" });
  const page = await visit(project, "", { expected: /status of 422/ });
  const unwanted = {
    "art/b.bin": "x",
    id_rsa: "x",
    "notes.txt": "-----BEGIN PRIVATE KEY-----\nTm90IGEga2V5\n-----END PRIVATE KEY-----\n",
    "nul.txt": "",
  };
  const folder = writeFiles({
    ...unwanted,
    ".gitignore": "art/\n",
    "art/a.gltf": JSON.stringify({ asset: { version: "2.0" }, buffers: [{ uri: "a.bin", byteLength: 1 }] }),
    "art/a.bin": "y",
  });
  await page.getByRole("complementary", { name: "Files" }).getByRole("button", { name: "Add" }).click();
  const choosing = page.waitForEvent("filechooser");
  await page.getByRole("menuitem", { name: "Import a folder's contents…" }).click();
  await (await choosing).setFiles(folder);
  const report = page.getByRole("dialog", { name: "Imported 3 files, and left out 4" });
  for (const path of Object.keys(unwanted)) await report.getByText(path, { exact: true }).waitFor();
  expect(await pathsIn(project)).toEqual([".gitignore", "Art/a.bin", "Art/a.gltf", "Art/old.txt", "enemy.json"]);
  await button(page, "Close").click();

  const text = async () => (await project.get("files/enemy.json")).text;
  await importFiles(page, { "enemy.json": '{"hp": 30,,}' });
  await button(page, "Replace").click();
  await page.getByText("would replace a version that can be read").waitFor();
  expect(await text()).toBe('{"hp": 20}');
  await button(page, "Replace with 1 unreadable file").click();
  await expect.poll(text).toBe('{"hp": 30,,}');
});

test("the text editor asks before it saves plain JSON that is broken", async () => {
  const project = await daemon.project({ "enemy.json": '{"hp": 20}' });
  const page = await visit(project, "files/enemy.json", { expected: /status of 422/ });
  await page.getByRole("textbox", { name: "Text of enemy.json" }).getByText("hp").click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type(" // tuned");
  await page.keyboard.press("Control+s");
  await page.getByLabel("My game reads it as it is").check();
  expect((await project.get("files/enemy.json")).text).toBe('{"hp": 20}');
  await button(page, "Save anyway").click();
  await expect.poll(async () => (await project.get("files/enemy.json?channel=head")).text).toContain("// tuned");
});

test("FBX and BVH files are converted as they are imported, and their clips play", async () => {
  const project = await daemon.project();
  const page = await visit(project);
  await importFiles(page, { "Wave.fbx": fbx({ mesh: {} }), "Walk.bvh": bvh() });
  await expect.poll(() => pathsIn(project)).toEqual(["Walk.bvh", "Walk.bvh.glb", "Wave.fbx", "Wave.fbx.glb"]);
  await page.getByRole("treeitem", { name: "Wave.fbx", exact: true }).click();
  await page.getByText("Wave, 1 s").waitFor();
  await page.getByRole("combobox", { name: "Clip", exact: true }).selectOption({ label: "Wave" });
  await page.getByText("0.00 / 1.00 s").waitFor();
});

test("a dropped folder comes in without the one file whose name is bad", async () => {
  const project = await daemon.project();
  const page = await visit(project);
  const folder = join(writeFiles({ "art/Icon\r": "", "art/a\\b.txt": "x", "art/good.txt": "x" }), "art");
  const browser = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await browser.send("Input.dispatchDragEvent", {
      type,
      x: 700,
      y: 400,
      data: { items: [], files: [folder], dragOperationsMask: 1 },
    });
  await page
    .getByRole("dialog", { name: /^Imported 1 file, and left out/ })
    .getByText("art/Icon")
    .waitFor();
  expect(await pathsIn(project)).toEqual(["art/good.txt"]);
});

test("unzip gives a download's files their names", async () => {
  const name = "Épée/剣.txt";
  const page = await visit(await daemon.project({ [name]: "sharp" }));
  await page.keyboard.press("Control+k");
  const zip = await downloaded(page, () => page.getByRole("option", { name: "Download all" }).click());
  const folder = writeFiles({ "all.zip": zip });
  execFileSync("unzip", ["-q", "all.zip"], { cwd: folder, env: { ...process.env, LC_ALL: "C.UTF-8" } });
  expect(readFileSync(join(folder, name), "utf8")).toBe("sharp");
});

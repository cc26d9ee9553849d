import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, temporaryFolder, writeFiles } from "./support";
import { BUILD } from "./support/program";
import { weapon } from "./support/samples";

const manual = readFileSync(join(ROOT, "docs/folders.md"), "utf8");

/** Has git merge two branches, in a repository that is set up as the manual says. */
function merge(path: string, base: string | undefined, ours: string, theirs: string) {
  const cwd = temporaryFolder();
  const env = { PATH: `${join(BUILD, "bin")}:${process.env.PATH}`, HOME: cwd, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...words: string[]) =>
    spawnSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...words], {
      cwd,
      env,
      encoding: "utf8",
    });
  const commit = (files: Record<string, string>) => {
    writeFiles(files, cwd);
    git("add", ".");
    expect(git("commit", "-m", "Edit").status).toBe(0);
  };
  git("init", "-b", "main");
  git("config", "merge.backlot.driver", /merge\.backlot\.driver "(.*)"/.exec(manual)?.[1] ?? "");
  commit({ ".gitattributes": manual.match(/^\S+ +merge=backlot$/gm)?.join("\n") ?? "", ...(base && { [path]: base }) });
  git("checkout", "-b", "other");
  commit({ [path]: theirs });
  git("checkout", "main");
  commit({ [path]: ours });
  const { status, stderr } = git("merge", "other");
  return { status, stderr, text: readFileSync(join(cwd, path), "utf8") };
}

test("each side adds a posture in the same place", () => {
  const sword = (...ids: string[]) => {
    const { postures, ...rest } = weapon();
    return JSON.stringify(
      { ...rest, postures: [...postures, ...ids.map((id) => ({ ...postures[0], id, name: id }))] },
      null,
      2,
    );
  };
  const { status, text } = merge("my weapons/sword.smweapon", sword(), sword("ours"), sword("theirs"));
  expect([status, text]).toEqual([0, sword("theirs", "ours")]);
});

test("both sides add the file", () => {
  const { status, text } = merge("models.json", undefined, '{"1": {"mass": 1}}', '{"2": {"mass": 2}}');
  expect([status, JSON.parse(text)]).toEqual([0, { 1: { mass: 1 }, 2: { mass: 2 } }]);
});

test("only the clashes are marked, and the rest is merged", () => {
  const file = (...masses: number[]) => JSON.stringify({ ...masses.map((mass) => ({ mass })) }, null, 1);
  const { status, stderr, text } = merge("models.json", file(1, 1, 1, 1), file(2, 5, 1, 2), file(3, 1, 6, 3));
  expect([status, stderr]).toEqual([1, expect.stringContaining("mass is 2 in your version and 3 in theirs")]);
  const clash = /<<<<<<< ours\n(.*\n)=======\n(.*\n)>>>>>>> theirs\n/g;
  expect([text.replace(clash, "$1"), text.replace(clash, "$2")]).toEqual([file(2, 5, 6, 2), file(3, 5, 6, 3)]);
});

test("text that is not JSON is a conflict that loses neither side", () => {
  const { status, text } = merge("models.json", "{base", "{ours", "{theirs");
  expect([status, text]).toEqual([1, "<<<<<<< ours\n{ours\n=======\n{theirs\n>>>>>>> theirs\n"]);
});

test("each side's comments are kept, also where both edit one line", () => {
  const file = (head: string, damage: string, speed: string) =>
    `${head}{\n  AXE: {\n    slotType: melee\n    damage: ${damage}\n    weaponSpeed: ${speed}\n  }\n}\n`;
  const base = file("", "1", "1 // old");
  const { status, text } = merge("weapons.json", base, file("// Ours\n", "1 // why", "1"), file("", "2", "3 // old"));
  expect([status, text]).toEqual([0, file("// Ours\n", "2 // why", "3")]);
});

test("a file that is no JSON is merged as git merges it", () => {
  const file = (first: number, last: number) => `# settings\na = ${first}\nb\nc\nd\ne = ${last}\n`;
  expect(merge("models.json", file(1, 1), file(2, 1), file(1, 2))).toMatchObject({ status: 0, text: file(2, 2) });
  const { status, text } = merge("models.json", file(1, 1), file(2, 1), file(3, 2));
  expect([status, text]).toEqual([
    1,
    expect.stringMatching(/<<<<<<< ours\na = 2\n=======\na = 3\n>>>>>>> theirs\n.*e = 2/s),
  ]);
});

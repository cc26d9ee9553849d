// Games on a branch: by their own option, and by an editor's loan.
import { expect, test } from "vitest";
import { type Client, Peer, start, temporaryFolder, useDaemon } from "./support";
import { ALWAYS, NEVER, Watcher } from "./support/games";

const daemon = useDaemon();

/** Main is at commit 1, which is released on `live`. The branch `try/run` is at 3. */
async function shipped() {
  const main = await daemon.project({ "fighter.graph": NEVER });
  await main.post("releases", { name: "v1" });
  await main.put("channels/live", { release: "v1" });
  await main.post("branches", { name: "try/run" });
  const branch = main.on("try/run");
  await branch.store({ "secret.txt": "unreleased", "fighter.graph": ALWAYS });
  return { main, branch, token: await daemon.token("game", main.project, "live") };
}

const arena = (main: Client, token: string | undefined, ...flags: string[]) =>
  start("arena", ["--project", main.project, ...flags], { env: { ...daemon.env, BACKLOT_TOKEN: token ?? "" } });
const applied = (editor: Peer, seq: number) => editor.next("applied", (message) => message.seq === seq);
const stateOf = (frame) => frame.active.at(-1).path;

test("a game with the option follows its branch, and keeps a cache of its own", async () => {
  const { main, branch } = await shipped();
  const editor = await Peer.join(main, "editor");
  const game = arena(main, main.token, "--branch", "try/run", "--cache", temporaryFolder());
  expect(await editor.next("game.joined")).toMatchObject({ branch: "try/run" });
  await applied(editor, 3);
  await applied(editor, await branch.store({ "fighter.graph": NEVER }));
  await game.stop();
});

test("a player's game takes a lent branch and its commits, and goes back to its channel", async () => {
  const { main, branch, token } = await shipped();
  const game = arena(main, token);
  const { editor, game: id } = await Watcher.join(main);
  await applied(editor, 1);
  expect((await main.put(`games/${id}/branch`, { branch: "try/run" })).status).toBe(204);
  expect(await editor.next("game.branch")).toMatchObject({ game: id, branch: "try/run", lentBy: "admin" });
  await applied(editor, 3);
  await editor.next("frame", (frame) => stateOf(frame) === "root/run");
  await applied(editor, await branch.store({ "more.txt": "more" }));
  expect((await main.get(`games/${id}`)).json).toMatchObject({ branch: "try/run", lentBy: "admin", applied: 4 });

  await main.store({ "fixed.txt": "fixed" });
  await main.post("releases", { name: "v2" });
  await main.put("channels/live", { release: "v2" });
  await main.delete("branches/try%2Frun?force=true");
  expect(await editor.next("game.branch")).toEqual({ type: "game.branch", game: id });
  await applied(editor, 2);
  await main.post("channels/live/rollback");
  await applied(editor, 1);
  await game.stop();
});

test("a pass opens one branch to one game, for as long as the loan lasts", async () => {
  const { main, branch, token } = await shipped();
  await main.post("branches", { name: "other" });
  const player = main.as(token);
  const join = (features: string[]) => Peer.join(player, "game", { features });
  const [game, bystander] = [await join(["follow"]), await join([])];
  const lend = async () => {
    await main.put(`games/${game.id}/branch`, { branch: "try/run" });
    return (await game.next("follow", ({ pass }) => pass)).pass;
  };
  const read = async (pass: string, name = "try/run") =>
    (await player.on(name).get(`files/secret.txt?pass=${pass}`)).status;
  expect((await main.put(`games/${bystander.id}/branch`, { branch: "try/run" })).json.code).toBe("unsupported");
  expect((await main.put(`games/${game.id}/branch`, { branch: "none" })).json.code).toBe("unknown-branch");

  const first = await lend();
  expect([await read(first), await read(first, "other"), await read(first, "main"), await read("wrong")]).toEqual([
    200, 403, 403, 403,
  ]);
  expect((await player.on("try/run").get(`manifest?at=2&pass=${first}`)).status).toBe(403);
  await branch.store({ "more.txt": "more" });
  expect(await game.next("commit")).toMatchObject({ seq: 4 });
  expect(await bystander.drain()).toEqual([]);
  expect(await read(first)).toBe(200);
  await main.delete(`games/${game.id}/branch`);
  expect(await game.next("follow")).toEqual({ type: "follow" });
  expect(await read(first)).toBe(403);

  const second = await lend();
  const editor = await Peer.join(main, "editor");
  expect(await editor.next("game.joined")).toMatchObject({ branch: "try/run", lentBy: "admin" });
  await game.close();
  await editor.next("game.left");
  expect(await read(second)).toBe(403);
  expect((await daemon.api.get(`audit?project=${main.project}&action=branch.lent`)).json.items).toHaveLength(2);
});

test("a game on main's head hears of what it missed there once a loan ends", async () => {
  const { main } = await shipped();
  const game = await Peer.join(main, "game", { features: ["follow"] });
  await main.put(`games/${game.id}/branch`, { branch: "try/run" });
  await main.store({ "meanwhile.txt": "x" });
  await main.delete(`games/${game.id}/branch`);
  await main.store({ "after.txt": "x" });
  const heard = [await game.next("commit"), await game.next("commit")];
  expect(heard.map(({ changes }) => changes[0].path)).toEqual(["meanwhile.txt", "after.txt"]);
});

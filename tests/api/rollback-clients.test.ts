// Our own clients, when their server is put back from a cold copy and uses its numbers again.
import { expect, test } from "vitest";
import { Daemon, run, start, temporaryFolder, waitFor, writeFiles } from "./support";
import { coldCopy, putBack } from "./support/copies";
import { ALWAYS, NEVER, runner, Watcher } from "./support/games";
import { ALLOW_LOOPBACK, Receiver } from "./support/receiver";

test.each(["head", "live"])(
  "a game on %s and its cache leave a lost commit for the one with its number",
  async (channel) => {
    const daemon = await Daemon.start();
    const project = await daemon.project({ "hero.graph": runner("speed > 200") });
    async function publish(graph: unknown, name: string) {
      await project.store({ "hero.graph": graph });
      await project.post("releases", { name });
      await project.put("channels/live", { release: name, override: true });
    }
    await publish(runner("speed > 200"), "v1");
    const env = { ...daemon.env, BACKLOT_TOKEN: await daemon.token("game", project.project, channel) };
    const copy = await coldCopy(daemon);
    await publish(NEVER, "v2");
    const flags = ["--project", project.project, "--characters", "2", "--cache", temporaryFolder()];
    const arena = start("arena", flags, { env });
    await (await Watcher.join(project)).inState("root/idle");

    // Held still, so that it finds the server at the seq that it knew.
    arena.child.kill("SIGSTOP");
    await putBack(daemon, copy);
    await publish(ALWAYS, "v2");
    arena.child.kill("SIGCONT");
    const watcher = await Watcher.join(project);
    await watcher.inState("root/run");
    await watcher.editor.next("applied", ({ seq }) => seq === 2);
    await arena.stop();

    const hash = async (...source: string[]) =>
      /^hash \w+$/m.exec((await run("arena", [...source, "--seed", "5", "--steps", "20"], { env })).stdout)?.[0] ??
      source;
    await daemon.stop();
    const folder = writeFiles({ "hero.graph": JSON.stringify(ALWAYS) });
    expect(await hash(...flags)).toBe(await hash("--dir", folder, "--characters", "2"));
  },
);

test("a new event does not get the webhook-id of a lost one", async () => {
  const [daemon, receiver] = [await Daemon.start({ flags: ALLOW_LOOPBACK }), await Receiver.start()];
  const project = await daemon.project();
  await project.post("webhooks", { url: receiver.url });
  const copy = await coldCopy(daemon);
  await project.store({ a: "lost" });
  await waitFor("the first call", () => receiver.calls.length === 1);
  await putBack(daemon, copy);
  await project.store({ a: "new" });
  await waitFor("the second call", () => receiver.calls.length === 2);
  expect(new Set(receiver.calls.map(({ headers }) => headers["webhook-id"])).size).toBe(2);
});

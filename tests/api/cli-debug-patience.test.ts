import { once } from "node:events";
import { expect, test } from "vitest";
import { Daemon, Peer, start } from "./support";

test("--do gives up on a game that never comes, on one that leaves, and on a server that goes", async () => {
  const [daemon, doomed] = await Promise.all([Daemon.start(), Daemon.start()]);
  const [empty, left, lost] = [await daemon.project(), await daemon.project(), await doomed.project()];
  const debug = ({ env }: Daemon, project: string) =>
    start("backlot", ["debug", "--project", project, "arena", "--do", "wait; games"], { env });
  const runs = [debug(daemon, empty.project), debug(daemon, left.project), debug(doomed, lost.project)];
  const game = await Peer.join(left, "game", { name: "arena" });
  game.send({ type: "instance.added", instance: "knight", graph: "hero" });
  await game.next("debugger.attached");
  await game.close();
  await runs[2].waitForOutput(/waiting/);
  await doomed.stop();
  await Promise.all(runs.map(({ child, status }) => status ?? once(child, "close")));
  expect(runs.map(({ status, stderr }) => [status, stderr])).toEqual(
    [/10 s for .*arena/, /10 s for .*arena/, /10 s for the server/].map((text) => [1, expect.stringMatching(text)]),
  );
});

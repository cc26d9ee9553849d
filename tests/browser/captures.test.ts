import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, useDaemon } from "../api/support";
import { button, inspect, visit } from "./support/browser";

const daemon = useDaemon({ flags: ["--demo"] });
const RECORDING = JSON.parse(
  readFileSync(join(ROOT, "examples/demo/project/recordings/walk-run-stop.recording"), "utf8"),
);

test("a capture is read, replayed, kept as a test and deleted", async () => {
  const project = daemon.api.in("demo");
  const page = await visit(project, "captures");
  await page.getByText("There are no captures").waitFor();
  await inspect(page, "captures-empty");
  const game = project.as(await daemon.token("game", "demo"));
  const send = (id: string, note: string, graph = RECORDING.graph) => {
    const recording = { ...RECORDING, graph, note, game: "Playtest 3" };
    const recordings = ["guard", "hero"].map((instance) => ({ instance, recording }));
    return game.post("captures", { schemaVersion: "1.0", id, note, recordings });
  };
  await send("long", `${"It slides when I stop running. ".repeat(50)}The end.`);
  await send("moved", "<b>Stuck</b> in the doorway", "graphs/gone.graph");
  await button(page, "Refresh").click();
  const row = (text: string) => page.getByRole("row").filter({ hasText: text });
  const inDialog = (name: string) => page.getByRole("dialog").getByRole("button", { name, exact: true }).click();
  await row("<b>Stuck</b>").waitFor();
  await inspect(page, "captures");
  await button(page, "Read it all").click();
  await page.getByText(/The end\.$/).waitFor();
  await inDialog("Close");

  await row("Stuck").getByLabel("Character").selectOption("hero");
  await row("Stuck").getByRole("button", { name: "Keep as a test" }).click();
  await page.getByLabel("Graph", { exact: true }).selectOption(RECORDING.graph);
  await inspect(page, "captures-keep");
  await inDialog("Keep");
  await page.getByText("Saved recordings/moved.recording.").waitFor();
  expect((await project.get("tests?prefix=recordings/moved")).json.results).toMatchObject([{ outcome: "passed" }]);

  await row("Stuck").getByRole("button", { name: "Replay" }).click();
  await page.getByLabel("Graph", { exact: true }).selectOption(RECORDING.graph);
  await inDialog("Replay");
  const { frames } = (await project.get("recordings/walk-run-stop/frames")).json;
  const slider = page.getByRole("slider", { name: "Step" });
  await expect.poll(() => slider.getAttribute("aria-valuemax")).toBe(String(frames.at(-1).step));
  expect(await page.getByLabel("Debug", { exact: true }).locator(":checked").textContent()).toBe("hero");
  await inspect(page, "captures-replay");

  await page.getByRole("navigation").getByRole("link", { name: "Captures" }).click();
  await row("Stuck").getByRole("button", { name: "Delete" }).click();
  await page.getByLabel("Also every older one from game").check();
  await inDialog("Delete");
  await page.getByText("There are no captures").waitFor();
});

import { expect, test } from "vitest";
import { Daemon } from "../api/support";
import { coldCopy, putBack } from "../api/support/copies";
import { visit } from "./support/browser";

const arsenal = (weaponSpeed: number) => ({ AXE: { slotType: "melee", damage: 10, weaponSpeed } });

test("a page that finds another commit under the number that it knew reloads, and keeps its unsaved work", async () => {
  const daemon = await Daemon.start();
  const project = await daemon.project({ "weapons.json": arsenal(5) });
  // It signs in first, so that every copy has its session.
  const page = await visit(project, "files/weapons.json", {
    expected: /net::ERR_|WebSocket connection|status of (412|503)/,
  });
  const address = page.url();
  await page.goto("about:blank");
  const shared = await coldCopy(daemon);
  await project.store({ "weapons.json": arsenal(777) });
  const other = await coldCopy(daemon);
  await putBack(daemon, shared);
  await project.store({ "weapons.json": arsenal(666) });

  await page.goto(address);
  await page.getByRole("row", { name: "AXE" }).getByRole("gridcell").nth(3).click();
  await page.keyboard.type("1234\n");
  await page.getByRole("tab").getByLabel("unsaved").waitFor();
  await putBack(daemon, other);
  const dialog = page.getByRole("dialog", { name: "Someone else changed the same values" });
  for (const value of ["1234", "666", "777"]) await dialog.getByText(value).waitFor();
  expect((await project.get("files/weapons.json")).json).toEqual(arsenal(777));
});

// Small valid documents, and helpers that several test files share.
import { createHash } from "node:crypto";
import type { Client } from "./client";

export const weapon = (id = "sword") => ({
  id,
  modelAssetId: "blade",
  defaultPostureId: "held",
  postures: [
    { id: "held", name: "Held", attachmentPoint: "hand.r", transform: { offsetY: 0.25, rotationY: 90 } },
    { id: "stowed", name: "On the back", transform: { rotationX: 90, rotationY: 90, rotationZ: 90, scaleX: 2 } },
  ],
});

export const graph = (condition = "speed >= 1") => ({
  inputs: [{ name: "speed", type: "float" }],
  slots: ["idle", "walk"],
  sets: [{ name: "plain", animations: { idle: { length: 1 }, walk: { length: 1 } } }],
  root: {
    name: "root",
    type: "stateMachine",
    blendLength: 0.5,
    children: [
      { name: "idle", type: "simple", selectable: true, condition: "speed < 1", animations: [{ slot: "idle" }] },
      {
        name: "walk",
        type: "simple",
        selectable: true,
        condition,
        animations: [{ slot: "walk" }],
        entryEvents: ["go"],
      },
    ],
  },
});

export const play = () => ({
  actors: [{ id: "hero" }],
  timeline: [{ actor: "hero", action: "move", start: 0, duration: 2, to: { x: 0, y: 0, z: 4 } }],
});

export const modelSettings = () => ({ 1: { name: "crate", mass: 20 }, 2: { name: "ball", bounce: 0.75 } });

export const arsenal = () => ({ WRENCH: { slotType: "melee", damage: 10, weaponSpeed: 5 } });

export const sha256 = (content: string | Uint8Array) => createHash("sha256").update(content).digest("hex");

export const ANYWAY = { "if-match": "*" };

/** The items of each page of a list. */
export async function allPages(client: Client, path: string, limit: number) {
  const pages = [];
  for (let cursor = ""; cursor !== null; ) {
    const { json } = await client.get(`${path}${path.includes("?") ? "&" : "?"}limit=${limit}&cursor=${cursor}`);
    pages.push(json.items);
    cursor = json.next;
  }
  return pages;
}

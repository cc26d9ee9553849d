import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode";
import { useEffect, useState } from "react";
import type { Stage } from "../../scene/Stage";
import { messageOf } from "../../ui/attempt";
import { round } from "../../ui/format";
import { Drop, type DropSetting, SLOPE } from "./Drop";
import { createGround } from "./meshes";

const LONGEST = 8;

function describe(drop: Drop, { ground }: DropSetting, isOver: boolean): string {
  const time = `${drop.time.toFixed(1)} s`;
  const findings = {
    ground: drop.rebound === undefined ? "" : `Bounced to ${round(Math.max(drop.rebound, 0), 2)} m.`,
    slope: `Went ${round((drop.position[0] ?? 0) / Math.cos(SLOPE), 1)} m, at ${round(drop.speed, 1)} m/s.`,
    water: isOver ? (drop.lowest < -2.9 ? "It sank." : `It floats ${round(-drop.lowest, 2)} m deep.`) : "",
  };
  return `${findings[ground]} ${drop.isAtRest ? `At rest after ${time}.` : time}`.trim();
}

/** Runs a drop test on `body` whenever `setting` is a new one. Gives a sentence on how it goes. */
export function useDrop(
  stage: Stage | undefined,
  body: TransformNode | undefined,
  setting: DropSetting | undefined,
): string | undefined {
  const [sentence, setSentence] = useState<string>();
  useEffect(() => {
    if (!stage || !body || !setting) return;
    const endings: (() => void)[] = [];
    let isWanted = true;

    async function run(on: Stage, node: TransformNode, wanted: DropSetting): Promise<void> {
      const jolt = await (await import("./jolt")).jolt;
      if (!isWanted) return;
      const drop = new Drop(jolt, wanted);
      const { min, max } = node.getHierarchyBoundingVectors(true);
      const size = Math.max(Vector3.Distance(min, max), 0.3);
      on.fit({
        min: new Vector3(-size / 2, wanted.ground === "ground" ? 0 : -size, -size / 2),
        max: new Vector3(size / 2, wanted.height + size, size / 2),
      });
      on.grid.rotation.z = wanted.ground === "slope" ? -SLOPE : 0;
      const ground = createGround(on.scene, wanted.ground);
      const stop = on.animate((seconds) => {
        drop.advance(seconds);
        const position = Vector3.FromArray(drop.position);
        // The camera goes along down the slope, and down to the bottom of the water.
        const follows = wanted.ground === "slope" ? drop.lowest < 0 : drop.lowest < -size;
        if (follows) on.camera.target.addInPlace(position.subtract(node.position));
        Object.assign(node, { position, rotationQuaternion: Quaternion.FromArray(drop.rotation) });
        const isOver = drop.isAtRest || drop.time > (wanted.ground === "slope" ? LONGEST / 2 : LONGEST);
        setSentence(describe(drop, wanted, isOver));
        if (isOver) stop();
      });
      endings.push(stop, () => drop.dispose(), ...ground.map((mesh) => () => mesh.dispose()));
    }

    setSentence("Loading Jolt…");
    run(stage, body, setting).catch((fault) => isWanted && setSentence(messageOf(fault)));
    return () => {
      isWanted = false;
      stage.grid.rotation.z = 0;
      for (const end of endings) end();
    };
  }, [stage, body, setting]);
  return setting && sentence;
}

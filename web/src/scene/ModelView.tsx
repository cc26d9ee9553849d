// Shows a model or a clip file, with what documents can name in it.

import { Color3 } from "@babylonjs/core/Maths/math.color";
import { CreateLineSystem } from "@babylonjs/core/Meshes/Builders/linesBuilder";
import { type ReactNode, useEffect, useState } from "react";
import { useRuntime } from "../runtime/questions";
import { round } from "../ui/format";
import { Section } from "../ui/Section";
import { Split } from "../ui/Split";
import { ClipBar } from "./ClipBar";
import type { Figure } from "./Figure";
import type { Stage } from "./Stage";
import { useFigure } from "./useFigure";
import { Captions, Viewport } from "./Viewport";

/** Draws a line from each joint to its parent. Returns the function that removes them. */
function drawBones(stage: Stage, figure: Figure): () => void {
  const linesNow = () =>
    figure.rig.joints.flatMap(({ parent }, index) => {
      const ends = [figure.joints[parent], figure.joints[index]];
      const hasStem =
        (figure.rig.joints[parent]?.parent ?? -1) >= 0 || figure.rig.joints[parent]?.name === figure.rig.humanoid?.hips;
      return hasStem && ends[0] && ends[1]
        ? [ends.flatMap((end) => end?.computeWorldMatrix(true).getTranslation() ?? [])]
        : [];
    });
  const instance = CreateLineSystem("bones", { lines: linesNow(), updatable: true }, stage.scene);
  Object.assign(instance, { color: new Color3(0.9, 0.6, 0.2), alwaysSelectAsActiveMesh: true });
  const updating = stage.scene.onBeforeRenderObservable.add(() =>
    CreateLineSystem("bones", { lines: linesNow(), instance }),
  );
  return () => {
    updating.remove();
    instance.dispose();
  };
}

function Contents({ figure: { rig } }: { figure: Figure }): ReactNode {
  const lists = {
    Clips: rig.clips.map(({ name, length }) => `${name}, ${round(length, 2)} s`),
    Expressions: rig.expressions?.map(({ name }) => name) ?? [],
    "Morph targets": rig.morphTargets?.map(({ name }) => name) ?? [],
    Joints: rig.joints.map(({ name }) => name),
  };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className="scroll" tabIndex={0}>
      <Section title="Size">
        {rig.bounds.max.map((most, axis) => round(most - (rig.bounds.min[axis] ?? 0))).join(" × ")}
      </Section>
      {Object.entries(lists)
        .filter(([, names]) => names.length > 0)
        .map(([title, names]) => (
          <Section key={title} title={`${title} (${names.length})`}>
            <ul>
              {names.map((name) => (
                <li key={name} className="clip">
                  {name}
                </li>
              ))}
            </ul>
          </Section>
        ))}
    </div>
  );
}

export default function ModelView({ path }: { path: string }): ReactNode {
  useRuntime();
  const [stage, setStage] = useState<Stage>();
  const { figure, notes } = useFigure(stage, path);
  useEffect(() => {
    if (!stage || !figure) return;
    stage.fit(figure.bounds, figure.facesBack);
    if (!figure.model.gltf.meshes?.length) return drawBones(stage, figure);
  }, [stage, figure]);
  return (
    <Split name="the model's contents" side="right" size={240} pane={figure ? <Contents figure={figure} /> : <span />}>
      <Viewport label={`3D view of ${path}`} onStage={setStage}>
        <Captions notes={figure || notes.length > 0 ? notes : ["Loading…"]} />
      </Viewport>
      <ClipBar stage={stage} figure={figure} />
    </Split>
  );
}

// The chosen model with its shape over it, and the drop test.
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode";
import { ArrowDownToLine, Square } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { Findings, TextField } from "../../document/fields";
import { useDiagnostics, useDocument } from "../../document/hooks";
import { below } from "../../document/json";
import { useIdentity } from "../../document/selection";
import { textOf } from "../../grid/cells";
import { isModel } from "../../project/paths";
import { usePaths } from "../../project/project";
import type { Stage } from "../../scene/Stage";
import { useFigure } from "../../scene/useFigure";
import { Captions, Viewport } from "../../scene/Viewport";
import { Button, Segments } from "../../ui/Button";
import { NumberInput } from "../../ui/NumberInput";
import { Section } from "../../ui/Section";
import { setModelFile } from "./catalogue";
import type { DropSetting, Ground } from "./Drop";
import { boundsOf, cornersOf, createParts, createShape } from "./meshes";
import type { Model } from "./rows";
import { useDrop } from "./useDrop";

interface ShapeViewProps {
  id: string;
  model?: Model;
  isLeftOut: boolean;
  /** glTF has Y up, and the game's own models Z. */
  isUsuallyYUp: boolean;
}

const GROUNDS = [
  { value: "ground", label: "Ground" },
  { value: "slope", label: "Slope" },
  { value: "water", label: "Water" },
] as const;
const UP_AXES = [
  { value: true, label: "Y up" },
  { value: false, label: "Z up" },
];
const USUAL_HEIGHT = 1.8;

function Facts({ id, model }: { id: string; model?: Model }): ReactNode {
  const document = useDocument();
  const identity = useIdentity(below("", id));
  const paths = usePaths(isModel);
  const diagnostics = useDiagnostics(below("", id));
  const facts = model && {
    Material: model.material.value,
    Volume: model.volume.value && `${textOf(model.volume.value, 3)} m³`,
    "Grip on map": model.map_friction.value && textOf(model.map_friction.value, 3),
  };
  if (!id) return <p className="dim padded">No model is selected.</p>;
  return (
    <Section key={identity} title={`Model ${id} ${model?.name.value ?? ""}`}>
      <Findings diagnostics={diagnostics} />
      <TextField
        at={below("side/catalogue", id, "file")}
        label="Model file"
        hint="Its collision, from which the estimates come."
        fallback={model?.geometry?.file ?? (model?.geometry ? "parts, in the side file" : "none")}
        suggestions={paths}
        onChange={(file) => setModelFile(document, id, file)}
      />
      {Object.entries(facts ?? {}).map(
        ([name, value]) =>
          Boolean(value) && (
            <div key={name} className="field">
              <span>{name}</span> <span className="figure">{value}</span>
            </div>
          ),
      )}
    </Section>
  );
}

export default function ShapeView({ id, model: newest, isLeftOut, isUsuallyYUp }: ShapeViewProps): ReactNode {
  const model = useMemo(() => newest, [JSON.stringify(newest)]);
  const [stage, setStage] = useState<Stage>();
  const [chosenUp, setChosenUp] = useState<boolean>();
  const [ground, setGround] = useState<Ground>("ground");
  const [height, setHeight] = useState<number>();
  /** Counts the drops. It is 0 while there is none. */
  const [drops, setDrops] = useState(0);
  const [shown, setShown] = useState<{ model: Model; points: number[]; hasShape: boolean }>();
  const body = useMemo(() => stage && new TransformNode("body", stage.scene), [stage]);
  const { figure, notes } = useFigure(stage, model?.geometry?.file);
  const isYUp = chosenUp ?? isUsuallyYUp;
  const upright = isYUp ? [0, 0, 0, 1] : [-Math.SQRT1_2, 0, 0, Math.SQRT1_2];

  useEffect(() => setDrops(0), [id]);

  useEffect(() => {
    stage?.redraw();
    if (!stage || !body || !model) return setShown(undefined);
    const [parts, shape] = [createParts(stage.scene, model), createShape(stage.scene, model)];
    for (const node of [...parts, shape, figure?.model.root]) if (node) node.parent = body;
    const points =
      model.shape.value === "model" ? cornersOf([...parts, ...(figure?.model.assets.meshes ?? [])], body) : [];
    setShown({ model, points, hasShape: Boolean(shape) || points.length > 0 });
    return () => {
      for (const mesh of [...parts, shape]) mesh?.dispose();
    };
  }, [stage, body, model, figure]);

  const setting = useMemo<DropSetting | undefined>(
    () =>
      drops && shown?.hasShape
        ? { ...shown, ground, upright, height: Math.min(Math.max(height ?? USUAL_HEIGHT, 0), 100) }
        : undefined,
    [drops, shown, ground, height, isYUp],
  );

  useEffect(() => {
    if (!stage || !body || setting) return;
    Object.assign(body, { position: Vector3.Zero(), rotationQuaternion: Quaternion.FromArray(upright) });
    body.position.y = -(boundsOf(body)?.min.y ?? 0);
    const bounds = boundsOf(body);
    if (bounds) stage.fit(bounds);
  }, [stage, body, shown, setting, isYUp]);

  const sentence = useDrop(stage, body, setting);
  const captions = [
    isLeftOut && "Its entry has a mistake, so the game does not use it.",
    model &&
      shown &&
      !shown.hasShape &&
      !model.geometry &&
      "Its shape comes from the game's own collision. Give it a model file to see that here.",
    ...notes,
  ];
  return (
    <>
      <div className="toolbar">
        <Segments label="Surface" options={GROUNDS} value={ground} onChange={setGround} />
        <span className="grow" />
        <NumberInput
          aria-label="Height of the drop, in metres"
          title="Height, in metres"
          style={{ width: 44 }}
          value={height}
          fallback={USUAL_HEIGHT}
          step={0.1}
          onChange={setHeight}
        />
        <Button icon={ArrowDownToLine} disabled={!shown?.hasShape} onClick={() => setDrops(drops + 1)}>
          Drop
        </Button>
        <Button icon={Square} label="End the drop test" disabled={!drops} onClick={() => setDrops(0)} />
      </div>
      <Viewport label="The model and its shape. Drag to orbit, and scroll to zoom." onStage={setStage}>
        <Captions notes={captions} />
        {sentence && (
          <output className="readout" aria-live="off">
            {sentence}
          </output>
        )}
        <div className="corner">
          <Segments label="Which way is up" options={UP_AXES} value={isYUp} onChange={setChosenUp} />
        </div>
      </Viewport>
      {id && <Facts id={id} model={model} />}
    </>
  );
}

import { Box, Focus, Move3d, Rotate3d, Spline } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useRef, useState } from "react";
import type { Schemas } from "../../api/client";
import { useValue } from "../../document/hooks";
import { asList } from "../../document/json";
import { ClipBar } from "../../scene/ClipBar";
import { type LoadedClip, poseAt } from "../../scene/clips";
import { type Stage, themeColour } from "../../scene/Stage";
import { useFigure } from "../../scene/useFigure";
import { Captions, Viewport } from "../../scene/Viewport";
import { Button, Segments } from "../../ui/Button";
import { NumberInput } from "../../ui/NumberInput";
import { drawCollider, drawTrails } from "./colliders";
import { fit, useMount } from "./holding";
import { placementOf } from "./transform";
import { useHandles } from "./useHandles";

interface PreviewProps {
  /** Which models to show, and on which joint. */
  placed?: Schemas["PlacedWeapon"];
  /** Pointers to the posture, and to the collider that is selected. */
  posture: string;
  collider?: string;
}

const TOOLS = [
  { value: "move", label: "Move", icon: Move3d },
  { value: "rotate", label: "Rotate", icon: Rotate3d },
] as const;

export default function Preview({ placed, posture, collider }: PreviewProps): ReactNode {
  const [stage, setStage] = useState<Stage>();
  const [tool, setTool] = useState<"move" | "rotate">("move");
  const [typedScale, setTypedScale] = useState<number>();
  const [shows, setShows] = useState({ colliders: true, trail: true });
  const [clip, setClip] = useState<LoadedClip>();
  const time = useRef(0);
  const mount = useMount(stage);
  const { figure: holder, notes: holderNotes } = useFigure(stage, placed?.rig);
  const { figure: weapon, notes: weaponNotes } = useFigure(stage, placed?.model);
  const transform = useValue(`${posture}/transform`);
  const colliders = asList(useValue("/colliders"));
  const scale = typedScale && typedScale > 0 ? typedScale : (placed?.rigScale ?? 1);
  const joint = placed?.fallback ? undefined : holder?.joint(placed?.attachmentPoint ?? "");

  useEffect(() => {
    holder?.model.root.scaling.setAll(scale);
    if (weapon) mount?.hold(weapon.model.root, placed?.modelTransform);
    mount?.place(placementOf(transform));
    mount?.attach(joint);
    stage?.redraw();
  }, [stage, mount, holder, weapon, joint, transform, scale, placed?.modelTransform]);

  // The camera stays put while numbers change. Only another model moves it.
  useEffect(() => stage && mount && fit(stage, mount, holder, weapon), [stage, mount, holder, weapon]);

  useEffect(() => {
    if (!stage || !mount) return;
    const removals = (shows.colliders ? colliders : []).map((each, index) =>
      drawCollider(stage.scene, mount, each, themeColour(collider === `/colliders/${index}` ? "accent" : "teal")),
    );
    stage.redraw();
    return () => {
      for (const remove of removals) remove();
    };
  }, [stage, mount, colliders, collider, shows.colliders]);

  useEffect(() => {
    stage?.redraw();
    if (!mount || !holder || !clip || !shows.trail) return;
    const trails = drawTrails(mount, holder, clip, colliders, themeColour("teal"));
    poseAt(holder, clip, time.current);
    return () => {
      for (const trail of trails) trail.dispose();
    };
  }, [stage, mount, holder, clip, colliders, joint, transform, scale, shows.trail]);

  useHandles(stage, mount, tool, `${collider ?? posture}/transform`);

  const onPose = useCallback((shown: LoadedClip | undefined, at: number) => {
    time.current = at;
    setClip(shown);
  }, []);

  const notes = [
    placed?.fallback,
    placed && !placed.model && "There is no model to show for the weapon.",
    ...holderNotes,
    ...weaponNotes,
  ];
  return (
    <>
      <div className="toolbar">
        <Segments label="Gizmo" options={TOOLS} value={tool} onChange={setTool} />
        <Button look="quiet" icon={Focus} onClick={() => stage && mount && fit(stage, mount, holder, weapon)}>
          Reset View
        </Button>
        <span className="grow" />
        <Button
          look="quiet"
          icon={Box}
          aria-pressed={shows.colliders}
          onClick={() => setShows({ ...shows, colliders: !shows.colliders })}
        >
          Colliders
        </Button>
        <Button
          look="quiet"
          icon={Spline}
          aria-pressed={shows.trail}
          onClick={() => setShows({ ...shows, trail: !shows.trail })}
        >
          Trail
        </Button>
        <NumberInput
          aria-label="Holder's scale"
          style={{ width: 52 }}
          value={typedScale}
          fallback={1}
          step={0.1}
          onChange={setTypedScale}
        />
        <span className="dim" aria-hidden title="It moves the joint, and doesn't scale the weapon.">
          × holder
        </span>
      </div>
      <Viewport label="The weapon on its holder. Drag to orbit, and scroll to zoom." onStage={setStage}>
        <Captions notes={notes} />
      </Viewport>
      <ClipBar stage={stage} figure={holder} onPose={onPose} />
    </>
  );
}

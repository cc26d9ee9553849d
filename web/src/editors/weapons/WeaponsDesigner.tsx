import { lazy, type ReactNode, useEffect } from "react";
import { OwnFindings, TextField } from "../../document/fields";
import { useValue, useVisit } from "../../document/hooks";
import { keysOf } from "../../document/json";
import { useChosen } from "../../document/selection";
import { isModel, stemOf } from "../../project/paths";
import { usePaths } from "../../project/project";
import { useRig } from "../../project/rigs";
import { useRuntime } from "../../runtime/questions";
import { Boundary } from "../../ui/Loaded";
import { Section } from "../../ui/Section";
import { Split } from "../../ui/Split";
import { Colliders } from "./Colliders";
import { EventLinks } from "./EventLinks";
import { InGame } from "./InGame";
import { NameField } from "./NameField";
import { Postures } from "./Postures";
import { usePlaced } from "./usePlaced";
import "./weapons.css";

const Preview = lazy(() => import("./Preview"));

/** A model's id is its file stem, unless another model has the same stem. */
function namesOf(paths: string[]): string[] {
  const counts = new Map<string, number>();
  for (const path of paths) counts.set(stemOf(path), (counts.get(stemOf(path)) ?? 0) + 1);
  return paths.map((path) => (counts.get(stemOf(path)) === 1 ? stemOf(path) : path));
}

export default function WeaponsDesigner(): ReactNode {
  useRuntime();
  const [chosen, choosePosture] = useChosen("/postures", true);
  const [collider, chooseCollider] = useChosen("/colliders");
  function choose(index: number): void {
    choosePosture(index);
    chooseCollider(undefined);
  }
  const posture = `/postures/${Math.max(chosen, 0)}`;
  const placed = usePlaced(posture);
  const joints = useRig(placed?.rig).value?.joints.map(({ name }) => name) ?? [];
  const models = namesOf(usePaths(isModel));

  // The side file's choice wins, so that is the one to edit when there is one.
  const holder =
    useValue("side/previewRig") === undefined ? "/designerMetadata/previewPlayerModelAssetId" : "side/previewRig";

  const visit = useVisit();
  useEffect(() => {
    const [list, index] = keysOf(visit?.show ?? "");
    if (list === "postures" && index) choose(Number(index));
    if (list === "colliders" && index) chooseCollider(Number(index));
  }, [visit]);

  const fields = (
    <div className="scroll">
      <Section title="Overview">
        <NameField at="/id" label="Weapon ID" />
        <TextField at="/modelAssetId" label="Model Asset" suggestions={models} keepsEmpty />
        <TextField at={holder} label="Player Model" hint="Only for this preview." suggestions={models} />
        <OwnFindings at="" />
      </Section>
      <Postures chosen={chosen} choose={choose} joints={joints} />
      <Colliders chosen={collider < 0 ? undefined : collider} choose={chooseCollider} />
      <EventLinks />
      <InGame posture={posture} />
    </div>
  );
  return (
    <Split name="the weapon's fields" side="left" size={350} pane={fields}>
      <Boundary>
        <Preview placed={placed} posture={posture} collider={collider < 0 ? undefined : `/colliders/${collider}`} />
      </Boundary>
    </Split>
  );
}

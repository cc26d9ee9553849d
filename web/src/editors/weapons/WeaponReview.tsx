// A weapon in its holder's hand, before and after a change.
import { type ReactNode, useEffect, useState } from "react";
import type { Schemas } from "../../api/client";
import { asList, asObject, asText, type JsonObject } from "../../document/json";
import { type ReviewProps, readValue } from "../../document/review";
import type { Version } from "../../project/versions";
import { askAbout, useLibrary, useRuntime } from "../../runtime/questions";
import { BeforeAndAfter } from "../../scene/BeforeAndAfter";
import { type Stage, themeColour } from "../../scene/Stage";
import { useFigure } from "../../scene/useFigure";
import { Captions } from "../../scene/Viewport";
import { Segments } from "../../ui/Button";
import { Loaded, useLoad } from "../../ui/Loaded";
import { drawCollider } from "./colliders";
import { fit, useMount } from "./holding";
import { placementOf } from "./transform";

type Weapon = Readonly<JsonObject>;

const postureOf = (weapon: Weapon, id: string): JsonObject | undefined =>
  asList(weapon.postures)
    .map(asObject)
    .find((posture) => posture.id === id);

interface HeldProps {
  stage: Stage;
  version: Version;
  path: string;
  weapon: Weapon;
  posture: string;
  /** The two views share a camera, so only one of them aims it. */
  aimsCamera: boolean;
}

function Held({ stage, version, path, weapon, posture, aimsCamera }: HeldProps): ReactNode {
  const library = useLibrary(version);
  const shown = postureOf(weapon, posture);
  const { value, fault } = useLoad(
    async () => shown && askAbout<Schemas["PlacedWeapon"]>(library, path, { route: "placed", query: { posture } }),
    [library, path, posture],
  );
  const placed = fault ? undefined : value;
  const mount = useMount(stage);
  const { figure: holder, notes: holderNotes } = useFigure(stage, placed?.rig, version);
  const { figure: model, notes: modelNotes } = useFigure(stage, placed?.model, version);
  useEffect(() => {
    stage.redraw();
    if (!mount || !placed) return;
    if (model) mount.hold(model.model.root);
    mount.place(placementOf(postureOf(weapon, placed.posture)?.transform));
    mount.attach(placed.fallback ? undefined : holder?.joint(placed.attachmentPoint));
    if (aimsCamera) fit(stage, mount, holder, model);
    const removals = asList(weapon.colliders).map((each) =>
      drawCollider(stage.scene, mount, each, themeColour("teal")),
    );
    return () => {
      for (const remove of removals) remove();
    };
  }, [stage, mount, holder, model, placed, weapon, aimsCamera]);
  const absence = version.has(path) ? "It has no such posture." : "There is no such weapon.";
  const noModel = placed && !placed.model && "There is no model to show for the weapon.";
  return <Captions notes={[!shown && absence, fault, placed?.fallback, noModel, ...holderNotes, ...modelNotes]} />;
}

export default function WeaponReview({ path, ...versions }: ReviewProps): ReactNode {
  useRuntime();
  const [chosen, setChosen] = useState<string>();
  const load = useLoad(
    async () => ({ before: await readValue(versions.before, path), after: await readValue(versions.after, path) }),
    [path, versions.before, versions.after],
  );
  return (
    <Loaded load={load}>
      {(weapons) => {
        const { before, after } = weapons;
        const ids = [
          ...new Set(
            [after, before].flatMap(({ postures }) => asList(postures).map((each) => asText(asObject(each).id))),
          ),
        ];
        const changed = ids.filter(
          (id) => JSON.stringify(postureOf(before, id)) !== JSON.stringify(postureOf(after, id)),
        );
        const posture = chosen ?? changed[0] ?? ids.find((id) => id === after.defaultPostureId) ?? ids[0] ?? "";
        const aiming = postureOf(after, posture) ? "after" : "before";
        const options = ids.map((id) => ({ value: id, label: changed.includes(id) ? `${id} (changed)` : id }));
        return (
          <>
            <div className="row wrap">
              <Segments label="Posture" options={options} value={posture} onChange={setChosen} />
            </div>
            <BeforeAndAfter label="The weapon on its holder">
              {(side, stage) => (
                <Held
                  {...{ stage, path, posture }}
                  version={versions[side]}
                  weapon={weapons[side]}
                  aimsCamera={side === aiming}
                />
              )}
            </BeforeAndAfter>
          </>
        );
      }}
    </Loaded>
  );
}

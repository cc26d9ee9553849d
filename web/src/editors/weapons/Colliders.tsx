import { Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { ChoiceField, OwnFindings, TextField } from "../../document/fields";
import { useDocument, useValue } from "../../document/hooks";
import { asList, asObject, asText } from "../../document/json";
import { useIdentity } from "../../document/selection";
import { WorstMark } from "../../document/WorstMark";
import { Button } from "../../ui/Button";
import { freeName } from "../../ui/format";
import { Section } from "../../ui/Section";
import { TransformFields } from "./TransformFields";

/** The gizmo is on the chosen one. Choosing it again gives the gizmo back to the posture. */
export function Colliders({ chosen, choose }: { chosen?: number; choose: (index?: number) => void }): ReactNode {
  const document = useDocument();
  const colliders = asList(useValue("/colliders"));
  const at = `/colliders/${chosen}`;
  const identity = useIdentity(at);

  function add(): void {
    const name = freeName(
      "collider",
      colliders.map((each) => asText(asObject(each).name)),
      "_",
    );
    document.set("/colliders", [
      ...colliders,
      { name, shape: "box", transform: { scaleX: 0.2, scaleY: 0.2, scaleZ: 0.2 } },
    ]);
    choose(colliders.length);
  }

  function remove(): void {
    document.set(at, undefined);
    choose(undefined);
  }

  const actions = (
    <>
      <Button icon={Plus} label="Add a collider" onClick={add} />
      <Button icon={Trash2} label="Delete the collider" disabled={chosen === undefined} onClick={remove} />
    </>
  );
  return (
    <Section title="Colliders" actions={actions}>
      {colliders.length === 0 ? (
        <p className="dim">It has nothing to hit with yet.</p>
      ) : (
        <ul className="parts" aria-label="Colliders">
          {colliders.map(asObject).map(({ name, shape }, index) => (
            <li key={index}>
              <button
                type="button"
                className="choice"
                aria-current={index === chosen}
                onClick={() => choose(index === chosen ? undefined : index)}
              >
                <span className="clip">{asText(name)}</span> <code className="dim grow">{asText(shape, "box")}</code>
                <WorstMark at={`/colliders/${index}`} />
              </button>
            </li>
          ))}
        </ul>
      )}
      {chosen !== undefined && (
        <div className="stack" key={identity}>
          <TextField at={`${at}/name`} label="Collider name" keepsEmpty />
          <ChoiceField at={`${at}/shape`} label="Shape" options={["box", "sphere"]} fallback="box" />
          <TransformFields at={`${at}/transform`} of="the collider" />
          <OwnFindings at={at} />
        </div>
      )}
    </Section>
  );
}

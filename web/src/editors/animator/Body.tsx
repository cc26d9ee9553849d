// Planted feet and the look-at. A humanoid needs no more than to have them on.
import { type ReactNode, useRef } from "react";
import { ChoiceField, Findings, NumberField, OwnFindings, VectorField } from "../../document/fields";
import { useDiagnostics, useDocument, useValue } from "../../document/hooks";
import { asList, asNumber, asObject, isObject, type Json } from "../../document/json";
import { namesOf } from "../../graph/graph";
import { useRig } from "../../project/rigs";
import { Button } from "../../ui/Button";
import { freeName } from "../../ui/format";
import { Section } from "../../ui/Section";
import { Chain, ChainEnds } from "./Chain";
import { ExpressionField } from "./ExpressionField";
import { type Joint, NO_JOINTS, textsOf } from "./joints";
import { List, TextCell } from "./parts";
import { useRigPath } from "./rig";

/** A part of the graph that is on while it has an object. Turning it off and on again loses nothing. */
function Optional({
  at,
  title,
  help,
  children,
}: {
  at: string;
  title: string;
  help: string;
  children: ReactNode;
}): ReactNode {
  const document = useDocument();
  const value = useValue(at);
  const last = useRef<Json>({});
  if (isObject(value)) last.current = value;
  return (
    <Section
      title={title}
      actions={
        <input
          type="checkbox"
          aria-label={title}
          data-pointer={at}
          checked={isObject(value)}
          onChange={({ target }) => document.set(at, target.checked ? last.current : undefined)}
        />
      }
    >
      <p className="dim">{help}</p>
      <OwnFindings at={at} />
      {isObject(value) && children}
    </Section>
  );
}

function Feet({ joints }: { joints: Joint[] }): ReactNode {
  const feet = useValue("/feet");
  return (
    <>
      <Optional
        at="/feet"
        title="Plant the feet"
        help="Feet go onto the ground that the game gives. Try a slope or a step in the 3D view."
      >
        <ExpressionField
          at="/feet/weight"
          label="Weight"
          of="the feet"
          hint="How much the ground counts. Make it 0 in the air."
          empty="1"
          isValue
        />
        <NumberField
          at="/feet/maxStep"
          label="Highest step"
          hint="How far a foot goes up or down. Empty is 0.6 of a leg."
          step={0.05}
        />
        <NumberField
          at="/feet/maxSlope"
          label="Steepest slope"
          hint="How far a foot tilts."
          fallback={45}
          step={5}
          after="°"
        />
        <ChoiceField at="/feet/hips" label="Hips" options={joints.map(({ name }) => name)} none="Found from the rig" />
      </Optional>
      {isObject(feet) && (
        <List
          at="/feet/legs"
          title="Legs"
          noun="leg"
          hint="With none, they are the humanoid's two."
          columns="1fr"
          create={() => ({ name: freeName("leg", namesOf(feet, "legs")), bones: [] })}
        >
          {(at, label) => (
            <>
              <TextCell at={`${at}/name`} label={`Name of ${label}`} />
              <div className="stack cells-more">
                <Chain at={at} joints={joints} of={label} />
              </div>
            </>
          )}
        </List>
      )}
    </>
  );
}

function LookAt({ joints }: { joints: Joint[] }): ReactNode {
  const document = useDocument();
  const { bones, forward } = asObject(useValue("/lookAt"));
  function setForward(axis: number, value = 0): void {
    const next = [0, 1, 2].map((each) => (each === axis ? value : asNumber(asList(forward)[each])));
    document.set("/lookAt/forward", next.some(Boolean) ? next : undefined, "/lookAt/forward");
  }
  return (
    <Optional
      at="/lookAt"
      title="Look at a point"
      help="The chest, neck and head turn to a point that the game gives. Press lookAt in the 3D view for a handle."
    >
      <ExpressionField
        at="/lookAt/weight"
        label="Weight"
        of="the look"
        hint="Multiplies the weight that the game gives."
        empty="1"
        isValue
      />
      <NumberField
        at="/lookAt/limit"
        label="Widest turn"
        hint="From where the clips have the last joint."
        fallback={80}
        step={5}
        after="°"
      />
      <ChainEnds at="/lookAt" joints={joints} of="the look" />
      <div className="row">
        <p className="dim grow">{bones ? textsOf(bones).join(" → ") : "With no tip, the joints are the humanoid's."}</p>
        {bones && <Button onClick={() => document.set("/lookAt/bones", undefined)}>Use the humanoid's</Button>}
      </div>
      <Findings diagnostics={useDiagnostics("/lookAt/bones")} />
      <VectorField
        label="Faces"
        pointers={[0, 1, 2].map((axis) => `/lookAt/forward/${axis}`)}
        step={0.1}
        onChange={setForward}
      />
    </Optional>
  );
}

export function Body(): ReactNode {
  const joints = useRig(useRigPath()).value?.joints ?? NO_JOINTS;
  return (
    <div className="scroll graph-panel">
      <Feet joints={joints} />
      <LookAt joints={joints} />
    </div>
  );
}

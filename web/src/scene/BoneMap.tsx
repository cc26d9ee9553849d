// Which joint of a model is which bone of a humanoid. What the user changes goes into the model's side file.
import { Redo2, RotateCcw, Undo2 } from "lucide-react";
import { type ReactNode, useId } from "react";
import type { Schemas } from "../api/client";
import { save } from "../document/actions";
import { useDocument, useDocumentState, useValue } from "../document/hooks";
import { asObject } from "../document/json";
import { askUnsaved } from "../document/requests";
import { WorkNotices } from "../document/WorkNotices";
import { useMayWrite, useProject } from "../project/project";
import { Button } from "../ui/Button";
import { useLoad } from "../ui/Loaded";
import { Notice } from "../ui/Notice";
import { Section } from "../ui/Section";
import { BodyDiagram } from "./BodyDiagram";
import { type MappedBone, mapBones, withJoint } from "./humanoid";

type Rig = Schemas["Rig"];

export const foundIn = (rig?: Rig): Record<string, string> => rig?.humanoidFound ?? rig?.humanoid ?? {};

function Bar(): ReactNode {
  const document = useDocument();
  const { past, future, isDirty, isSaving } = useDocumentState((state) => state);
  const mayWrite = useMayWrite();
  return (
    <div className="toolbar below">
      <Button icon={Undo2} label="Undo" disabled={past.length === 0} onClick={() => document.undo()} />
      <Button icon={Redo2} label="Redo" disabled={future.length === 0} onClick={() => document.redo()} />
      <Button
        icon={RotateCcw}
        label="Use only what was found"
        disabled={useValue("/humanoid") === undefined}
        onClick={() => document.set("/humanoid", undefined)}
      />
      <span className="grow" />
      <Button
        look={isDirty && mayWrite ? "primary" : undefined}
        title={`To ${document.path}`}
        disabled={!isDirty || !mayWrite || isSaving}
        onClick={() => save(document)}
      >
        {!mayWrite ? "Read only" : isDirty ? "Save" : "Saved"}
      </Button>
    </div>
  );
}

/** Says whether the map is a humanoid's. The server judges what the side file says. */
function Verdict({ rig, bones, text }: { rig: Rig; bones: MappedBone[]; text: string }): ReactNode {
  const document = useDocument();
  const seq = useProject((project) => project.seq);
  const { path } = document;
  const checked = useLoad(
    async () => (text ? (await askUnsaved(path, [{ path, text }])).diagnostics : []),
    [text, seq],
  );
  const missing = bones.filter(({ state }) => state === "missing").map(({ label }) => label.toLowerCase());
  const problem = checked.fault ?? checked.value?.find(({ severity }) => severity !== "info")?.message;
  const isGiven = Object.keys(asObject(useValue("/humanoid"))).length > 0;
  if (missing.length > 0)
    return (
      <Notice tone="warning">
        Not a humanoid. It lacks: {missing.slice(0, 3).join(", ")}
        {missing.length > 3 && ` and ${missing.length - 3} more`}.
      </Notice>
    );
  if (problem) return <Notice tone="warning">This map is not used. {problem}</Notice>;
  if (!isGiven && !rig.humanoid && !rig.humanoidProblem)
    return (
      <Notice
        tone="warning"
        actions={
          <Button onClick={() => document.set("/humanoid", { hips: foundIn(rig).hips ?? null })}>Use anyway</Button>
        }
      >
        Not a humanoid. These joints make no upright body.
      </Notice>
    );
  return <Notice tone="good">A humanoid, with {bones.filter(({ joint }) => joint).length} bones.</Notice>;
}

interface BoneMapProps {
  rig: Rig;
  /** Of the side file, with the unsaved edits. */
  text: string;
  chosen?: string;
  onChoose: (bone: string) => void;
}

/** Its document is the side file. */
export function BoneMap({ rig, text, chosen, onChoose }: BoneMapProps): ReactNode {
  const document = useDocument();
  const id = useId();
  const isLoading = useDocumentState(({ status }) => status === "loading");
  const found = foundIn(rig);
  const given = asObject(useValue("/humanoid"));
  const bones = mapBones(found, given);
  const joints = rig.joints.map(({ name }) => name);
  function setJoint(bone: string, joint: string): void {
    const next = withJoint(found, given, bone, joint || null);
    document.set("/humanoid", Object.keys(next).length > 0 ? next : undefined);
  }
  return (
    <>
      <WorkNotices />
      <Verdict rig={rig} bones={bones} text={text} />
      <BodyDiagram
        bones={bones}
        chosen={chosen}
        onChoose={(bone) => window.document.getElementById(id + bone)?.focus()}
      />
      <div className="scroll bone-list">
        {[...new Set(bones.map(({ group }) => group))].map((title) => (
          <Section key={title} title={title}>
            {bones
              .filter(({ group }) => group === title)
              .map(({ name, label, joint = "", state }) => (
                <div key={name} className="row">
                  <label className={`clip bone-${state}`} htmlFor={id + name} title={label}>
                    {label.replace(/^(?:Left|Right) (.)/, (_, first: string) => first.toUpperCase())}
                  </label>
                  <select
                    id={id + name}
                    aria-label={label}
                    value={joint}
                    disabled={isLoading}
                    aria-invalid={state === "missing" || (joint !== "" && !joints.includes(joint))}
                    onFocus={() => onChoose(name)}
                    onChange={({ target }) => setJoint(name, target.value)}
                  >
                    {[...new Set(["", ...joints, joint])].map((each) => (
                      <option key={each} value={each}>
                        {each || "None"}
                      </option>
                    ))}
                  </select>
                </div>
              ))}
          </Section>
        ))}
      </div>
      <Bar />
    </>
  );
}

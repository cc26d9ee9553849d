// Shows a model or a clip file: what documents can name in it, any clip of the project on it, and its bone map.
import { type ReactNode, useMemo, useState } from "react";
import type { Schemas } from "../api/client";
import { DocumentContext, useDocument, useDocumentState, useValue } from "../document/hooks";
import { asObject } from "../document/json";
import { openDocument } from "../document/opening";
import { sidePathOf } from "../project/paths";
import { useRig } from "../project/rigs";
import { textOf, useRuntime } from "../runtime/questions";
import { Segments } from "../ui/Button";
import { round } from "../ui/format";
import { Section } from "../ui/Section";
import { Split } from "../ui/Split";
import { BoneMap, foundIn } from "./BoneMap";
import { CharacterField } from "./CharacterField";
import { ClipList } from "./ClipList";
import { ClipPreview } from "./ClipPreview";
import type { ClipPlace } from "./clips";
import { mapBones } from "./humanoid";

const PANELS = [
  { value: "contents", label: "Contents" },
  { value: "clips", label: "Clips" },
  { value: "bones", label: "Bone map" },
] as const;

function Contents({ rig }: { rig: Schemas["Rig"] }): ReactNode {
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

function View({ path }: { path: string }): ReactNode {
  const sidePath = useDocument().path;
  const [panel, setPanel] = useState<(typeof PANELS)[number]["value"]>("contents");
  const [character, setCharacter] = useState(path);
  const [place, setPlace] = useState<ClipPlace>();
  const [bone, setBone] = useState<string>();
  const rig = useRig(path).value;
  const side = useDocumentState(({ work }) => work.main);
  const isDirty = useDocumentState((state) => state.isDirty);
  const text = useMemo(() => textOf(side), [side]);
  const { joint } = mapBones(foundIn(rig), asObject(useValue("/humanoid"))).find(({ name }) => name === bone) ?? {};
  const pane = (
    <>
      <div className="toolbar">
        <Segments label="Side panel" options={PANELS} value={panel} onChange={setPanel} />
      </div>
      {panel === "contents" && rig && <Contents rig={rig} />}
      {panel === "clips" && <ClipList chosen={place} onChoose={setPlace} />}
      {panel === "bones" && rig && <BoneMap rig={rig} text={text} chosen={bone} onChoose={setBone} />}
    </>
  );
  return (
    <Split name="the model's side panel" side="right" size={310} pane={pane}>
      <div className="toolbar">
        <CharacterField path={character} onChange={setCharacter} />
      </div>
      <ClipPreview
        character={character}
        place={place}
        onPlace={setPlace}
        overlay={isDirty ? { unsaved: [{ path: sidePath, text: text || undefined }] } : undefined}
        marks={panel === "bones" ? { path, joint } : undefined}
      />
    </Split>
  );
}

export default function ModelView({ path }: { path: string }): ReactNode {
  useRuntime();
  const side = useMemo(() => openDocument(sidePathOf(path)), [path]);
  return (
    <DocumentContext value={side}>
      <View path={path} />
    </DocumentContext>
  );
}

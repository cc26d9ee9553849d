// The rig, and the clip that each set gives each slot.
import { ArrowLeftToLine, GanttChart, Library, Plus, Trash2, X } from "lucide-react";
import { lazy, type ReactNode, useEffect, useId, useState } from "react";
import { CheckField, ChoiceField, Findings, NumberField } from "../../document/fields";
import { useDiagnostics, useDocument, useValue } from "../../document/hooks";
import { asList, asNumber, asObject, asText, below, type Json, type JsonObject } from "../../document/json";
import { useChosen, useIdentity, useItems } from "../../document/selection";
import { itemsOf, namesOf, slotsOf } from "../../graph/graph";
import { useEditor, useGraph, useView } from "../../graph/view";
import { type DraggedClip, useClipDrop } from "../../project/clip-drags";
import { isClipFile, isModel } from "../../project/paths";
import { usePaths, useProject } from "../../project/project";
import { readRig, useRig } from "../../project/rigs";
import { Button, Segments } from "../../ui/Button";
import { freeName } from "../../ui/format";
import { Boundary, useLoad } from "../../ui/Loaded";
import { Section } from "../../ui/Section";
import { Split } from "../../ui/Split";
import { addSlot, append, removeSlot } from "./edits";
import { renameItem, renameSlot } from "./names";
import { NameField, NameInput, useCell } from "./parts";
import { useRigPath } from "./rig";
import "./clips.css";

const ClipBrowser = lazy(() => import("../../scene/ClipBrowser"));

/** The clips of the rig and of the file being typed, and the other files that may have some. */
function ClipList({ id, file }: { id: string; file: string }): ReactNode {
  const rig = useRigPath();
  const files = usePaths(isClipFile);
  const seq = useProject((project) => project.seq);
  const opened = [...new Set([file, rig])].filter((path) =>
    path === rig ? useProject.getState().files.has(path) : files.includes(path),
  );
  const clips = useLoad(
    async () =>
      (
        await Promise.all(opened.map(async (path) => (await readRig(path)).clips.map(({ name }) => `${path}#${name}`)))
      ).flat(),
    [String(opened), seq],
  );
  return (
    <datalist id={id}>
      {[...(clips.value ?? []), ...files].slice(0, 2000).map((clip) => (
        <option key={clip} value={clip} />
      ))}
    </datalist>
  );
}

function SlotRow({
  slot,
  set,
  list,
  onFile,
  offered,
}: {
  slot: string;
  set: number;
  list: string;
  onFile: (file: string) => void;
  /** The clip that is chosen in the browser. */
  offered?: DraggedClip;
}): ReactNode {
  const editor = useEditor();
  const { document } = editor;
  const at = below(`/sets/${set}/animations`, slot);
  const value = useValue(at);
  const clip: Readonly<JsonObject> = typeof value === "string" ? { clip: value } : asObject(value);
  const first = useValue(below("/sets/0/animations", slot));
  const declared = asList(useValue("/slots")).indexOf(slot);
  const diagnostics = [...useDiagnostics(`/slots/${declared}`), ...useDiagnostics(at)];
  function put(next: Json | undefined): void {
    if (document.get("/sets/0") === undefined) editor.change((graph) => addSlot(graph, slot, next), at);
    else document.set(at, next, at);
  }
  function setFile(text: string): void {
    const { clip: _, length: __, ...rest } = clip;
    onFile(text.split("#")[0] ?? "");
    put(Object.keys(rest).length ? { ...(text ? { clip: text } : { length: 1 }), ...rest } : text || undefined);
  }
  /** The part that was cut from the old clip would be wrong for the new one. */
  function take({ reference }: DraggedClip): void {
    const { clip: _, length: __, from: ___, to: ____, ...rest } = clip;
    put(Object.keys(rest).length ? { clip: reference, ...rest } : reference);
  }
  const fallback = clip.length
    ? `A stand-in of ${asNumber(clip.length)} s`
    : set > 0 && first
      ? "As in the first set"
      : "FILE#clip";
  return (
    <div className={`cells slot ${offered ? "offered" : ""}`} {...useClipDrop(take)}>
      <NameInput label={`Name of slot ${slot}`} name={slot} rename={(graph, to) => renameSlot(graph, slot, to)} />
      <input
        {...useCell({ at, label: `Clip of ${slot}` })}
        list={list}
        value={asText(clip.clip)}
        placeholder={fallback}
        spellCheck={false}
        onChange={({ target }) => setFile(target.value)}
      />
      {offered && (
        <Button icon={ArrowLeftToLine} label={`Put ${offered.name} in ${slot}`} onClick={() => take(offered)} />
      )}
      <Button
        icon={GanttChart}
        label={`Timeline of ${slot}`}
        aria-pressed={Object.keys(clip).some((key) => key !== "clip" && key !== "length")}
        onClick={() => editor.openClip(slot, set)}
      />
      <Button
        icon={X}
        label={`Remove slot ${slot}`}
        onClick={() => editor.change((graph) => removeSlot(graph, slot))}
      />
      <Findings diagnostics={diagnostics} />
    </div>
  );
}

function RigFields(): ReactNode {
  const document = useDocument();
  const joints = useRig(asText(useValue("/rig"))).value?.joints.map(({ name }) => name) ?? [];
  const hasMotion = useValue("/rootMotion") !== undefined;
  return (
    <Section title="Rig">
      <ChoiceField at="/rig" label="Model" options={usePaths(isModel)} none="None: only the logic runs" />
      <ChoiceField
        at="/rootMotion/bone"
        label="Root motion"
        hint="The joint whose movement is taken out of the pose and reported."
        options={joints}
        none="None"
        onChange={(bone) => document.set(bone ? "/rootMotion/bone" : "/rootMotion", bone || undefined)}
      />
      {hasMotion && <CheckField at="/rootMotion/turn" label="With its turn" fallback />}
      {hasMotion && <CheckField at="/rootMotion/vertical" label="With its height" />}
    </Section>
  );
}

export function Clips(): ReactNode {
  const editor = useEditor();
  const graph = useGraph();
  const scrollTarget = useView((view) => view.scrollTarget);
  const [chosen, choose] = useChosen("/sets", true);
  const [file, setFile] = useState("");
  const list = useId();
  const sets = itemsOf(graph, "sets");
  const set = Math.max(chosen, 0);
  const identity = useIdentity(`/sets/${set}`);
  const slots = slotsOf(graph);
  const declared = new Map(useItems("/slots").map(({ key, value }) => [value, key]));
  useEffect(() => {
    if (scrollTarget?.pointer.startsWith("/sets/")) choose(Number(scrollTarget.pointer.split("/")[2]));
  }, [scrollTarget]);
  const [isBrowsing, setIsBrowsing] = useState(false);
  const [offered, setOffered] = useState<DraggedClip>();
  const rig = useRigPath();
  /** Other sets fall back on the first, so a new slot's clip goes there. */
  const addSlotFor = ({ name, reference }: DraggedClip): void =>
    editor.change((old) => addSlot(old, freeName(name, slotsOf(old)), reference));
  const newSlotDrop = useClipDrop(addSlotFor);
  function addSet(): void {
    editor.change((old) => append(old, "/sets", { name: freeName("set", namesOf(old, "sets")), animations: {} }));
    choose(sets.length);
  }
  const browser = isBrowsing && (
    <Boundary>
      <ClipBrowser rig={rig} onChoose={setOffered} />
    </Boundary>
  );
  return (
    <Split name="the clip browser" side="right" size={220} pane={browser}>
      <div className="scroll graph-panel">
        <RigFields />
        <Section
          title="Sets"
          actions={
            <>
              <Button
                icon={Trash2}
                label="Remove set"
                disabled={sets.length === 0}
                onClick={() => editor.document.set(`/sets/${set}`, undefined)}
              />
              <Button icon={Plus} label="Add set" onClick={addSet} />
            </>
          }
        >
          {sets.length > 1 && (
            <Segments
              label="Set"
              options={sets.map(({ name }, value) => ({ value, label: asText(name) || `Set ${value}` }))}
              value={set}
              onChange={choose}
            />
          )}
          {sets.length > 0 && (
            <NumberField
              at="/setBlendLength"
              label="Blend length"
              hint="Of the pose, at a change of set or a reload."
              fallback={0.2}
              step={0.05}
              after="s"
            />
          )}
          {sets.length === 0 ? (
            <p className="dim">A set gives each slot a clip. With several, one graph serves several characters.</p>
          ) : (
            <NameField
              key={identity}
              at={`/sets/${set}`}
              name={asText(sets[set]?.name)}
              rename={(old, to) => renameItem(old, `/sets/${set}`, to)}
            />
          )}
        </Section>
        <Section
          title="Slots"
          actions={
            <>
              <Button
                look="quiet"
                icon={Library}
                aria-pressed={isBrowsing}
                onClick={() => {
                  setIsBrowsing(!isBrowsing);
                  setOffered(undefined);
                }}
              >
                Browse clips
              </Button>
              <Button
                icon={Plus}
                label="Add slot"
                onClick={() => editor.change((old) => addSlot(old, freeName("slot", slots)))}
              />
            </>
          }
        >
          {slots.length === 0 && (
            <p className="dim">Nodes play slots. Picking one of the rig's clips in a node makes its slot.</p>
          )}
          {slots.map((slot) => (
            <SlotRow
              key={identity + (declared.get(slot) ?? slot)}
              slot={slot}
              set={set}
              list={list}
              onFile={setFile}
              offered={offered}
            />
          ))}
          {isBrowsing && (
            <div className="new-slot dim" {...newSlotDrop}>
              {offered ? (
                <Button look="quiet" icon={Plus} onClick={() => addSlotFor(offered)}>
                  New slot for {offered.name}
                </Button>
              ) : (
                "Drag a clip to a slot, or here for a new one."
              )}
            </div>
          )}
          <ClipList id={list} file={file} />
        </Section>
      </div>
    </Split>
  );
}

// The fields of one clip of a set, which take the place of a node's while its timeline is open.
import { Plus, X } from "lucide-react";
import { type ReactNode, useId } from "react";
import { Field, Findings } from "../../document/fields";
import { useDiagnostics, useValue } from "../../document/hooks";
import { asList, asObject, asText, below, type Json } from "../../document/json";
import { useEditor, useGraph } from "../../graph/view";
import { useRig } from "../../project/rigs";
import { Button } from "../../ui/Button";
import { round } from "../../ui/format";
import { NumberInput } from "../../ui/NumberInput";
import { Section } from "../../ui/Section";
import { entryAt, keysOfCurve, putInEntry, withKey } from "./clip-edits";
import { TimedEvents } from "./Events";
import { renameCurve } from "./names";
import { NameInput, NumberCell } from "./parts";

/** Sets a value inside the entry at `at`. The usual fields can't, as the entry may be a bare name. */
export function usePut(at: string): (inside: string, value: Json | undefined, isGesture?: boolean) => void {
  const editor = useEditor();
  return (inside, value, isGesture) =>
    editor.change((graph) => putInEntry(graph, at, inside, value), isGesture ? at + inside : undefined);
}

function CurveFields({ at, name }: { at: string; name: string }): ReactNode {
  const put = usePut(at);
  const { document } = useEditor();
  const pointer = below(at, "curves", name);
  const keys = keysOfCurve(useValue(pointer));
  const isOnly = Object.keys(asObject(useValue(`${at}/curves`))).length === 1;
  /** In the middle of the widest gap. */
  function addKey(): void {
    const ends = [[0, keys[0]?.[1] ?? 0], ...keys, [1, keys.at(-1)?.[1] ?? 0]] as typeof keys;
    const gaps = ends.slice(1).map((key, index) => [ends[index] ?? key, key] as const);
    const [from, to] = gaps.reduce((a, b) => (b[1][0] - b[0][0] > a[1][0] - a[0][0] ? b : a));
    document.set(pointer, withKey(keys, [round((from[0] + to[0]) / 2, 3), round((from[1] + to[1]) / 2, 3)]));
  }
  return (
    <div className="cells curve">
      <NameInput
        label={`Name of curve ${name}`}
        name={name}
        rename={(graph, to) => renameCurve(graph, `${at}/curves`, name, to)}
      />
      <Button icon={Plus} label={`Add a key to ${name}`} onClick={addKey} />
      <Button
        icon={X}
        label={`Remove curve ${name}`}
        onClick={() => put(isOnly ? "/curves" : below("/curves", name), undefined)}
      />
      <div className="stack cells-more">
        <div className="cells data headings" aria-hidden>
          <span>Phase</span> <span>Value</span>
        </div>
        {keys.map((_, index) => (
          <div key={below(pointer, index)} className="cells data">
            <NumberCell
              at={below(pointer, index, 0)}
              label={`Phase of key ${index + 1} of ${name}`}
              step={0.05}
              isRequired
            />
            <NumberCell at={below(pointer, index, 1)} label={`Value of key ${index + 1} of ${name}`} isRequired />
            <Button
              icon={X}
              label={`Remove key ${index + 1} of ${name}`}
              disabled={keys.length < 2}
              onClick={() => document.set(below(pointer, index), undefined)}
            />
          </div>
        ))}
      </div>
      <Findings diagnostics={useDiagnostics(pointer)} />
    </div>
  );
}

function Playback({ at }: { at: string }): ReactNode {
  const put = usePut(at);
  const entry = entryAt(useGraph(), at);
  const list = useId();
  const [file = ""] = asText(entry.clip).split("#");
  const siblings = useRig(file).value?.clips.map(({ name }) => `${file}#${name}`) ?? [];
  const diagnostics = useDiagnostics(at).filter(({ pointer }) => pointer === at || pointer === `${at}/clip`);
  const number = (key: string, label: string, hint: string, unit?: string, fallback?: number): ReactNode => (
    <Field at={below(at, key)} label={label} hint={hint} after={unit}>
      {(props) => (
        <NumberInput
          {...props}
          value={entry[key]}
          fallback={fallback}
          step={0.05}
          onChange={(next) => put(`/${key}`, next, true)}
        />
      )}
    </Field>
  );
  return (
    <Section title="Clip">
      <p className="dim clip" title={asText(entry.clip)}>
        {asText(entry.clip, "A stand-in, with no pose")}
      </p>
      <Findings diagnostics={diagnostics} />
      {(!entry.clip || "length" in entry) && number("length", "Length", "Of a stand-in, which has no pose.", "s")}
      {number("speed", "Speed", "Negative plays it backwards.", undefined, 1)}
      <Field at={`${at}/sync`} label="In a blend" hint="Whether it shares the blend's phase.">
        {(props) => (
          <select
            {...props}
            value={String(entry.sync ?? "")}
            onChange={({ target: { value } }) => put("/sync", value ? value === "true" : undefined)}
          >
            <option value="">By its markers and travel</option>
            <option value="true">Keeps in step</option>
            <option value="false">Keeps its own time</option>
          </select>
        )}
      </Field>
      {entry.clip && (
        <>
          {number("from", "From", "Where it starts, in the file's seconds. Empty is its first key.", "s")}
          {number("to", "To", "Where it ends, in the file's seconds. Empty is its last key.", "s")}
          <Field at={`${at}/mirror`} label="Mirror" hint="Left for right, with its root motion.">
            {(props) => (
              <input
                {...props}
                type="checkbox"
                checked={entry.mirror === true}
                onChange={({ target }) => put("/mirror", target.checked || undefined)}
              />
            )}
          </Field>
          <Field
            at={`${at}/reference`}
            label="Reference"
            hint="For additive use: the clip whose first frame is the zero, or rest."
          >
            {(props) => (
              <input
                {...props}
                list={list}
                value={asText(entry.reference)}
                placeholder="Its own first frame"
                spellCheck={false}
                onChange={({ target }) => put("/reference", target.value || undefined, true)}
              />
            )}
          </Field>
          <datalist id={list}>
            {["rest", ...siblings].map((each) => (
              <option key={each} value={each} />
            ))}
          </datalist>
        </>
      )}
    </Section>
  );
}

export function ClipFields({ at }: { at: string }): ReactNode {
  const put = usePut(at);
  const { events, curves } = entryAt(useGraph(), at);
  const names = Object.keys(asObject(curves));
  return (
    <>
      <Playback at={at} />
      <TimedEvents at={`${at}/events`} add={(event) => put("/events", [...asList(events), event])} />
      {names.length > 0 && (
        <Section title="Curves">
          {names.map((name) => (
            <CurveFields key={name} at={at} name={name} />
          ))}
        </Section>
      )}
    </>
  );
}

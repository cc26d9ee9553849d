// The timed events of a node or a clip as a list, each with its window and its data.
import { Plus, Tag, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useValue } from "../../document/hooks";
import { asObject, asText, below, isObject, type Json, parse } from "../../document/json";
import { useEditor } from "../../graph/view";
import { Button } from "../../ui/Button";
import { freeName } from "../../ui/format";
import { renameEvent, renameKey } from "./names";
import { List, NameInput, NumberCell, useCell } from "./parts";

/** Text that would read as another value, such as "4", is shown in quotes. */
const spell = (value: Json | undefined): string =>
  typeof value === "string" && parse(value) === undefined ? value : (JSON.stringify(value) ?? "");

/** A number, `true`, `false` or any other JSON is taken as that, and all else as text. */
function ValueCell(cell: { at: string; label: string }): ReactNode {
  const { document } = useEditor();
  const value = useValue(cell.at);
  const [typed, setTyped] = useState<{ text: string; value: Json }>();
  function type(text: string): void {
    const parsed = parse(text);
    const next = parsed === undefined ? text : parsed;
    setTyped({ text, value: next });
    document.set(cell.at, next, cell.at);
  }
  return (
    <input
      {...useCell(cell)}
      value={typed && typed.value === value ? typed.text : spell(value)}
      spellCheck={false}
      onChange={({ target }) => type(target.value)}
      onBlur={() => setTyped(undefined)}
    />
  );
}

function Data({ at, of }: { at: string; of: string }): ReactNode {
  const { document } = useEditor();
  const data = useValue(at);
  const keys = Object.keys(asObject(data));
  if (data === undefined) return null;
  if (!isObject(data))
    return (
      <div className="cells cells-more data">
        <span className="dim">Data</span>
        <ValueCell at={at} label={`Data of ${of}`} />
        <Button icon={X} label={`Remove the data of ${of}`} onClick={() => document.set(at, undefined)} />
      </div>
    );
  return keys.map((key, index) => (
    <div key={key} className="cells cells-more data">
      <NameInput label={`Key ${index + 1} of ${of}`} name={key} rename={(graph, to) => renameKey(graph, at, key, to)} />
      <ValueCell at={below(at, key)} label={`${key} of ${of}`} />
      <Button
        icon={X}
        label={`Remove ${key} of ${of}`}
        onClick={() => document.set(keys.length > 1 ? below(at, key) : at, undefined)}
      />
    </div>
  ));
}

function EventRow({ at, label }: { at: string; label: string }): ReactNode {
  const { document } = useEditor();
  const { name, data } = asObject(useValue(at));
  return (
    <>
      <NameInput label={`Name of ${label}`} name={asText(name)} rename={(graph, to) => renameEvent(graph, at, to)} />
      <NumberCell at={`${at}/time`} label={`Phase of ${label}`} fallback={0} step={0.05} />
      <NumberCell at={`${at}/until`} label={`End of ${label}, which makes it a window`} step={0.05} />
      <Button
        icon={data === undefined ? Tag : Plus}
        label={`Add data to ${label}`}
        disabled={data !== undefined && !isObject(data)}
        onClick={() => document.set(below(at, "data", freeName("key", Object.keys(asObject(data)))), "")}
      />
      <Data at={`${at}/data`} of={label} />
    </>
  );
}

export function TimedEvents({ at, add }: { at: string; add?: (event: Json) => void }): ReactNode {
  return (
    <List
      at={at}
      title="Events"
      noun="event"
      headings={["Name", "Phase", "Until"]}
      columns="1fr 56px 56px 26px"
      create={() => ({ name: "event", time: 0.5 })}
      add={add}
    >
      {(item, label) => <EventRow at={item} label={label} />}
    </List>
  );
}

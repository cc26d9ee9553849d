// The graph's inputs and constants.
import type { ReactNode } from "react";
import { useDocument, useValue } from "../../document/hooks";
import { asObject, asText, type Json, without } from "../../document/json";
import { useRetyping } from "../../document/selection";
import { type GraphNode, isNumeric, namesOf, rangesOf } from "../../graph/graph";
import { subGraphOf } from "../../graph/sub-graphs";
import { useGraph } from "../../graph/view";
import { freeName } from "../../ui/format";
import { renameValue } from "./names";
import { ChoiceCell, List, NameInput, NumberCell, useCell } from "./parts";

const inputsOf = (node: GraphNode): string[] => namesOf(subGraphOf(node)?.get(""), "inputs");

function TruthCell(cell: { at: string; label: string }): ReactNode {
  const document = useDocument();
  return (
    <input
      {...useCell(cell)}
      type="checkbox"
      checked={Boolean(useValue(cell.at))}
      onChange={({ target }) => document.set(cell.at, target.checked)}
    />
  );
}

function InputRow({
  at,
  label,
  ranges,
}: {
  at: string;
  label: string;
  ranges: Map<string, [number, number]>;
}): ReactNode {
  const retype = useRetyping(at);
  const input = asObject(useValue(at));
  const [name, type] = [asText(input.name), asText(input.type, "float")];
  const setType = (next: string): void =>
    retype((original) => {
      const old = asObject(original);
      if (next === asText(old.type, "float")) return original;
      return {
        ...without(old, isNumeric(old) && next === "float" ? ["damping"] : ["damping", "default", "hold"]),
        type: next,
      };
    });
  return (
    <>
      <NameInput label={`Name of ${label}`} name={name} rename={(graph, to) => renameValue(graph, at, to, inputsOf)} />
      <ChoiceCell
        at={`${at}/type`}
        label={`Type of ${label}`}
        options={["float", "int", "bool", "trigger"]}
        onChange={setType}
      />
      {isNumeric(input) ? (
        <NumberCell at={`${at}/default`} label={`Default of ${label}`} fallback={0} />
      ) : type === "bool" ? (
        <TruthCell at={`${at}/default`} label={`Default of ${label}`} />
      ) : (
        <span />
      )}
      {type === "float" ? (
        <NumberCell at={`${at}/damping`} label={`Damping of ${label}, in seconds`} fallback={0} step={0.05} />
      ) : type === "trigger" ? (
        <NumberCell at={`${at}/hold`} label={`Hold of ${label}, in seconds`} step={0.05} />
      ) : (
        <span />
      )}
      {["min", "max"].map((end, index) =>
        isNumeric(input) ? (
          <NumberCell
            key={end}
            at={`${at}/editor/${end}`}
            label={`Slider's ${end} of ${label}`}
            fallback={ranges.get(name)?.[index]}
          />
        ) : (
          <span key={end} />
        ),
      )}
    </>
  );
}

function ConstantRow({ at, label }: { at: string; label: string }): ReactNode {
  const document = useDocument();
  const { name, value } = asObject(useValue(at));
  const isTruth = typeof value === "boolean";
  const Value = isTruth ? TruthCell : NumberCell;
  return (
    <>
      <NameInput
        label={`Name of ${label}`}
        name={asText(name)}
        rename={(graph, to) => renameValue(graph, at, to, inputsOf)}
      />
      <select
        aria-label={`Type of ${label}`}
        value={isTruth ? "bool" : "number"}
        onChange={() => document.set(`${at}/value`, isTruth ? Number(value) : Boolean(value))}
      >
        <option>number</option>
        <option>bool</option>
      </select>
      <Value at={`${at}/value`} label={`Value of ${label}`} />
    </>
  );
}

export function Inputs(): ReactNode {
  const graph: Json = useGraph();
  const taken = [...namesOf(graph, "inputs"), ...namesOf(graph, "constants")];
  const ranges = rangesOf(graph);
  return (
    <div className="scroll graph-panel">
      <List
        at="/inputs"
        title="Inputs"
        noun="input"
        hint="Inputs are what the game sets, such as a speed. Conditions and blends read them."
        headings={["Name", "Type", "Default", "Damp / hold", "Slider min", "Slider max"]}
        columns="minmax(90px, 1fr) 78px 62px 68px 62px 62px"
        create={() => ({ name: freeName("input", taken), type: "float" })}
      >
        {(at, label) => <InputRow {...{ at, label, ranges }} />}
      </List>
      <List
        at="/constants"
        title="Constants"
        noun="constant"
        hint="A constant gives a name to a value in conditions."
        headings={["Name", "Type", "Value"]}
        columns="minmax(90px, 1fr) 86px 100px"
        create={() => ({ name: freeName("CONSTANT", taken), value: 0 })}
      >
        {(at, label) => <ConstantRow {...{ at, label }} />}
      </List>
    </div>
  );
}

// Breakpoints, and the other controls that the debugger has in force on a character.
import { CircleDot, Lock, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Findings } from "../document/fields";
import { eventsOf } from "../graph/graph";
import { useGraph, useTree } from "../graph/view";
import { messageOf } from "../ui/attempt";
import { Button } from "../ui/Button";
import { Section } from "../ui/Section";
import type { Control } from "./controls";
import { useControl, useDebugger, useMayControl, useSession } from "./hooks";

export function describeControl({ action, name, value, target }: Control): string {
  const texts: Partial<Record<Control["action"], string>> = {
    breakOnState: `on entering ${name}`,
    breakOnEvent: `on the event ${name}`,
    breakWhen: `when ${name}`,
    input: `${name} = ${value}`,
    state: `in the state ${name}`,
    set: `the set ${name}`,
    ik: `${name} at ${target?.map((each) => each.toFixed(2)).join(", ")}`,
  };
  return texts[action] ?? action;
}

/** For the inspector of a state. */
export function StateControls({ path: name }: { path: string }): ReactNode {
  const session = useSession();
  const [breaks, holds] = [useControl("breakOnState", name) !== undefined, useControl("state", name) !== undefined];
  const isDisabled = !useMayControl();
  return (
    <>
      <Button
        icon={CircleDot}
        label="Break on entering"
        aria-pressed={breaks}
        disabled={isDisabled}
        onClick={() => session.control({ action: "breakOnState", name, clear: breaks })}
      />
      <Button
        icon={Lock}
        label="Hold the character in this state"
        aria-pressed={holds}
        disabled={isDisabled}
        onClick={() => session.control({ action: "state", name, clear: holds })}
      />
    </>
  );
}

function Held({ controls }: { controls: Control[] }): ReactNode {
  const session = useSession();
  const isDisabled = !useMayControl();
  return controls.map((control) => (
    <div className="row" key={`${control.action} ${control.name}`}>
      <span className="clip grow" title={control.name}>
        {describeControl(control)}
      </span>
      {control.unbound && (
        <span className="badge warning" title="The graph that runs lacks what this names.">
          no effect
        </span>
      )}
      <Button
        icon={X}
        label={`Clear ${describeControl(control)}`}
        disabled={isDisabled}
        onClick={() => session.control({ action: control.action, name: control.name, clear: true })}
      />
    </div>
  ));
}

function Adders(): ReactNode {
  const session = useSession();
  const [condition, setCondition] = useState("");
  const [fault, setFault] = useState("");
  const lists = [
    {
      action: "breakOnState",
      label: "Break on entering a state",
      names: useTree()
        .nodes.slice(1)
        .map(({ path }) => path),
    },
    { action: "breakOnEvent", label: "Break on an event", names: eventsOf(useGraph()) },
  ] as const;
  function addCondition(): void {
    const { target } = session.state;
    if (target && condition.trim())
      session.line.ask({ type: "control", ...target, action: "breakWhen", name: condition.trim() }).then(
        () => setCondition(""),
        (thrown) => setFault(messageOf(thrown)),
      );
  }
  return (
    <>
      {lists.map(({ action, label, names }) => (
        <select
          key={action}
          aria-label={label}
          value=""
          disabled={names.length === 0}
          onChange={({ target }) => session.control({ action, name: target.value })}
        >
          <option value="">{label}…</option>
          {[...new Set(names)].map((name) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </select>
      ))}
      <input
        aria-label="Break when a condition becomes true"
        placeholder="Break when… (a condition, then Enter)"
        aria-invalid={Boolean(fault)}
        spellCheck={false}
        value={condition}
        onChange={({ target }) => {
          setCondition(target.value);
          setFault("");
        }}
        onKeyDown={({ key }) => key === "Enter" && addCondition()}
      />
      {fault && (
        <Findings
          diagnostics={[{ severity: "error", code: "refused", message: fault, pointer: "", line: 1, column: 1 }]}
        />
      )}
    </>
  );
}

export function Breakpoints(): ReactNode {
  const session = useSession();
  const controls = useDebugger((state) => state.controls?.controls) ?? [];
  const mayControl = useMayControl();
  const isRecording = useDebugger(({ source }) => source.type === "recording");
  const overrides = controls.filter(({ action }) => !action.startsWith("break"));
  return (
    <>
      <Section title="Breakpoints">
        <Held controls={controls.filter(({ action }) => action.startsWith("break"))} />
        {mayControl ? (
          <Adders />
        ) : (
          <p className="dim">
            {isRecording
              ? "A recording has already run. Switch to the preview or to a game."
              : "This character can't be controlled from here."}
          </p>
        )}
      </Section>
      <Section
        title="Overrides"
        actions={
          <Button disabled={!mayControl} onClick={() => session.control({ action: "reset" })}>
            Undo all
          </Button>
        }
      >
        <Held controls={overrides} />
        {overrides.length === 0 && (
          <p className="dim">
            An input that you move on the timeline is held, whatever the game sets, until you let go or detach.
          </p>
        )}
      </Section>
    </>
  );
}

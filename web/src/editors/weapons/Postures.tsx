import { Copy, Plus, Star, Trash2 } from "lucide-react";
import { type ReactNode, useRef } from "react";
import type { Schemas } from "../../api/client";
import { OwnFindings, TextField } from "../../document/fields";
import { useDocument, useValue } from "../../document/hooks";
import { asList, asObject, asText } from "../../document/json";
import { useIdentity } from "../../document/selection";
import { WorstMark } from "../../document/WorstMark";
import { Button } from "../../ui/Button";
import { Section } from "../../ui/Section";
import { NameField } from "./NameField";
import { TransformFields } from "./TransformFields";

interface PosturesProps {
  chosen: number;
  choose: (index: number) => void;
  joints: string[];
}

export function Postures({ chosen, choose, joints }: PosturesProps): ReactNode {
  const document = useDocument();
  const postures = asList(useValue("/postures")).map(asObject);
  const defaultId = asText(useValue("/defaultPostureId")).toLowerCase();
  const isNamed = ({ id, name }: Record<string, unknown>): boolean =>
    [id, name].some((each) => asText(each).toLowerCase() === defaultId);
  const first = Math.max(defaultId ? postures.findIndex(isNamed) : 0, 0);
  const at = `/postures/${chosen}`;
  const posture = postures[chosen];
  const identity = useIdentity(at);
  const renaming = useRef<{ identity: string; id: string; isDefault: boolean }>(undefined);

  async function act(action: Schemas["PostureAction"]["action"], next: number): Promise<void> {
    const body = action === "add" ? { action } : { action, posture: asText(posture?.id), index: chosen };
    await document.callEdit({ method: "PATCH", route: "postures", body });
    renaming.current = undefined;
    choose(next);
  }

  function setId(id: string): void {
    // An id may equal another posture's while it is being typed, so the first key decides whether the default follows.
    const last = renaming.current;
    const isNamedDefault = document.get("/defaultPostureId") === posture?.id;
    const isDefault =
      isNamedDefault && (last?.identity === identity && last.id === posture?.id ? last.isDefault : chosen === first);
    renaming.current = { identity, id, isDefault };
    document.setAll([[`${at}/id`, id], ...(isDefault ? [["/defaultPostureId", id] as const] : [])], `${at}/id`);
  }

  const actions = (
    <>
      <Button icon={Plus} label="Add a posture" onClick={() => act("add", postures.length)} />
      <Button icon={Copy} label="Duplicate the posture" onClick={() => act("duplicate", chosen + 1)} />
      <Button
        icon={Star}
        label="Set as the default"
        disabled={chosen === first}
        onClick={() => act("setDefault", chosen)}
      />
      <Button
        icon={Trash2}
        label="Delete the posture"
        disabled={postures.length < 2}
        onClick={() => act("delete", Math.max(chosen - 1, 0))}
      />
    </>
  );
  return (
    <Section title="Postures" actions={actions}>
      <ul className="parts" aria-label="Postures">
        {postures.map(({ id, name }, index) => (
          <li key={index}>
            <button type="button" className="choice" aria-current={index === chosen} onClick={() => choose(index)}>
              <span className="clip">{asText(name)}</span> <code className="dim clip grow">{asText(id)}</code>
              <WorstMark at={`/postures/${index}`} />
              {index === first && <span className="badge dim">default</span>}
            </button>
          </li>
        ))}
      </ul>
      <OwnFindings at="/postures" />
      <OwnFindings at="/defaultPostureId" />
      {posture && (
        <div className="stack" key={identity}>
          <NameField at={`${at}/id`} label="Posture ID" onChange={setId} />
          <TextField at={`${at}/name`} label="Name" keepsEmpty />
          <TextField
            at={`${at}/${"attachTo" in posture && !("attachmentPoint" in posture) ? "attachTo" : "attachmentPoint"}`}
            label="Attach To"
            fallback="RightHandSocket"
            suggestions={joints}
            keepsEmpty
          />
          <TransformFields at={`${at}/transform`} />
          <OwnFindings at={at} />
        </div>
      )}
    </Section>
  );
}

import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { ChoiceField, TextField } from "../../document/fields";
import { useDocument, useValue } from "../../document/hooks";
import { asList, asObject, asText } from "../../document/json";
import { useItems } from "../../document/selection";
import { Button } from "../../ui/Button";
import { Section } from "../../ui/Section";

/** The events of the holder's graph that switch the posture. They are kept in the side file. */
export function EventLinks(): ReactNode {
  const document = useDocument();
  const links = useItems("side/events");
  const postures = asList(useValue("/postures")).map((each) => asText(asObject(each).id));
  const add = (): void =>
    document.set("side/events", [...links.map(({ value }) => value), { event: "event", posture: postures[0] ?? "" }]);
  return (
    <Section title="Graph events" actions={<Button icon={Plus} label="Add an event" onClick={add} />}>
      {links.length === 0 && <p className="dim">An event of the holder's graph can switch the posture.</p>}
      {links.map(({ at, key }) => (
        <div className="row event-link" key={key}>
          <TextField at={`${at}/event`} label="On" keepsEmpty />
          <ChoiceField at={`${at}/posture`} label="Take" options={postures} />
          <Button icon={X} label="Remove the event" onClick={() => document.set(at, undefined)} />
        </div>
      ))}
    </Section>
  );
}

import { type ReactNode, useId, useState } from "react";
import { askLive } from "../../api/live";
import { useDocumentState, useValue } from "../../document/hooks";
import { asText } from "../../document/json";
import { gamesThat, useGames } from "../../project/games";
import { useMayWrite } from "../../project/project";
import { tell } from "../../ui/attempt";
import { Button } from "../../ui/Button";
import { Section } from "../../ui/Section";
import { Snippet } from "../../ui/Snippet";

const quoted = (text: string): string => `"${text.replace(/["\\]/g, "\\$&")}"`;

/** The script lines for this weapon and posture, to copy or to run on a character of a connected game. */
export function InGame({ posture }: { posture: string }): ReactNode {
  const id = useId();
  const weapon = quoted(asText(useValue("/id")));
  const postureId = quoted(asText(useValue(`${posture}/id`)));
  const isDirty = useDocumentState((state) => state.isDirty);
  const mayWrite = useMayWrite();
  const [key, setKey] = useState("");
  const characters = gamesThat(useGames(), "script").flatMap((game) =>
    [...game.instances.values()].slice(0, 200).map(({ instance, label }) => ({
      key: `${game.id} ${instance}`,
      game,
      instance,
      label: `${game.label}: ${label ?? instance}`,
    })),
  );
  const chosen = characters.find((each) => each.key === key) ?? characters[0];
  const equip = (who: string): string => `${who}.weapon = ${weapon}\n${who}.weapon.posture = ${postureId}`;
  const unequip = (who: string): string => `${who}.weapon = empty`;

  async function run(script: (who: string) => string): Promise<void> {
    if (!chosen) return;
    const { done, reason } = await askLive({
      type: "script",
      game: chosen.game.id,
      text: script(quoted(chosen.instance)),
    });
    tell(done ? `Done on ${chosen.label}.` : (reason ?? "The game refused."), done ? "good" : "error");
  }

  return (
    <Section title="In a game">
      <Snippet name="the script lines" text={`${equip("player")}\n${unequip("player")}`} />
      {chosen ? (
        <>
          <div className="field">
            <label htmlFor={id}>Character</label>
            <select id={id} value={chosen.key} onChange={(event) => setKey(event.target.value)}>
              {characters.map((each) => (
                <option key={each.key} value={each.key}>
                  {each.label}
                </option>
              ))}
            </select>
          </div>
          <div className="row">
            <Button disabled={!mayWrite} onClick={() => run(equip)}>
              Equip
            </Button>
            <Button disabled={!mayWrite} onClick={() => run(unequip)}>
              Unequip
            </Button>
            {isDirty && !chosen.game.trial && <span className="dim">It has the saved weapon.</span>}
          </div>
        </>
      ) : (
        <p className="dim">When a game is connected, you can equip this on its characters.</p>
      )}
    </Section>
  );
}

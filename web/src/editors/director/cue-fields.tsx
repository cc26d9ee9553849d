// The fields of an event, by its action, and of a chain's step.
import { Video } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api, everyItem } from "../../api/client";
import {
  CheckField,
  ChoiceField,
  Field,
  NumberField,
  OwnFindings,
  TextField,
  VectorField,
} from "../../document/fields";
import { useDocument, useValue } from "../../document/hooks";
import { asList, asObject, asText, parse } from "../../document/json";
import type { Performance } from "../../player/performance";
import { isClipFile, isSound, stemOf } from "../../project/paths";
import { type FileEntry, inProject, readText, usePaths, useProject } from "../../project/project";
import { useRig } from "../../project/rigs";
import { Button } from "../../ui/Button";
import { useLoad } from "../../ui/Loaded";
import { Section } from "../../ui/Section";
import { shotFields } from "./edits";
import { FitAudio } from "./FitAudio";
import { useSession } from "./Session";
import type { Action, Block } from "./script";

const PRESETS = ["happy", "angry", "sad", "relaxed", "surprised", "blink"];
const SLOTS = ["rightHand", "leftHand", "bothHands", "back", "belt", "shoulder", "weaponPrimary", "weaponSecondary"];
const mayBeLipSync = (path: string, { kind }: FileEntry): boolean =>
  !kind && /(?<!\.backlot)\.(json|tsv|txt|xml|csv)$/i.test(path);

export function PointField({ at, label }: { at: string; label: string }): ReactNode {
  return (
    <>
      <VectorField label={label} pointers={[`${at}/x`, `${at}/y`, `${at}/z`]} fallback={0} step={0.1} />
      <OwnFindings at={at} />
    </>
  );
}

/** Offers the project's clip files, and the clips of the file that is typed. */
export function ClipField({ at, label, hint }: { at: string; label: string; hint?: string }): ReactNode {
  const [path = ""] = asText(useValue(at)).split("#");
  const { clips = [] } = useRig(isClipFile(path) ? path : undefined).value ?? {};
  const named = clips.length > 1 ? clips.map(({ name }) => `${path}#${name}`) : [];
  return <TextField at={at} label={label} hint={hint} suggestions={[...named, ...usePaths(isClipFile)]} />;
}

interface Props {
  block: Block;
  performance?: Performance;
}

function Animation({ block: { pointer: at, item } }: Props): ReactNode {
  // The field stays while it is emptied to type another path.
  const [hadBodyLayer] = useState("BODY" in asObject(item.layers));
  const hasBodyLayer = hadBodyLayer || "BODY" in asObject(item.layers);
  return (
    <Section title="Animation">
      {(!hasBodyLayer || "clip" in item) && <ClipField at={`${at}/clip`} label="Clip" />}
      {hasBodyLayer && <ClipField at={`${at}/layers/BODY`} label="Body" hint="The clip of the body." />}
      <ClipField at={`${at}/layers/ROOT`} label="Root" hint="A clip whose hips carry the actor along." />
      <ClipField at={`${at}/layers/FACE`} label="Face" hint="A clip for the head and the expressions." />
      <CheckField at={`${at}/loop`} label="Loop" />
    </Section>
  );
}

function Speech({ block, performance }: Props): ReactNode {
  const { pointer: at, item } = block;
  const document = useDocument();
  const line = `${at}/${item.action || "text" in item ? "text" : "description"}`;
  const text = asText(useValue(line));
  return (
    <Section title="Speech">
      <Field at={line} label="Line">
        {(props) => (
          <textarea
            {...props}
            rows={2}
            value={text}
            onChange={({ target }) => document.set(line, target.value || undefined, line)}
          />
        )}
      </Field>
      <TextField at={`${at}/audio`} label="Audio" suggestions={usePaths(isSound)} />
      <FitAudio block={block} performance={performance} />
      <TextField
        at={`${at}/lipSync`}
        label="Lip-sync"
        fallback="The audio's loudness"
        suggestions={usePaths(mayBeLipSync)}
      />
    </Section>
  );
}

function Expression({ block: { pointer: at, item }, performance }: Props): ReactNode {
  const { expressions = [] } = useRig(performance?.actors.find(({ id }) => id === item.actor)?.avatar).value ?? {};
  const names = expressions.length ? expressions.map(({ name }) => name) : PRESETS;
  return (
    <Section title="Expression">
      <TextField at={`${at}/expression`} label="Name" suggestions={names} keepsEmpty />
      <NumberField at={`${at}/weight`} label="Weight" fallback={1} step={0.1} />
    </Section>
  );
}

function Weapon({ block: { pointer: at, item } }: Props): ReactNode {
  const seq = useProject((project) => project.seq);
  const { value: weapons = [] } = useLoad(
    () => everyItem((query) => api.GET("/api/v1/projects/{project}/{kind}", inProject({ kind: "weapons" }, query))),
    [seq],
  );
  const path = weapons.find((each) => each.name === item.weapon || stemOf(each.path) === item.weapon)?.path;
  const { value: weapon } = useLoad(
    async () => path && parse(await readText(path, seq, "weapons"), "weapons"),
    [path, seq],
  );
  const postures = asList(asObject(weapon).postures).map((each) => asText(asObject(each).id));
  return (
    <Section title="Weapon">
      <ChoiceField
        at={`${at}/weapon`}
        label="Weapon"
        none="None: empty the slot"
        options={weapons.map((each) => stemOf(each.path))}
      />
      <ChoiceField at={`${at}/posture`} label="Posture" none="Its default" options={postures} />
      <ChoiceField at={`${at}/slot`} label="Slot" fallback="rightHand" options={SLOTS} />
    </Section>
  );
}

function Camera({ block: { pointer: at, item } }: Props): ReactNode {
  const session = useSession();
  const follows = Boolean(item.actor) && !item.target;

  function takeView(): void {
    const fields = Object.entries(session.view ? shotFields(session.view()) : {});
    session.document.setAll(
      fields.filter(([key]) => key !== "target" || !follows).map(([key, value]) => [`${at}/${key}`, value]),
    );
  }

  return (
    <Section title="Camera">
      <PointField at={`${at}/position`} label="From" />
      {!follows && <PointField at={`${at}/target`} label="At" />}
      <NumberField at={`${at}/fov`} label="Field of view" fallback={45} after="°" />
      <Button icon={Video} disabled={!session.view} onClick={takeView}>
        Use the current view
      </Button>
    </Section>
  );
}

function Move({ block }: Props): ReactNode {
  return (
    <Section title="Move">
      <PointField at={`${block.pointer}/to`} label="To" />
    </Section>
  );
}

function Turn({ block }: Props): ReactNode {
  return (
    <Section title="Turn">
      <NumberField at={`${block.pointer}/heading`} label="Heading" hint="0 faces +Z." step={5} after="°" />
    </Section>
  );
}

const FIELDS: Record<Action, (props: Props) => ReactNode> = {
  animate: Animation,
  speak: Speech,
  move: Move,
  turn: Turn,
  expression: Expression,
  equip: Weapon,
  camera: Camera,
  stop: () => null,
};

export function ActionFields(props: Props): ReactNode {
  const { item, action } = props.block;
  const shown: Action[] = item.action ? [action] : ["speak", "animate"];
  return (
    <>
      {shown.map((each) => {
        const Fields = FIELDS[each];
        return <Fields key={each} {...props} />;
      })}
      {(action === "speak" || action === "animate") && (
        <Section title="Trim">
          <NumberField at={`${props.block.pointer}/offset`} label="Skip the first" fallback={0} step={0.1} after="s" />
        </Section>
      )}
    </>
  );
}

import { ArrowLeft, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { ChoiceField, Field, NumberField, OwnFindings, TextField } from "../../document/fields";
import { useValue } from "../../document/hooks";
import { asNumber, asObject } from "../../document/json";
import { useIdentity, useRetyping } from "../../document/selection";
import type { Performance } from "../../player/performance";
import { isModel, stemOf } from "../../project/paths";
import { usePaths } from "../../project/project";
import { Button } from "../../ui/Button";
import { count, round } from "../../ui/format";
import { NameBox } from "../../ui/NameBox";
import { Section } from "../../ui/Section";
import { blockCommands } from "./commands";
import { ActionFields, ClipField, PointField } from "./cue-fields";
import { changeAction, changeShape, removeActor, renameActor } from "./edits";
import { useSession, useSessionState } from "./Session";
import { ACTIONS, type Action, type Block, type CastMember, FRAMES_A_SECOND, indexOf, type Script } from "./script";

const isSet = (path: string): boolean => isModel(path) || /\.babylon$/i.test(path);

function PlayFields({ script: { isChain, cast, blocks } }: { script: Script }): ReactNode {
  const session = useSession();
  return (
    <Section title={isChain ? "Chain" : "Play"}>
      <TextField at="/metadata/title" label="Title" />
      <TextField at="/metadata/description" label="Description" />
      <ChoiceField at="/metadata/environment" label="Set" none="None" options={usePaths(isSet).map(stemOf)} />
      <OwnFindings at="" />
      <p className="dim">
        {count(cast.length, "actor")}, {count(blocks.length, isChain ? "step" : "cue")}.{" "}
        {blocks.length ? "Select one to edit it." : "Add one with + on a track."}
      </p>
      {blocks.length === 0 && cast.length <= 1 && (
        <Button onClick={() => session.apply(changeShape(session.play))}>
          {isChain ? "Make it a timeline" : "Make it a chain of clips"}
        </Button>
      )}
    </Section>
  );
}

function Actions({ children }: { children: ReactNode }): ReactNode {
  const session = useSession();
  return (
    <>
      {children}
      <Button icon={ArrowLeft} label="Back to the play" onClick={() => session.set({ selection: "" })} />
    </>
  );
}

function BlockActions({ block }: { block: Block }): ReactNode {
  const commands = blockCommands(useSession(), block).filter(({ keys }) => keys);
  return (
    <Actions>
      {commands.map(({ label, icon, run }) => (
        <Button key={label} icon={icon} label={label} onClick={run} />
      ))}
    </Actions>
  );
}

function ActorFields({ member, isChain }: { member: CastMember; isChain: boolean }): ReactNode {
  const session = useSession();
  const { id, pointer: at } = member;

  const remove = (
    <Button
      icon={Trash2}
      label="Delete the actor and its cues"
      onClick={() => session.apply(removeActor(session.play, member))}
    />
  );
  return (
    <Section title="Actor" actions={<Actions>{!isChain && remove}</Actions>}>
      <Field at={`${at}/id`} label="Name">
        {(props) => (
          <NameBox {...props} name={id} rename={(to) => session.apply(renameActor(session.play, member, to))} />
        )}
      </Field>
      <TextField at={`${at}/vrm`} label="Avatar" fallback="A stand-in" suggestions={usePaths(isModel)} />
      <ClipField at={`${at}/idleClip`} label="Idle clip" hint="Plays when nothing else does." />
      <PointField at={`${at}/startPosition`} label="Starts at" />
      <NumberField at={`${at}/startRotation/y`} label="Heading" hint="0 faces +Z." fallback={0} step={5} after="°" />
      {isChain && <NumberField at={`${at}/defaultBlend`} label="Blend" fallback={200} step={50} after="ms" />}
      <OwnFindings at={at} />
    </Section>
  );
}

function StepFields({ block }: { block: Block }): ReactNode {
  const { pointer: at, item, duration } = block;
  const blend = asNumber(useValue("/actor/defaultBlend"), 200);
  const last = Math.round(asNumber(item.from) + duration * FRAMES_A_SECOND);
  return (
    <Section title={`Step ${indexOf(at) + 1}`} actions={<BlockActions block={block} />}>
      <TextField at={`${at}/name`} label="Name" />
      <ClipField at={`${at}/clip`} label="Clip" />
      <ClipField at={`${at}/body`} label="Body" hint="In place of Clip: the clip of the body." />
      <ClipField at={`${at}/root`} label="Root" hint="With Body: the clip that moves the actor." />
      <NumberField at={`${at}/from`} label="From frame" hint="At 60 a second." fallback={0} />
      <NumberField at={`${at}/to`} label="To frame" hint="At 60 a second." fallback={last} />
      <NumberField at={`${at}/blend`} label="Blend" fallback={blend} step={50} after="ms" />
      <OwnFindings at={at} />
    </Section>
  );
}

function EventFields({
  block,
  script,
  performance,
}: {
  block: Block;
  script: Script;
  performance?: Performance;
}): ReactNode {
  const session = useSession();
  const { pointer: at, item, action, duration } = block;
  const isCamera = action === "camera";
  const retype = useRetyping(at);

  /** A target would win over the actor to follow. */
  function setActor(id: string): void {
    session.document.setAll([
      [`${at}/actor`, id || undefined],
      ...(isCamera && id ? [[`${at}/target`, undefined] as const] : []),
    ]);
  }

  return (
    <>
      <Section title="Cue" actions={<BlockActions block={block} />}>
        <ChoiceField
          at={`${at}/action`}
          label="Action"
          none="speak and animate"
          options={ACTIONS}
          onChange={(next) =>
            retype((event) => changeAction(asObject(event), (next || undefined) as Action | undefined))
          }
        />
        <ChoiceField
          at={`${at}/actor`}
          label={isCamera ? "Follows" : "Actor"}
          none={isCamera ? "Nobody" : undefined}
          options={script.cast.map(({ id }) => id)}
          onChange={setActor}
        />
        <NumberField at={`${at}/start`} label="Start" fallback={0} step={0.1} after="s" />
        {action !== "stop" && (
          <NumberField at={`${at}/duration`} label="Duration" fallback={round(duration, 2)} step={0.1} after="s" />
        )}
        {item.action && <TextField at={`${at}/description`} label="Note" />}
        <OwnFindings at={at} />
      </Section>
      <ActionFields block={block} performance={performance} />
    </>
  );
}

export function Inspector({ script, performance }: { script: Script; performance?: Performance }): ReactNode {
  const selection = useSessionState((state) => state.selection);
  const member = script.cast.find(({ pointer }) => pointer === selection);
  const block = script.blocks.find(({ pointer }) => pointer === selection);
  const identity = useIdentity(selection);
  return (
    <section className="scroll director-side" aria-label="Inspector" key={identity}>
      {member && <ActorFields member={member} isChain={script.isChain} />}
      {block && (script.isChain ? <StepFields block={block} /> : <EventFields {...{ block, script, performance }} />)}
      {!member && !block && <PlayFields script={script} />}
    </section>
  );
}

// What the timeline's menus and keys do.
import {
  ArrowLeft,
  ArrowRight,
  Copy,
  Footprints,
  Hand,
  type LucideIcon,
  MessageSquare,
  MoveRight,
  RotateCw,
  Smile,
  Sword,
  Trash2,
  Video,
} from "lucide-react";
import { stemOf } from "../../project/paths";
import { useProject } from "../../project/project";
import type { Command } from "../../ui/Menu";
import { addActor, addCue, addStep, duplicate, remove, reorder } from "./edits";
import type { Session } from "./Session";
import { ACTIONS, type Action, type Block, indexOf, isChain } from "./script";

export const LOOKS: Record<Action, { noun: string; icon: LucideIcon }> = {
  animate: { noun: "Clip", icon: Footprints },
  move: { noun: "Move", icon: MoveRight },
  turn: { noun: "Turn", icon: RotateCw },
  speak: { noun: "Speech", icon: MessageSquare },
  expression: { noun: "Expression", icon: Smile },
  equip: { noun: "Weapon", icon: Sword },
  stop: { noun: "Stop", icon: Hand },
  camera: { noun: "Shot", icon: Video },
};

const firstPath = (pattern: RegExp): string | undefined =>
  [...useProject.getState().files.keys()].sort().find((path) => pattern.test(path));

/** With no actor there is only the camera's. They add at the playhead unless `time` says otherwise. */
export function addCommands(session: Session, actor: string | undefined, time?: number): Command[] {
  const clip = firstPath(/\.vrma$/i);
  if (isChain(session.play))
    return [{ label: "Add a step", icon: Footprints, run: () => session.apply(addStep(session.play, clip)) }];

  function add(action: Action): void {
    const { controller, play, state } = session;
    const at = time ?? state.time;
    const { position, heading } =
      (controller?.actors.has(actor ?? "") && controller.timeline?.actorAt(actor ?? "", at)) || {};
    const weapon = stemOf(firstPath(/\.smweapon$/i) ?? "");
    session.apply(
      addCue(play, action, { time: at, actor: actor ?? "", position, heading, view: session.view?.(), clip, weapon }),
    );
  }

  return ACTIONS.filter((action) => (action === "camera") === (actor === undefined)).map((action) => ({
    label: action === "camera" ? "Shot from this view" : LOOKS[action].noun,
    icon: LOOKS[action].icon,
    run: () => add(action),
  }));
}

export const castActor = (session: Session): void => session.apply(addActor(session.play, firstPath(/\.vrm$/i)));

export function blockCommands(session: Session, block: Block): Command[] {
  const index = indexOf(block.pointer);
  const ofStep: Command[] = [
    { label: "Earlier", icon: ArrowLeft, run: () => session.apply(reorder(session.play, index, index - 1)) },
    { label: "Later", icon: ArrowRight, run: () => session.apply(reorder(session.play, index, index + 1)) },
  ];
  return [
    ...(isChain(session.play) ? ofStep : []),
    { label: "Duplicate", icon: Copy, keys: "Ctrl+D", run: () => session.apply(duplicate(session.play, block)) },
    { label: "Delete", icon: Trash2, keys: "Delete", run: () => session.apply(remove(block)) },
  ];
}

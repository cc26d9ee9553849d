// The package `backlot`. Games rely on all that this reaches, but for the members that are marked as internal.
export type { Actor } from "./actor.js";
export { type Body, type Drawer, type Feed, type HeldWeapon, type Motion, Part, type Rig, type Slot } from "./body.js";
export type { Store } from "./cache.js";
export type {
  Character,
  CharacterEvents,
  CharacterOptions,
  Detail,
  GraphEvent,
  Input,
  PlacedWeapon,
  ReachOptions,
  WeaponEvent,
} from "./character.js";
export type { Combat, CombatEvents, CombatState, Entity, Point, Refusal, Target } from "./combat.js";
export type { Ground, GroundFinder } from "./ground.js";
export { connect, type Link, type LinkEvents, type LinkOptions } from "./link.js";
export type { Play, PlayEvents, PlayStatus } from "./play.js";
export type { Candidate, Files, Project } from "./project.js";
export { createClient, type Paths, type RestOptions } from "./rest.js";
export { BacklotError, type Status } from "./runtime.js";
export type * from "./types.js";

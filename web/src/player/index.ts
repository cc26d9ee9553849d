// The package `backlot-player`. Games rely on all that this reaches, but for the members that are marked as internal.
export type { Actor } from "./Actor";
export { PlayController, type PlayOptions, type Subtitle } from "./PlayController";
export type * from "./performance";
export { type RecordOptions, record } from "./record";
export { type PlaySource, type ServerOptions, ServerSource } from "./source";
export { type ActorState, type ClipState, type Shot, TimelineEngine } from "./TimelineEngine";

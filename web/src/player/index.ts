// The package `backlot-player`.
export type { Actor } from "./Actor";
export { PlayController, type PlayOptions, type Subtitle } from "./PlayController";
export type * from "./performance";
export { type RecordOptions, record } from "./record";
export { type PlaySource, type ServerOptions, ServerSource } from "./source";
export { type ActorState, type ClipState, type Shot, TimelineEngine } from "./TimelineEngine";

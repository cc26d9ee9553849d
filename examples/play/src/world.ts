import type { Link } from "backlot";
import type { Object3D, Scene } from "three";
import type { Physics } from "./engine/physics";
import type { Hud } from "./hud";
import type { Sounds } from "./sounds";

/** What every part of the game shares. Distances are in metres, with Y up. */
export interface World {
  link: Link;
  scene: Scene;
  physics: Physics;
  sounds: Sounds;
  hud: Hud;
}

export function castShadows(model: Object3D): void {
  model.traverse((part) => Object.assign(part, { castShadow: true, receiveShadow: true }));
}

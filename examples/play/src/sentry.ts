// A second character. graphs/sentry.graph runs the hero's graph with two clips of its own.
import type { Character, Point } from "backlot";
import { Figure } from "backlot/three";
import { MathUtils, type Vector3 } from "three";
import { capsule } from "./engine/shapes";
import { flatten, type Victim } from "./fight";
import { groundAt, TERRACE } from "./scenery/terrace";
import { castShadows, type World } from "./world";

/** In metres: it watches the hero within the first, and waves within the second. */
const SIGHT = 7;
const GREETING = 3;

export class Sentry implements Victim {
  readonly at: Point;
  readonly radius = 0.35;
  health = Number.MAX_VALUE;
  private attention = 0;
  private isNear = false;

  private constructor(
    readonly character: Character,
    readonly figure: Figure,
  ) {
    this.at = flatten(figure.position);
  }

  static async load(world: World): Promise<Sentry> {
    const character = world.link.createCharacter({ id: "sentry", graph: "sentry" });
    const figure = await Figure.load(character, { onModel: castShadows, findGround: ([x, , z]) => groundAt(x, z) });
    // It faces the ramp, with one foot over the edge of the step.
    figure.position.copy(TERRACE).z -= 1.1;
    figure.rotation.y = Math.PI / 2;
    world.scene.add(figure);
    world.physics.add(capsule(0.3, 1.7), figure.position.clone().setY(1));
    return new Sentry(character, figure);
  }

  watch(hero: Vector3, seconds: number): void {
    const distance = hero.distanceTo(this.figure.position);
    this.attention = MathUtils.damp(this.attention, distance < SIGHT ? 1 : 0, 4, seconds);
    this.character.lookAt(this.figure.worldToLocal(hero.clone().setY(hero.y + 1.6)), this.attention);
    if (distance < GREETING && !this.isNear) this.character.set("greet");
    this.isNear = distance < GREETING;
  }

  takeHit(): void {
    this.character.set("hurt");
  }
}

// A camera that circles the hero, and comes in over the shoulder while they aim.
import { Euler, MathUtils, PerspectiveCamera, Vector3 } from "three";
import type { Input } from "../input";
import type { Physics } from "./physics";

const RADIANS_A_SECOND = 2.4;

export class FollowCamera extends PerspectiveCamera {
  /** The way that it looks, in radians about Y. 0 is along +Z. */
  heading = 0;
  /** Radians below the horizon. */
  pitch = 0.14;
  private closeness = 0;
  private distance = 4.6;

  constructor(private readonly physics: Physics) {
    super(48, 1, 0.1, 600);
  }

  turn({ look, drag }: Input, seconds: number): void {
    this.heading -= drag.x + look.x * RADIANS_A_SECOND * seconds;
    this.pitch = MathUtils.clamp(this.pitch - drag.y - (look.y * RADIANS_A_SECOND * seconds) / 2, -0.25, 1.1);
  }

  follow(feet: Vector3, isAiming: boolean, seconds: number): void {
    this.closeness = MathUtils.damp(this.closeness, Number(isAiming), 8, seconds);
    const head = new Vector3(0, 1.55, 0).add(feet);
    const way = new Euler(this.pitch, this.heading, 0, "YXZ");
    const arm = new Vector3(-0.1 - 0.16 * this.closeness, 0, -1).applyEuler(way).normalize();
    // It jumps in front of a wall, and eases out again.
    const wanted = MathUtils.lerp(4.6, 2.6, this.closeness);
    const room = Math.max(this.physics.distanceToScenery(head, arm, wanted + 0.3) - 0.3, 0.4);
    this.distance = Math.min(MathUtils.damp(this.distance, wanted, 6, seconds), room);
    this.position.copy(head).addScaledVector(arm, this.distance);
    this.lookAt(new Vector3(0, 0, 1).applyEuler(way).add(this.position));
    this.updateMatrixWorld();
  }
}

// A pose, as each bone's turn from the T-pose in the scene's axes. That is how a VRMA holds it. Angles are degrees.
import { Euler, MathUtils, Quaternion, type Vector3 } from "three";
import { FINGERS, facing, joint, PHALANGES, type Side, vector } from "./skeleton";

/** Positive angles bow forwards, turn to the left and lean to the right. */
export function angles(pitch: number, yaw = 0, roll = 0) {
  const [x, y, z] = [MathUtils.degToRad(pitch), MathUtils.degToRad(yaw), MathUtils.degToRad(roll)];
  return new Quaternion().setFromEuler(new Euler(x, y, z, "YXZ"));
}

const restOffset = (from: string, to: string) => joint(to).position.clone().sub(joint(from).position);

export class Pose {
  readonly hips = joint("hips").position.clone();
  private readonly turns = new Map<string, Quaternion>();

  /** Relative to the bone's parent. */
  turn(bone: string) {
    return this.turns.get(bone)?.clone() ?? new Quaternion();
  }

  set(bone: string, turn: Quaternion) {
    this.turns.set(bone, turn);
  }

  orientation(bone: string | undefined): Quaternion {
    return bone ? this.orientation(joint(bone).parent?.bone).multiply(this.turn(bone)) : new Quaternion();
  }

  position(bone: string): Vector3 {
    const parent = joint(bone).parent?.bone;
    if (!parent) return this.hips.clone();
    return restOffset(parent, bone).applyQuaternion(this.orientation(parent)).add(this.position(parent));
  }

  /** Sets the turn in the scene's space, whatever the bones above do. */
  orient(bone: string, orientation: Quaternion) {
    this.set(bone, this.orientation(joint(bone).parent?.bone).invert().multiply(orientation));
  }

  /** Spreads a turn over the spine. */
  bend(pitch: number, yaw = 0, roll = 0) {
    for (const bone of ["spine", "chest", "upperChest"]) this.set(bone, angles(pitch / 3, yaw / 3, roll / 3));
  }

  look(pitch: number, yaw = 0, roll = 0) {
    this.orient("neck", this.orientation("upperChest").slerp(angles(pitch, yaw, roll), 0.5));
    this.orient("head", angles(pitch, yaw, roll));
  }

  /** Two-bone IK. The middle joint points towards `pole`; at rest it points along Z, with the sign of `restPole`. */
  private reach(end: string, target: Vector3, pole: Vector3, restPole: number) {
    const lower = joint(end).parent?.bone ?? "";
    const upper = joint(lower).parent?.bone ?? "";
    const [a, b] = [restOffset(upper, lower).length(), restOffset(lower, end).length()];
    const line = target
      .clone()
      .sub(this.position(upper))
      .clampLength(0.05, 0.999 * (a + b));
    const along = (a * a - b * b + line.lengthSq()) / (2 * line.length());
    const out = pole
      .clone()
      .projectOnPlane(line)
      .setLength(Math.sqrt(a * a - along * along));
    const middle = line.clone().setLength(along).add(out);
    const hinge = line.clone().cross(out);
    const direction = restOffset(upper, lower);
    const fromRest = facing(direction, direction.clone().cross(vector(0, 0, restPole))).invert();
    this.orient(upper, facing(middle, hinge).multiply(fromRest));
    this.orient(lower, facing(line.sub(middle), hinge).multiply(fromRest));
  }

  /** Puts a foot where it would stand at `place`, then rolls it onto its ball (a positive pitch) or its heel. */
  step({ side }: Side, place: Vector3, yaw: number, pitch = 0, toeBend = 1) {
    const pivot = pitch > 0 ? joint(`${side}Toes`).position.clone().setX(0) : vector(0, 0, -0.04);
    const ankle = vector(0, joint(`${side}Foot`).position.y, 0)
      .sub(pivot)
      .applyQuaternion(angles(pitch))
      .add(pivot);
    const knee = vector(0, 0, 1).applyQuaternion(angles(0, yaw));
    this.reach(`${side}Foot`, ankle.applyQuaternion(angles(0, yaw)).add(place), knee, 1);
    this.orient(`${side}Foot`, angles(pitch, yaw));
    this.set(`${side}Toes`, angles(-Math.max(pitch, 0) * toeBend));
  }

  /** Lets an arm hang, swung forwards by `swing`. */
  hang({ side, x }: Side, swing: number, elbow: number, spread = 9) {
    this.set(`${side}Shoulder`, angles(0, -x * swing * 0.12, -x * 4));
    this.set(`${side}UpperArm`, angles(-swing, 0, -x * (86 - spread)));
    this.set(`${side}LowerArm`, angles(0, -x * elbow));
  }

  /** Puts the wrist at `offset` from the shoulder, with the thumb's side of the hand towards `thumb`. */
  hold({ side, x }: Side, offset: Vector3, elbow: Vector3, thumb: Vector3) {
    this.set(`${side}Shoulder`, angles(0, -x * offset.z * 16, x * (3 + offset.y * 14)));
    this.reach(`${side}Hand`, this.position(`${side}UpperArm`).add(offset), elbow, -1);
    const forearm = vector(x, 0, 0).applyQuaternion(this.orientation(`${side}LowerArm`));
    this.orient(`${side}Hand`, facing(thumb, forearm).multiply(facing(vector(0, 0, 1), vector(x, 0, 0)).invert()));
  }

  /** From 0, a flat hand, to 1, a fist around a grip. */
  grip({ side, x }: Side, amount: number) {
    for (const { finger } of FINGERS)
      for (const part of PHALANGES) this.set(side + finger + part, angles(0, 0, -x * 68 * amount));
    this.set(`${side}ThumbMetacarpal`, angles(55 * amount));
    this.set(`${side}ThumbProximal`, angles(0, x * 25 * amount));
    this.set(`${side}ThumbDistal`, angles(0, x * 35 * amount));
  }
}

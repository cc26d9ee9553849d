// A straw dummy. It rocks when it is hit, falls at no health, and gets up again.
import type { Point } from "backlot";
import {
  type BufferGeometry,
  CapsuleGeometry,
  ConeGeometry,
  CylinderGeometry,
  Group,
  IcosahedronGeometry,
  type Line3,
  MathUtils,
  Mesh,
  MeshLambertMaterial,
  Vector3,
} from "three";
import type { Body } from "./engine/physics";
import { cylinder } from "./engine/shapes";
import { flatten, type Victim } from "./fight";
import { castShadows, type World } from "./world";

const CLOTHS = { sack: "#d2b184", leather: "#8a5a35", mail: "#9aa3ad" };

/** A row of data/dummies.json. Its schema is beside it. */
export interface DummyRow {
  health: number;
  secondsDown?: number;
  place: { x: number; z: number };
  cloth?: keyof typeof CLOTHS;
}

export class Dummy implements Victim {
  readonly at: Point;
  readonly radius = 0.35;
  health: number;
  private readonly model: Group;
  private readonly post?: Body;
  private readonly removeBar: () => void;
  /** Which way it leans, and by how many radians; and how fast that changes. */
  private readonly lean = new Vector3();
  private readonly swing = new Vector3();
  private readonly lastBlow = new Vector3();
  private secondsDown = 0;

  constructor(
    private readonly world: World,
    readonly row: DummyRow,
  ) {
    const place = new Vector3(row.place.x, 0, row.place.z);
    this.health = row.health;
    this.model = buildModel(CLOTHS[row.cloth ?? "sack"]);
    this.at = flatten(place);
    this.model.position.copy(place);
    world.scene.add(this.model);
    this.post = world.physics.add(cylinder(0.22, 1.2), place.clone().setY(0.6));
    this.removeBar = world.hud.addHealthBar(place.clone().setY(2.02), () => this.health / row.health);
  }

  remove(): void {
    this.model.removeFromParent();
    for (const { geometry, material } of this.model.children as Mesh<BufferGeometry, MeshLambertMaterial>[]) {
      geometry.dispose();
      material.dispose();
    }
    this.post?.remove();
    this.removeBar();
  }

  /** The combat has already lowered `health`. */
  takeHit(damage: number, direction: Vector3): void {
    this.lastBlow.copy(direction);
    this.swing.addScaledVector(direction, Math.min(4 + damage / 12, 9));
    if (damage > 0) this.world.hud.showDamage(this.model.position.clone().setY(2.1), damage);
  }

  /** `sight` goes from the camera to the hero. */
  update(seconds: number, sight: Line3): void {
    this.fadeIfInTheWay(sight, seconds);
    this.secondsDown = this.health > 0 ? 0 : this.secondsDown + seconds;
    if (this.secondsDown > (this.row.secondsDown ?? 3)) this.health = this.row.health;
    // A damped spring pulls it upright, or flat.
    const pull = this.lastBlow
      .clone()
      .multiplyScalar(this.health > 0 ? 0 : 1.45)
      .sub(this.lean);
    this.swing.addScaledVector(pull, 70 * seconds).multiplyScalar(1 - 6 * seconds);
    this.lean.addScaledVector(this.swing, seconds).clampLength(0, 1.45);
    this.model.quaternion.setFromAxisAngle(new Vector3(this.lean.z, 0, -this.lean.x).normalize(), this.lean.length());
  }

  private fadeIfInTheWay(sight: Line3, seconds: number): void {
    const head = this.model.position.clone().setY(1.5);
    const along = sight.closestPointToPointParameter(head, true);
    const opacity = along < 0.9 && sight.at(along, new Vector3()).distanceTo(head) < 0.8 ? 0.2 : 1;
    for (const { material } of this.model.children as Mesh<BufferGeometry, MeshLambertMaterial>[])
      material.opacity = MathUtils.damp(material.opacity, opacity, 10, seconds);
  }
}

function buildModel(sack: string): Group {
  const [wood, straw, red] = ["#7a5233", "#e3bb55", "#c8502a"];
  const disc = (radius: number, z: number) =>
    new CylinderGeometry(radius, radius, 0.03, 14).rotateX(Math.PI / 2).translate(0, 1.1, z);
  const hand = (side: number) =>
    new ConeGeometry(0.1, 0.24, 6).rotateZ((side * Math.PI) / 2).translate(side * 0.5, 1.3, 0);
  const parts: [string, BufferGeometry][] = [
    [wood, new CylinderGeometry(0.04, 0.05, 1.5, 6).translate(0, 0.75, 0)],
    [wood, new CylinderGeometry(0.03, 0.03, 1, 6).rotateZ(Math.PI / 2).translate(0, 1.3, 0)],
    [sack, new CapsuleGeometry(0.21, 0.34, 2, 7).translate(0, 1.08, 0)],
    [sack, new IcosahedronGeometry(0.15, 1).translate(0, 1.6, 0)],
    [straw, new ConeGeometry(0.27, 0.5, 9).translate(0, 0.82, 0)],
    [straw, new ConeGeometry(0.28, 0.17, 9).translate(0, 1.76, 0)],
    [straw, hand(1)],
    [straw, hand(-1)],
    [red, disc(0.17, -0.2)],
    ["#fff6e0", disc(0.115, -0.205)],
    [red, disc(0.055, -0.21)],
  ];
  const model = new Group();
  for (const [color, geometry] of parts)
    model.add(new Mesh(geometry, new MeshLambertMaterial({ color, flatShading: true, transparent: true })));
  castShadows(model);
  return model;
}

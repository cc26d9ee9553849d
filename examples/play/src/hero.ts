// The player's character. The game moves a body and sets the graph's inputs; graphs/fighter.graph does the rest.
import type { Character } from "backlot";
import { Figure } from "backlot/three";
import { MathUtils, Mesh, Object3D, Vector3 } from "three";
import type { Body } from "./engine/physics";
import { capsule, moved } from "./engine/shapes";
import type { Input } from "./input";
import { YARD_RADIUS } from "./scenery/landscape";
import { groundAt } from "./scenery/terrace";
import { castShadows, type World } from "./world";

/** In metres a second. They are the speeds at which the graph's `move` has its walk and its run. */
const WALK = 1.4;
const RUN = 4;
/** With the mass, this is how hard the hero can push a prop. */
const ACCELERATION = 16;
const MASS = 75;
/** In metres a second, and that again each second. */
const JUMP = 4.2;
const GRAVITY = 14;
const START = new Vector3(-2.4, 0, -6.4);
const UP = new Vector3(0, 1, 0);

/** Each weapon's id, and the posture in which it is put away. */
const STOWED = { sword: "sheathed", pistol: "holstered" } as const;
type Weapon = keyof typeof STOWED;

export class Hero {
  isAiming = false;
  isAirborne = false;
  /** Its speed upwards. The physics moves the body only along the ground. */
  private rise = 0;
  private readonly body: Body;
  private readonly feet = new Object3D();

  private constructor(
    private readonly world: World,
    readonly character: Character,
    readonly figure: Figure,
  ) {
    const shape = moved(capsule(0.3, 1.7), new Vector3(0, 0.88, 0));
    this.body = world.physics.add(shape, START, undefined, { mass: MASS, friction: 0, isUpright: true }) as Body;
    world.scene.add(figure);
    // A graph that lacks a weapon's set just keeps the one that it has.
    character.on("weapon", () => character.useSet(this.isArmed ? this.weapon : "mannequin"));
    this.hold("sword", STOWED.sword);
  }

  static async load(world: World): Promise<Hero> {
    const character = world.link.createCharacter({ id: "hero", graph: "fighter" });
    let hero: Hero | undefined;
    const figure = await Figure.load(character, {
      onModel: dress,
      followsRootMotion: false,
      findGround: ([x, , z]) => (hero?.isAirborne ? undefined : groundAt(x, z)),
    });
    hero = new Hero(world, character, figure);
    await figure.ready();
    return hero;
  }

  /** The character is asked each time, since a debugger can change its weapon too. */
  get weapon(): Weapon {
    return this.character.weapons[0]?.weapon === "pistol" ? "pistol" : "sword";
  }

  get isArmed(): boolean {
    const [held] = this.character.weapons;
    return held !== undefined && held.posture !== STOWED[this.weapon];
  }

  get facing(): Vector3 {
    return new Vector3(0, 0, 1).applyQuaternion(this.figure.quaternion);
  }

  /** `heading` is the camera's. */
  steer(input: Input, heading: number, seconds: number): void {
    const { character, body, figure } = this;
    if (character.isPaused) {
      body.velocity = new Vector3();
      return;
    }
    if (input.wasPressed("draw")) this.hold(this.weapon, this.isArmed ? STOWED[this.weapon] : undefined);
    if (input.wasPressed("swap")) this.hold(this.weapon === "sword" ? "pistol" : "sword");
    if (!this.isArmed && (input.wasPressed("attack") || input.wasPressed("aim"))) this.hold(this.weapon);
    if (input.wasPressed("wave")) character.set("greet");
    this.isAiming = input.isHeld("aim");

    this.leap(input, seconds);

    const pace = input.isHeld("run") ? RUN : WALK;
    const wanted = new Vector3(-input.move.x, 0, input.move.y).applyAxisAngle(UP, heading).multiplyScalar(pace);
    if (this.isAiming) this.turnTo(heading, seconds);
    else if (wanted.length() > 0) this.turnTo(Math.atan2(wanted.x, wanted.z), seconds);
    if (figure.position.length() > YARD_RADIUS && wanted.dot(figure.position) > 0)
      wanted.projectOnPlane(figure.position);

    // The graph gets the speed that the body really has, so the hero doesn't run on the spot against a wall.
    const velocity = body.velocity;
    const way = velocity.clone().applyAxisAngle(UP, -figure.rotation.y).divideScalar(WALK);
    character.set("speed", velocity.length());
    character.set("moveX", -way.x);
    character.set("moveZ", way.z);
    character.set("aiming", this.isAiming);
    // The body takes a moment to come round to the camera, and the aim offset makes up the difference.
    character.set("aimTurn", -this.turnLeft(heading) / (Math.PI / 4));
    character.set("airborne", this.isAirborne);
    character.set("mood", input.isHeld("wave"));
    body.velocity = velocity.add(wanted.sub(velocity).clampLength(0, ACCELERATION * seconds));
  }

  update(): void {
    this.body.place(this.feet);
    this.figure.position.setX(this.feet.position.x).setZ(this.feet.position.z);
  }

  /** On the ground it glides up and down a step, and the graph's `feet` keep each foot on its own level meanwhile. */
  private leap(input: Input, seconds: number): void {
    const { position } = this.figure;
    const floor = groundAt(position.x, position.z).point.y;
    if (!this.isAirborne && input.wasPressed("jump")) {
      this.character.set("jump");
      [this.isAirborne, this.rise] = [true, JUMP];
    }
    if (!this.isAirborne) {
      position.y = MathUtils.damp(position.y, floor, 10, seconds);
      return;
    }
    this.rise -= GRAVITY * seconds;
    position.y += this.rise * seconds;
    this.isAirborne = this.rise > 0 || position.y > floor;
    if (!this.isAirborne) position.y = floor;
  }

  /** The short way from where it faces to a heading, in radians. */
  private turnLeft(heading: number): number {
    return MathUtils.euclideanModulo(heading - this.figure.rotation.y + Math.PI, 2 * Math.PI) - Math.PI;
  }

  private turnTo(heading: number, seconds: number): void {
    this.figure.rotation.y += MathUtils.damp(0, this.turnLeft(heading), 12, seconds);
  }

  /** With no posture, it is held in its default one. An edit may have removed either, which must not stop the game. */
  private hold(weapon: Weapon, posture?: string): void {
    try {
      this.character.equip(weapon, { posture });
    } catch (fault) {
      this.world.hud.toast((fault as Error).message);
    }
  }
}

/** The play's actors are the same mannequin, so the hero gets a vest of another colour. */
function dress(model: Object3D): void {
  castShadows(model);
  model.traverse((part) => {
    if (part instanceof Mesh && part.material.name === "Vest") part.material.color.set("#2f7fe0");
  });
}

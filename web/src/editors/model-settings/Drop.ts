// Drops a model on Jolt, the engine that 3DAndreas uses. Y is up here.
import type JoltModule from "jolt-physics/wasm";
import type { Model } from "./rows";

export type Jolt = typeof JoltModule;
export type Ground = "ground" | "slope" | "water";

export interface DropSetting {
  model: Model;
  /** The corners of its collision, for the shape `model`: x, y and z of each. */
  points: number[];
  ground: Ground;
  /** Of its lowest point, above the ground or the water. */
  height: number;
  /** Turns the model's own axes so that its top is up: x, y, z, w. */
  upright: number[];
}

export const SLOPE = (20 * Math.PI) / 180;
export const WATER_DEPTH = 3;
const STEP = 1 / 120;
const GRAVITY = 9.81;
const MAP_FRICTION = 0.2;
const WATER_SPIN_DRAG = 0.05;
const [STILL, MOVING] = [0, 1];

export class Drop {
  /** Seconds since it was let go. */
  time = 0;
  /** How high its lowest point came after the first bounce, on level ground. */
  rebound?: number;
  private readonly world: JoltModule.JoltInterface;
  private readonly body: JoltModule.Body;
  private readonly floor: JoltModule.Body;
  /** What was made with `new`, which is outside the garbage collector's reach. */
  private readonly made: unknown[] = [];
  private readonly vectors: Record<"up" | "none" | "gravity" | "spin", JoltModule.Vec3>;
  private readonly surface: JoltModule.RVec3;
  private bounces = 0;
  private owed = 0;

  constructor(
    private readonly jolt: Jolt,
    private readonly setting: DropSetting,
  ) {
    this.vectors = {
      up: this.vector(0, 1, 0),
      none: this.vector(0, 0, 0),
      gravity: this.vector(0, -GRAVITY, 0),
      spin: this.vector(0, 0, 0),
    };
    this.surface = this.own(new jolt.RVec3(0, 0, 0));
    const shape = this.createShape();
    this.world = this.createWorld();
    this.floor = this.createFloor();
    this.body = this.createBody(shape);
  }

  private own<Made>(made: Made): Made {
    this.made.push(made);
    return made;
  }

  private vector(x = 0, y = 0, z = 0): JoltModule.Vec3 {
    return this.own(new this.jolt.Vec3(x, y, z));
  }

  private quaternion([x = 0, y = 0, z = 0, w = 1]: number[]): JoltModule.Quat {
    return this.own(new this.jolt.Quat(x, y, z, w));
  }

  private createWorld(): JoltModule.JoltInterface {
    const { jolt } = this;
    const pairs = new jolt.ObjectLayerPairFilterTable(2);
    pairs.EnableCollision(STILL, MOVING);
    const layers = new jolt.BroadPhaseLayerInterfaceTable(2, 2);
    for (const layer of [STILL, MOVING])
      layers.MapObjectToBroadPhaseLayer(layer, this.own(new jolt.BroadPhaseLayer(layer)));
    const settings = Object.assign(this.own(new jolt.JoltSettings()), {
      mMaxBodies: 8,
      mMaxBodyPairs: 64,
      mMaxContactConstraints: 64,
    });
    settings.mObjectLayerPairFilter = pairs;
    settings.mBroadPhaseLayerInterface = layers;
    settings.mObjectVsBroadPhaseLayerFilter = new jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 2, pairs, 2);
    const world = new jolt.JoltInterface(settings);
    // By default a body may sink 2 cm into another, which is all of a can's radius.
    const physics = world.GetPhysicsSystem().GetPhysicsSettings();
    physics.mPenetrationSlop = 0.002;
    world.GetPhysicsSystem().SetPhysicsSettings(physics);
    return world;
  }

  private createShape(): JoltModule.Shape {
    const { jolt, setting } = this;
    const { shape, radius, height, size, axis, offset } = setting.model;
    const [r, halves] = [radius.value ?? 0, (size.value ?? []).map((each) => each / 2)];
    let inner: JoltModule.ShapeSettings;
    if (shape.value === "sphere") inner = new jolt.SphereShapeSettings(r);
    else if (shape.value === "box") inner = new jolt.BoxShapeSettings(this.vector(...halves), 0);
    else if (shape.value === "cylinder") inner = new jolt.CylinderShapeSettings((height.value ?? 0) / 2, r, 0);
    else {
      const hull = Object.assign(new jolt.ConvexHullShapeSettings(), { mMaxConvexRadius: 0 });
      const point = this.vector();
      for (let at = 0; at < setting.points.length; at += 3) {
        point.Set(setting.points[at] ?? 0, setting.points[at + 1] ?? 0, setting.points[at + 2] ?? 0);
        hull.mPoints.push_back(point);
      }
      inner = hull;
    }
    const centre = shape.value === "model" ? [] : (offset.value ?? []);
    const rotation = shape.value === "cylinder" ? cylinderRotation(axis.value) : [];
    const result = this.own(
      new jolt.RotatedTranslatedShapeSettings(this.vector(...centre), this.quaternion(rotation), inner),
    ).Create();
    if (result.HasError()) throw new Error(`Jolt can't make this shape: ${result.GetError().c_str()}`);
    return result.Get();
  }

  private createFloor(): JoltModule.Body {
    const { jolt, setting } = this;
    const tilt = setting.ground === "slope" ? -SLOPE : 0;
    const place = this.own(
      new jolt.RVec3(Math.sin(tilt), -Math.cos(tilt) - (setting.ground === "water" ? WATER_DEPTH : 0), 0),
    );
    const slab = new jolt.BoxShape(this.vector(200, 1, 200), 0);
    const rotation = this.quaternion([0, 0, Math.sin(tilt / 2), Math.cos(tilt / 2)]);
    const settings = this.own(new jolt.BodyCreationSettings(slab, place, rotation, jolt.EMotionType_Static, STILL));
    settings.mFriction = MAP_FRICTION;
    const floor = this.bodies.CreateBody(settings);
    this.bodies.AddBody(floor.GetID(), jolt.EActivation_DontActivate);
    return floor;
  }

  private createBody(shape: JoltModule.Shape): JoltModule.Body {
    const { jolt } = this;
    const { model, upright, height } = this.setting;
    const settings = this.own(
      new jolt.BodyCreationSettings(shape, this.surface, this.quaternion(upright), jolt.EMotionType_Dynamic, MOVING),
    );
    Object.assign(settings, {
      mFriction: model.friction.value,
      mRestitution: model.bounce.value,
      mLinearDamping: model.linear_damping.value,
      mAngularDamping: model.angular_damping.value,
      mMotionQuality: jolt.EMotionQuality_LinearCast,
      mMaxAngularVelocity: 400,
      mOverrideMassProperties: jolt.EOverrideMassProperties_CalculateInertia,
    });
    settings.mMassPropertiesOverride.mMass = model.mass.value ?? 1;
    const body = this.bodies.CreateBody(settings);
    const lift = height - body.GetWorldSpaceBounds().mMin.GetY();
    this.bodies.SetPosition(body.GetID(), this.own(new jolt.RVec3(0, lift, 0)), jolt.EActivation_DontActivate);
    this.bodies.AddBody(body.GetID(), jolt.EActivation_Activate);
    return body;
  }

  private get bodies(): JoltModule.BodyInterface {
    return this.world.GetPhysicsSystem().GetBodyInterface();
  }

  get position(): number[] {
    const at = this.body.GetPosition();
    return [at.GetX(), at.GetY(), at.GetZ()];
  }

  get rotation(): number[] {
    const rotation = this.body.GetRotation();
    return [rotation.GetX(), rotation.GetY(), rotation.GetZ(), rotation.GetW()];
  }

  get speed(): number {
    return this.body.GetLinearVelocity().Length();
  }

  get lowest(): number {
    return this.body.GetWorldSpaceBounds().mMin.GetY();
  }

  get isAtRest(): boolean {
    return !this.body.IsActive();
  }

  advance(seconds: number): void {
    for (this.owed += seconds; this.owed >= STEP && !this.isAtRest; this.owed -= STEP) this.step();
  }

  private step(): void {
    const { model, ground } = this.setting;
    const { up, none, gravity } = this.vectors;
    if (ground === "water")
      this.body.ApplyBuoyancyImpulse(
        this.surface,
        up,
        model.buoyancy.value ?? 0,
        model.drag.value ?? 0,
        WATER_SPIN_DRAG,
        none,
        gravity,
        STEP,
      );
    const wasFalling = this.body.GetLinearVelocity().GetY() < 0;
    this.world.Step(STEP, 1);
    this.time += STEP;
    if (this.world.GetPhysicsSystem().WereBodiesInContact(this.body.GetID(), this.floor.GetID())) this.resistRolling();
    if (wasFalling && this.body.GetLinearVelocity().GetY() >= 0) this.bounces++;
    if (ground === "ground" && this.bounces === 1) this.rebound = Math.max(this.rebound ?? 0, this.lowest);
  }

  /** Jolt has no rolling friction. This takes the setting as the share of gravity by which a rolling thing slows. */
  private resistRolling(): void {
    const { rolling_friction: friction, radius } = this.setting.model;
    const spin = this.body.GetAngularVelocity();
    const loss = ((friction.value ?? 0) * GRAVITY * STEP) / Math.max(radius.value ?? 0.5, 0.01);
    const kept = Math.max(1 - loss / (spin.Length() || 1), 0);
    this.vectors.spin.Set(spin.GetX() * kept, spin.GetY() * kept, spin.GetZ() * kept);
    this.body.SetAngularVelocity(this.vectors.spin);
  }

  dispose(): void {
    for (const made of [this.world, ...this.made]) this.jolt.destroy(made);
  }
}

/** From a cylinder that lies along Y to one along `axis`: x, y, z, w. */
export function cylinderRotation(axis: string | null): number[] {
  return axis === "x"
    ? [0, 0, Math.SQRT1_2, Math.SQRT1_2]
    : axis === "y"
      ? [0, 0, 0, 1]
      : [Math.SQRT1_2, 0, 0, Math.SQRT1_2];
}

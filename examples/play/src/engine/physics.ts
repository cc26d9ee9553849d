// Rigid bodies, on Jolt. Nothing here is Backlot's: your engine has its own.
import binary from "jolt-physics/jolt-physics.wasm.wasm?url";
import startJolt from "jolt-physics/wasm";
import { type Object3D, Quaternion, Vector3 } from "three";

export const jolt = await startJolt({ locateFile: () => binary });

export type Shape = startJolt.ShapeSettings;
type Settings = startJolt.BodyCreationSettings;

export interface BodyOptions {
  /** In kilograms. A body with none never moves. */
  mass?: number;
  friction?: number;
  bounce?: number;
  linearDamping?: number;
  angularDamping?: number;
  /** It slides about at one height, and never turns or falls. */
  isUpright?: boolean;
}

const [STILL, MOVING] = [0, 1];
/** The friction that model settings take the ground to have. */
const MAP_FRICTION = 0.2;

// What Jolt makes is out of the garbage collector's reach, so arguments go through these.
const scratch = { vector: new jolt.Vec3(), place: new jolt.RVec3(), rotation: new jolt.Quat() };

/** Each of these three is valid until it is next called. */
export function toVector({ x, y, z }: Vector3): startJolt.Vec3 {
  scratch.vector.Set(x, y, z);
  return scratch.vector;
}
function toPlace({ x, y, z }: Vector3): startJolt.RVec3 {
  scratch.place.Set(x, y, z);
  return scratch.place;
}
export function toRotation({ x, y, z, w }: Quaternion): startJolt.Quat {
  scratch.rotation.Set(x, y, z, w);
  return scratch.rotation;
}
const fromVector = (vector: startJolt.Vec3 | startJolt.RVec3) =>
  new Vector3(vector.GetX(), vector.GetY(), vector.GetZ());

export class Body {
  constructor(
    private readonly bodies: startJolt.BodyInterface,
    private readonly body: startJolt.Body,
  ) {}

  get velocity(): Vector3 {
    return fromVector(this.body.GetLinearVelocity());
  }
  set velocity(value: Vector3) {
    this.bodies.SetLinearVelocity(this.body.GetID(), toVector(value));
  }

  get spin(): Vector3 {
    return fromVector(this.body.GetAngularVelocity());
  }
  set spin(value: Vector3) {
    this.body.SetAngularVelocityClamped(toVector(value));
  }

  /** `impulse` is in newton seconds, and `at` in the world. */
  push(impulse: Vector3, at: Vector3): void {
    this.bodies.AddImpulse(this.body.GetID(), toVector(impulse), toPlace(at));
  }

  /** Puts an object where the body is. */
  place(object: Object3D): void {
    object.position.copy(fromVector(this.body.GetPosition()));
    const rotation = this.body.GetRotation();
    object.quaternion.set(rotation.GetX(), rotation.GetY(), rotation.GetZ(), rotation.GetW());
  }

  remove(): void {
    this.bodies.RemoveBody(this.body.GetID());
    this.bodies.DestroyBody(this.body.GetID());
  }
}

export class Physics {
  private readonly world = createWorld();
  private readonly system = this.world.GetPhysicsSystem();
  private readonly ray = new jolt.RRayCast();
  private readonly nearest = new jolt.CastRayClosestHitCollisionCollector();
  private readonly raySettings = new jolt.RayCastSettings();
  private readonly sceneryOnly = [
    new jolt.BroadPhaseLayerFilter(),
    new jolt.SpecifiedObjectLayerFilter(STILL),
    new jolt.BodyFilter(),
    new jolt.ShapeFilter(),
  ] as const;

  /** It takes the shape over. Gives nothing when Jolt can't make it, as with a hull that has no inside. */
  add(shape: Shape, position: Vector3, rotation = new Quaternion(), options: BodyOptions = {}): Body | undefined {
    const made = shape.Create();
    const bodies = this.system.GetBodyInterface();
    let body: startJolt.Body | undefined;
    if (made.IsValid()) {
      const [motion, layer] = options.mass ? [jolt.EMotionType_Dynamic, MOVING] : [jolt.EMotionType_Static, STILL];
      const settings = new jolt.BodyCreationSettings(
        made.Get(),
        toPlace(position),
        toRotation(rotation),
        motion,
        layer,
      );
      configure(settings, options);
      body = bodies.CreateBody(settings);
      bodies.AddBody(body.GetID(), jolt.EActivation_Activate);
      jolt.destroy(settings);
    }
    made.Clear();
    jolt.destroy(shape);
    return body && new Body(bodies, body);
  }

  /** How far a ray goes before it meets a body that never moves, up to `most`. */
  distanceToScenery(from: Vector3, direction: Vector3, most: number): number {
    this.ray.mOrigin = toPlace(from);
    this.ray.mDirection = toVector(direction.clone().multiplyScalar(most));
    this.nearest.Reset();
    this.system.GetNarrowPhaseQuery().CastRay(this.ray, this.raySettings, this.nearest, ...this.sceneryOnly);
    return this.nearest.HadHit() ? this.nearest.mHit.mFraction * most : most;
  }

  update(seconds: number): void {
    this.world.Step(seconds, 1);
  }
}

function configure(settings: Settings, options: BodyOptions): void {
  settings.mFriction = options.friction ?? MAP_FRICTION;
  settings.mRestitution = options.bounce ?? 0;
  settings.mLinearDamping = options.linearDamping ?? 0;
  settings.mAngularDamping = options.angularDamping ?? 0;
  if (!options.mass) return;
  settings.mMotionQuality = jolt.EMotionQuality_LinearCast;
  settings.mOverrideMassProperties = jolt.EOverrideMassProperties_CalculateInertia;
  settings.mMassPropertiesOverride.mMass = options.mass;
  if (options.isUpright) settings.mAllowedDOFs = jolt.EAllowedDOFs_TranslationX | jolt.EAllowedDOFs_TranslationZ;
}

function createWorld(): startJolt.JoltInterface {
  const pairs = new jolt.ObjectLayerPairFilterTable(2);
  pairs.EnableCollision(STILL, MOVING);
  pairs.EnableCollision(MOVING, MOVING);
  const layers = new jolt.BroadPhaseLayerInterfaceTable(2, 2);
  for (const layer of [STILL, MOVING]) layers.MapObjectToBroadPhaseLayer(layer, new jolt.BroadPhaseLayer(layer));
  const settings = new jolt.JoltSettings();
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 2, pairs, 2);
  return new jolt.JoltInterface(settings);
}

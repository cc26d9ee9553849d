// Things to knock about. scriptfiles/3dandreas/models.json gives each its shape, mass, friction and bounce.
import type { Point, Schemas } from "backlot";
import { Prop } from "backlot/three";
import { Group, Vector3 } from "three";
import type { Body } from "./engine/physics";
import { box } from "./engine/shapes";
import { flatten, type Victim } from "./fight";
import { discard, drawParts, shapeOf } from "./prop-shapes";
import { castShadows, type World } from "./world";

/** A model's id, and where its origin starts. */
// biome-ignore format: one group a line
const PLACES: [id: number, x: number, y: number, z: number][] = [
  [9001, 2.6, 0.4, -3.2], [9001, 3.5, 0.4, -3.1], [9001, 3.05, 1.2, -3.15],
  [9003, 2.3, 0.45, -1.5], [9003, 3, 0.45, -1.1],
  [9011, 2.2, 0, -4.8], [9011, 2.25, 0.4, -4.8], [9002, -0.9, 0.12, -5.6],
  [9010, 1.5, 0, -6.2], [9010, 1.5, 0, -7.4],
  [9009, -5.6, 0, -2.2], [9009, -6.7, 0, -2.3], [9009, -6.1, 0.45, -2.25],
  [9007, 4.8, 0, -5.2], [-1001, 4.5, 0.5, -5.2], [-1001, 5, 0.5, -5.2], [9008, 6.2, 0, -3.2],
];

/** A blow's impulse in newton seconds, for each point of damage. */
const IMPULSE = 4;
const FASTEST = 11;
const GRAVITY = 9.81;

class Obstacle extends Group implements Victim {
  health = Number.MAX_VALUE;
  radius = 0;
  private settings?: Schemas["Model"];
  private body?: Body;
  /** It is drawn from a model file, or else from the parts that the settings list. */
  private readonly file: Prop;
  private parts?: Group;

  constructor(
    private readonly world: World,
    readonly modelId: number,
  ) {
    super();
    this.file = new Prop(world.link, { onModel: () => this.rebuild() });
    this.add(this.file);
  }

  get at(): Point {
    return flatten(this.position);
  }

  get mass(): number {
    return this.settings?.mass.value ?? 1;
  }

  /** Takes new settings where it lies. With none, it leaves the game until they are back. */
  async use(settings: Schemas["Model"] | undefined): Promise<void> {
    if (JSON.stringify(settings) === JSON.stringify(this.settings)) return;
    this.settings = settings;
    const path = settings?.geometry?.file ?? null;
    if (this.parts) discard(this.parts);
    this.parts = settings && !path ? drawParts(settings) : undefined;
    if (this.parts) this.add(this.parts);
    await this.file.show(path);
    this.rebuild();
  }

  private rebuild(): void {
    const { settings } = this;
    const model = this.parts ?? this.file.model;
    const velocity = this.body?.velocity;
    this.body?.remove();
    this.body = undefined;
    if (!settings || !model) return;
    castShadows(model);
    const { shape, radius } = shapeOf(settings, model);
    this.radius = radius;
    this.body = this.world.physics.add(shape, this.position, this.quaternion, {
      mass: this.mass,
      friction: settings.friction.value ?? undefined,
      bounce: settings.bounce.value ?? undefined,
      linearDamping: settings.linear_damping.value ?? undefined,
      angularDamping: settings.angular_damping.value ?? undefined,
    });
    if (this.body && velocity) this.body.velocity = velocity;
  }

  takeHit(damage: number, direction: Vector3): void {
    const impulse = direction
      .clone()
      .setY(0.5)
      .setLength(Math.min(IMPULSE * damage, FASTEST * this.mass));
    this.body?.push(impulse, new Vector3(0, 0.3 * this.radius, 0).add(this.position));
  }

  update(seconds: number): void {
    const { body, settings } = this;
    body?.place(this);
    // Jolt has no rolling friction.
    const loss = ((settings?.rolling_friction.value ?? 0) * GRAVITY * seconds) / this.radius;
    if (body && loss > 0) body.spin = body.spin.clampLength(0, Math.max(body.spin.length() - loss, 0));
  }
}

export class Props {
  readonly all: Obstacle[];

  private constructor(private readonly world: World) {
    this.all = PLACES.map(([id, ...place]) => {
      const prop = new Obstacle(world, id);
      prop.position.fromArray(place);
      return prop;
    });
    world.scene.add(...this.all);
    world.physics.add(box(new Vector3(400, 2, 400)), new Vector3(0, -1, 0));
  }

  static async load(world: World): Promise<Props> {
    const props = new Props(world);
    world.link.on("edit", () => props.readSettings());
    await props.readSettings();
    return props;
  }

  update(seconds: number): void {
    for (const prop of this.all) prop.update(seconds);
  }

  private async readSettings(): Promise<void> {
    const { project } = this.world.link;
    const models = project.paths("model-settings").flatMap((path) => project.models(path));
    // The link logs a model that it can't show.
    await Promise.allSettled(this.all.map((prop) => prop.use(models.find(({ id }) => id === prop.modelId))));
  }
}

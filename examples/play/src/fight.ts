// Attacks. configs/weapons.json says how far they reach, how they fly and what damage they do.
import type { Combat, Entity, Point, Schemas, Target } from "backlot";
import { type Camera, Line3, Vector3 } from "three";
import { BladeTrail } from "./blade-trail";
import { Dummy, type DummyRow } from "./dummy";
import { Sparks } from "./engine/sparks";
import type { Hero } from "./hero";
import type { Input } from "./input";
import type { Props } from "./props";
import type { World } from "./world";

export interface Victim extends Target {
  /** `direction` is level, and 1 long. */
  takeHit(damage: number, direction: Vector3): void;
}

const ARSENAL = "weapons";
const DUMMIES = "data/dummies.json";

/** An arsenal's world is flat. Here it is the ground as seen from above, at the height of the chest. */
export const flatten = ({ x, z }: Vector3): Point => [x, -z];
const raise = ([x, y]: Point): Vector3 => new Vector3(x, 1.15, -y);

const idOf = ({ attack, sequence }: Entity): string => `${attack} ${sequence}`;

export class Fight {
  dummies: Dummy[] = [];
  readonly combat: Combat<Victim>;
  private readonly sparks = new Sparks();
  private readonly bladeTrail: BladeTrail;
  private weapons: Schemas["ResolvedArsenal"]["weapons"];

  constructor(
    private readonly world: World,
    private readonly hero: Hero,
    private readonly props: Props,
    private readonly bystanders: Victim[],
  ) {
    this.bladeTrail = new BladeTrail(hero);
    world.scene.add(this.sparks, this.bladeTrail);
    this.weapons = this.readWeapons();
    this.placeDummies();
    this.combat = world.link.createCombat<Victim>(ARSENAL);
    const loopsOf = new Map<string, AbortController>();
    this.combat.on("sound", ({ entity, path, loops }) => {
      if (loops) loopsOf.set(idOf(entity), new AbortController());
      if (path) world.sounds.play(path, loops ? loopsOf.get(idOf(entity))?.signal : undefined, loops);
    });
    this.combat.on("ended", ({ entity }) => {
      loopsOf.get(idOf(entity))?.abort();
      loopsOf.delete(idOf(entity));
    });
    this.combat.on("exploded", ({ entity, radius }) => {
      this.sparks.burst(raise(entity.at), "#ff9b3d", 90, 3 * radius, 0.1);
      if (raise(entity.at).distanceTo(raise(flatten(hero.figure.position))) < 2 * radius) hero.character.set("hurt");
    });
    this.combat.on("hit", ({ entity, target, damage, by }) => {
      const from = by === "explosion" ? entity.at : flatten(hero.figure.position);
      target.takeHit(damage, raise(target.at).sub(raise(from)).normalize());
      if (target instanceof Dummy) this.sparks.burst(raise(target.at), "#ffd45e", 30, 4);
    });
    // The graph says when the blade lands, so moving its event `hit` moves the damage.
    hero.character.on("event", ({ name }) => name === "hit" && this.strike("melee"));
    world.link.on("edit", ({ paths }) => {
      this.weapons = this.readWeapons();
      if (paths.includes(DUMMIES)) this.placeDummies();
    });
  }

  private get slot(): string {
    return this.hero.weapon === "pistol" ? "ranged" : "melee";
  }

  private get cursor(): Point {
    return flatten(this.hero.facing.multiplyScalar(6).add(this.hero.figure.position));
  }

  steer(input: Input): void {
    const { combat, hero, slot } = this;
    const choices = this.weapons.filter(({ slotType }) => slotType === slot);
    const current = choices.findIndex(({ key }) => key === combat.state.slots[slot]?.weapon);
    const next = choices[(current + 1) % choices.length];
    if (next && (current < 0 || input.wasPressed("next"))) combat.give(next.key);
    if (!input.wasPressed("attack") || hero.character.isPaused) return;
    if (slot === "ranged" && hero.isAiming) this.strike(slot);
    else hero.character.set("attack");
  }

  update(seconds: number, camera: Camera): void {
    const { combat, slot } = this;
    combat.targets = [...this.dummies, ...this.props.all, ...this.bystanders];
    combat.move(flatten(this.hero.figure.position));
    combat.aim(this.cursor);
    combat.update(seconds);
    const { entities, slots, reloading } = combat.state;
    for (const entity of entities) this.trail(entity);
    const sight = new Line3(camera.position, this.hero.figure.position.clone().setY(1.5));
    for (const dummy of this.dummies) dummy.update(seconds, sight);
    this.sparks.update(seconds);
    this.bladeTrail.update(seconds);

    const weapon = this.weapons.find(({ key }) => key === slots[slot]?.weapon);
    const figures = [`${weapon?.damage || weapon?.attack.explosionDamage} damage`];
    if (weapon?.ammoUse) figures.push(reloading ? "reloading" : `${slots[slot]?.ammo} ammo`);
    this.world.hud.showWeapon(weapon ? (weapon.name ?? weapon.key) : "", figures.join(" · "));
  }

  /** One for each row of the game's own table. A dummy whose row is the same stays as it is. */
  private placeDummies(): void {
    const { project } = this.world.link;
    const { $schema: _, ...rows } = project.paths("data").includes(DUMMIES)
      ? project.data<Record<string, DummyRow>>(DUMMIES)
      : {};
    const old = new Set(this.dummies);
    this.dummies = Object.values(rows).map((row) => {
      const same = [...old].find((dummy) => JSON.stringify(dummy.row) === JSON.stringify(row));
      return same && old.delete(same) ? same : new Dummy(this.world, row);
    });
    for (const dummy of old) dummy.remove();
  }

  private strike(slot: string): void {
    this.combat.equip(slot);
    if (this.combat.attack(this.cursor) === "ammo") this.combat.reload();
  }

  private trail({ weapon, at }: Entity): void {
    const { imageScale = 1, attack } = this.weapons.find(({ key }) => key === weapon) ?? {};
    const isBlade = /swing/i.test(attack?.controller ?? "");
    this.sparks.burst(raise(at), isBlade ? "#ffffff" : "#ffb454", 2, 0.4, imageScale * (isBlade ? 0.03 : 0.2));
  }

  /** What a look-up gives is a copy, so it is read again after each edit. With the file gone, there are none. */
  private readWeapons() {
    const { project } = this.world.link;
    return project.paths("arsenals").includes("configs/weapons.json") ? project.arsenal(ARSENAL).weapons : [];
  }
}

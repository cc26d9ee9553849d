// Draws one tick of a simulation. World units have +Y up.
import type { Schemas } from "../../api/client";
import { round } from "../../ui/format";
import { colour } from "../../ui/theme";
import { type Result, TARGET_HEALTH, TICKS_A_SECOND } from "./RangeSimulation";
import { drawRegion, type Sprites } from "./sprites";

type Context = CanvasRenderingContext2D;
type Point = number[];

export interface Picture {
  result: Result;
  tick: number;
  cursor: Point;
  weapon: Schemas["ArsenalWeapon"];
  sprites?: Sprites;
}

/** The pixels in a world unit, and where the origin is. */
export function viewOf({ clientWidth, clientHeight }: HTMLElement): { unit: number; x: number; y: number } {
  const unit = Math.min(clientWidth / 17, clientHeight / 7.5);
  return { unit, x: clientWidth / 2 - 4.5 * unit, y: clientHeight / 2 };
}

function circle(context: Context, [x = 0, y = 0]: Point, radius: number, name: string, alpha: number): void {
  Object.assign(context, { fillStyle: colour(name), strokeStyle: colour(name), globalAlpha: alpha });
  context.beginPath();
  context.arc(x, -y, Math.max(radius, 0), 0, 2 * Math.PI);
  context.fill();
  context.globalAlpha = Math.min(alpha * 3, 1);
  context.stroke();
}

function line(context: Context, points: Point[], name: string, alpha: number): void {
  Object.assign(context, { strokeStyle: colour(name), globalAlpha: alpha });
  context.beginPath();
  for (const [x = 0, y = 0] of points) context.lineTo(x, -y);
  context.stroke();
}

function label(context: Context, [x = 0, y = 0]: Point, text: string, name: string, alpha = 1): void {
  context.save();
  context.translate(x, -y);
  context.scale(context.lineWidth, context.lineWidth);
  Object.assign(context, {
    fillStyle: colour(name),
    globalAlpha: alpha,
    font: "600 9px Geist, sans-serif",
    textAlign: "center",
    textBaseline: "middle",
  });
  context.fillText(text, 0, 0);
  context.restore();
}

function drawEntities(context: Context, { result, tick, weapon, sprites }: Picture): void {
  const latest = result.attacks.findLast((attack) => attack.accepted && attack.tick <= tick);
  for (const attack of result.attacks)
    for (const { delay, path, frames, spriteRotation } of attack.entities) {
      const age = tick - attack.tick - delay;
      // The last attack's paths stay, to be looked at.
      if (age >= 0 && (age < path.length || attack === latest)) line(context, path.slice(0, age + 1), "accent", 0.5);
      const at = path[age];
      if (!at) continue;
      circle(context, at, weapon.attack.radius, "accent", sprites?.pages[0] ? 0.05 : 0.35);
      context.save();
      context.globalAlpha = 1;
      context.translate(at[0] ?? 0, -(at[1] ?? 0));
      context.rotate((-(spriteRotation?.[age] ?? 0) * Math.PI) / 180);
      if (sprites) drawRegion(context, sprites, frames?.[age] ?? -1, weapon.imageScale);
      context.restore();
    }
}

function drawTargets(context: Context, { result, tick }: Picture): void {
  const hits = result.hits.filter((hit) => hit.tick <= tick);
  for (const { id, at, radius } of result.targets) {
    const own = hits.filter(({ target }) => target === id);
    const isDown = (own.at(-1)?.health ?? 1) <= 0;
    circle(context, at, radius, isDown ? "dim" : "error", isDown ? 0.08 : 0.2);
    label(
      context,
      at,
      isDown ? "down" : String(round(own.at(-1)?.health ?? TARGET_HEALTH, 0)),
      isDown ? "dim" : "text",
    );
    for (const hit of own.filter((each) => tick - each.tick < 40)) {
      const age = (tick - hit.tick) / 40;
      label(
        context,
        [at[0] ?? 0, (at[1] ?? 0) + radius + 0.2 + age * 0.6],
        `−${round(hit.damage, 1)}`,
        "accent",
        1 - age,
      );
    }
  }
}

function drawPlayer(context: Context, { result, tick, cursor: [x = 0, y = 0], weapon, sprites }: Picture): void {
  const [px = 0, py = 0] = result.states[tick]?.player ?? [];
  const aim = Math.atan2(y - py, x - px);
  circle(context, [px, py], 0.3, "info", 0.5);
  line(
    context,
    [
      [px, py],
      [px + 0.55 * Math.cos(aim), py + 0.55 * Math.sin(aim)],
    ],
    "info",
    1,
  );
  const size = weapon.staticImageScale * 0.6;
  if (sprites?.held)
    context.drawImage(sprites.held, px + 0.1, -py - size / 2, size, (size * sprites.held.height) / sprites.held.width);
  line(
    context,
    [
      [x - 0.2, y],
      [x + 0.2, y],
    ],
    "text",
    0.8,
  );
  line(
    context,
    [
      [x, y - 0.2],
      [x, y + 0.2],
    ],
    "text",
    0.8,
  );
}

export function draw(canvas: HTMLCanvasElement, picture: Picture): void {
  const context = canvas.getContext("2d");
  const { unit, x, y } = viewOf(canvas);
  if (!context || unit <= 0) return;
  Object.assign(canvas, {
    width: canvas.clientWidth * devicePixelRatio,
    height: canvas.clientHeight * devicePixelRatio,
  });
  context.setTransform(
    unit * devicePixelRatio,
    0,
    0,
    unit * devicePixelRatio,
    x * devicePixelRatio,
    y * devicePixelRatio,
  );
  Object.assign(context, { lineWidth: 1.3 / unit, imageSmoothingEnabled: false });
  for (let at = -30; at <= 30; at++) {
    line(
      context,
      [
        [at, -30],
        [at, 30],
      ],
      "edge",
      at % 5 ? 0.2 : 0.55,
    );
    line(
      context,
      [
        [-30, at],
        [30, at],
      ],
      "edge",
      at % 5 ? 0.2 : 0.55,
    );
  }
  drawTargets(context, picture);
  drawPlayer(context, picture);
  drawEntities(context, picture);
  for (const { tick, at, radius, seconds } of picture.result.explosions) {
    const age = (picture.tick - tick) / Math.max(seconds * TICKS_A_SECOND, 1);
    if (age >= 0 && age < 1.5) circle(context, at, radius * Math.min(age, 1), "warning", 0.3 * (1 - age / 1.5));
  }
}

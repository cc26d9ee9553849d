// The clips, each a function from a phase to a pose. The left foot lands at phase 0 in every gait, so they blend.
import { CubicInterpolant, MathUtils } from "three";
import { angles, Pose } from "./pose";
import { SIDES, type Triple, vector } from "./skeleton";

export interface Motion {
  seconds: number;
  pose(phase: number): Pose;
  /** Metres a second at which the feet don't slide. */
  speed?: number;
}

const [LEFT, RIGHT] = SIDES;
const { lerp, smoothstep } = MathUtils;
const sine = (turns: number) => Math.sin(2 * Math.PI * turns);
const cosine = (turns: number) => Math.cos(2 * Math.PI * turns);

/** A smooth curve through values at these phases. */
function curve(phases: number[], values: Triple[]) {
  const spline = new CubicInterpolant(Float64Array.from(phases), Float64Array.from(values.flat()), 3);
  return (phase: number) => vector(0, 0, 0).fromArray(spline.evaluate(phase));
}

/** The right hand is closed, for a weapon. */
function start() {
  const pose = new Pose();
  pose.grip(LEFT, 0.3);
  pose.grip(RIGHT, 1);
  return pose;
}

function stand({ sway = 0, breath = 0, crouch = 0, twist = 0, lean = 0 }) {
  const pose = start();
  pose.hips.add(vector(0.014 * sway, -0.012 - crouch, 0));
  pose.set("hips", angles(0, twist * 0.4, 1.5 * sway));
  pose.bend(1 + lean - 1.5 * breath, twist * 0.6, -2.2 * sway);
  pose.look(lean * 0.4 - breath, 3 * sway);
  for (const side of SIDES) {
    pose.step(side, vector(0.125 * side.x, 0, 0.025 * side.x), 9 * side.x);
    pose.hang(side, -4 + breath, 16 + 2 * breath, 9 + breath);
  }
  return pose;
}

interface Gait {
  seconds: number;
  speed: number;
  /** Of travel and of the hips, in degrees to the left. */
  heading: number;
  hips: number;
  /** The share of the cycle for which a foot is down, and the share of its sweep that lies ahead of the hips. */
  stance: number;
  ahead: number;
  lift: number;
  /** The foot's pitch as it lands and as it leaves. */
  roll: readonly [number, number];
  crouch: number;
  bob: number;
  /** The phase at which the hips are lowest. */
  lowest: number;
  lean: number;
  swing: number;
  elbow: number;
}

function footAt({ seconds, speed, stance, ahead, lift, roll }: Gait, phase: number) {
  const sweep = speed * seconds * stance;
  if (phase < stance) {
    const t = phase / stance;
    const pitch = roll[0] * (1 - smoothstep(t, 0, 0.22)) + roll[1] * Math.max(0, (t - 0.55) / 0.45) ** 2;
    return { along: sweep * (ahead - t), height: 0, pitch, toeBend: 1 };
  }
  const t = (phase - stance) / (1 - stance);
  // It leaves and lands still moving backwards, as the ground does.
  const carry = 0.5 * speed * seconds * (1 - stance) * t * (1 - t) * (1 - t * 1.6);
  return {
    along: sweep * (ahead - 1 + smoothstep(t, 0, 1)) - carry,
    height: lift * Math.sin(Math.PI * t ** 0.85),
    pitch: lerp(roll[1], roll[0], smoothstep(t, 0.1, 0.95)),
    toeBend: 1 - smoothstep(t, 0, 0.35),
  };
}

function walking(gait: Gait): Motion {
  const travel = vector(0, 0, 1).applyQuaternion(angles(0, gait.heading));
  const pose = (phase: number) => {
    const result = start();
    const stride = cosine(phase + gait.lowest - 0.05) * Math.sign(travel.z + 0.5);
    result.hips.add(vector(0.016 * sine(phase), -gait.crouch - gait.bob * cosine(2 * (phase - gait.lowest)), 0));
    result.set("hips", angles(gait.lean * 0.5, gait.hips - 7 * stride, 2.5 * sine(phase)));
    result.bend(gait.lean * 0.5, 12 * stride - gait.hips * 0.85, -3 * sine(phase));
    result.look(gait.lean * 0.3);
    for (const side of SIDES) {
      const foot = footAt(gait, (phase + (side === LEFT ? 0 : 0.5)) % 1);
      const place = vector(0.088 * side.x, foot.height, 0).applyQuaternion(angles(0, gait.hips));
      const yaw = gait.hips * 1.25 + 4 * side.x;
      result.step(side, place.addScaledVector(travel, foot.along), yaw, foot.pitch, foot.toeBend);
      const swing = -stride * side.x * gait.swing;
      result.hang(side, swing - gait.elbow * 0.18, gait.elbow + swing * 0.45);
    }
    return result;
  };
  return { seconds: gait.seconds, speed: gait.speed, pose };
}

// biome-ignore format: a table
const WALK: Gait = {
  seconds: 1, speed: 1.4, heading: 0, hips: 0, stance: 0.58, ahead: 0.39, lift: 0.045, roll: [-18, 52],
  crouch: 0.034, bob: 0.02, lowest: 0.02, lean: 4, swing: 20, elbow: 22,
};
// biome-ignore format: a table
const RUN: Gait = {
  ...WALK, seconds: 0.7, speed: 4, stance: 0.28, ahead: 0.36, lift: 0.26, roll: [-6, 58],
  crouch: 0.05, bob: 0.032, lowest: 0.12, lean: 13, swing: 38, elbow: 85,
};
// Steps to the side and backwards are shorter and quicker, so that a gait has one speed whichever way it goes.
const SIDEWAYS: Partial<Gait> = { ahead: 0.45, roll: [-8, 28], bob: 0.012, swing: 8, lean: 4 };
const BACKWARDS: Partial<Gait> = { ahead: 0.58, roll: [30, -10], bob: 0.014, swing: 12, lean: 2 };

/** A gait's eight clips, such as `walk`, `walkLeft` and `walkBackLeft`. */
function eightWays<Name extends string>(name: Name, gait: Gait, shortSeconds: number) {
  const [aside, back] = [SIDEWAYS, BACKWARDS].map((way) => ({ ...gait, ...way, seconds: shortSeconds }));
  const turned = SIDES.flatMap(({ Side, x }) => [
    [`${name}Ahead${Side}`, walking({ ...gait, heading: 45 * x, hips: 28 * x })],
    [`${name}${Side}`, walking({ ...aside, heading: 90 * x, hips: 48 * x } as Gait)],
    [`${name}Back${Side}`, walking({ ...back, heading: 135 * x, hips: -20 * x } as Gait)],
  ]);
  const straight = [
    [name, walking(gait)],
    [`${name}Back`, walking({ ...back, heading: 180 } as Gait)],
  ];
  return Object.fromEntries([...straight, ...turned]) as Record<Name, Motion>;
}

const HANGING = { wrist: [-0.08, -0.505, 0.04], elbow: [-0.2, 0, -1], thumb: [0, 0.2, 1] } as const;

/** Key poses of the right arm: a phase, the wrist from the shoulder, where the elbow points, where the thumb does. */
function armPath(keys: (readonly [number, Triple, Triple, Triple])[]) {
  const { wrist, elbow, thumb } = HANGING;
  const all = [[0, wrist, elbow, thumb] as const, ...keys, [1, wrist, elbow, thumb] as const];
  const phases = all.map((key) => key[0]);
  const part = (index: 1 | 2 | 3) =>
    curve(
      phases,
      all.map((key) => key[index]),
    );
  const [wristAt, elbowAt, thumbAt] = [part(1), part(2), part(3)];
  return (phase: number) => [wristAt(phase), elbowAt(phase), thumbAt(phase)] as const;
}

const slashArm = armPath([
  [0.14, [-0.2, -0.08, 0.28], [-0.4, -1, -0.3], [-0.1, 1, -0.1]],
  [0.3, [-0.2, 0.3, 0.06], [-1, -0.3, 0.6], [0.1, 0.25, -1]],
  [0.38, [-0.13, 0.27, 0.32], [-0.7, -1, 0.2], [-0.35, 1, -0.1]],
  [0.46, [0.06, -0.04, 0.49], [-0.7, -1, 0], [0.15, 0.55, 1]],
  [0.58, [0.22, -0.32, 0.32], [-1, -0.4, 0], [0.85, -0.25, 0.6]],
  [0.76, [0.1, -0.42, 0.25], [-0.8, -0.2, -0.6], [0.45, 0.05, 1]],
]);

const backhandArm = armPath([
  [0.14, [0.12, -0.25, 0.3], [-1, -0.4, 0], [0.8, 0.2, 0.5]],
  [0.3, [0.27, -0.04, 0.25], [-0.4, -0.6, 1], [0.8, 0.35, -0.5]],
  [0.38, [0.17, -0.04, 0.42], [-0.6, -1, 0.4], [1, 0.25, 0.4]],
  [0.46, [-0.08, -0.03, 0.49], [-0.4, -1, 0], [0.3, 0.45, 1]],
  [0.58, [-0.4, 0, 0.27], [0, -1, -0.4], [-0.6, 0.7, 0.7]],
  [0.76, [-0.3, -0.3, 0.16], [-0.2, -0.6, -1], [-0.3, 0.5, 1]],
]);

const chopArm = armPath([
  [0.14, [-0.1, 0.02, 0.3], [-0.3, -1, 0], [0, 1, -0.2]],
  [0.3, [0, 0.42, 0.02], [-0.5, 0, 1], [0, -0.1, -1]],
  [0.38, [0.05, 0.38, 0.28], [-0.5, -0.6, 0.8], [0, 0.8, -0.6]],
  [0.46, [0.1, 0, 0.49], [-0.4, -1, 0], [0, 0.7, 0.7]],
  [0.58, [0.1, -0.36, 0.33], [-0.5, -0.6, -0.6], [0, 0.1, 1]],
  [0.76, [0.02, -0.44, 0.22], [-0.4, -0.3, -1], [0, 0.1, 1]],
]);

/** `turn` is 1 for a blow from the right, and -1 for one from the left. */
function slash(phase: number, arm = slashArm, turn = 1) {
  const windUp = smoothstep(phase, 0, 0.3) - smoothstep(phase, 0.3, 0.5);
  const strike = smoothstep(phase, 0.32, 0.55) - smoothstep(phase, 0.62, 1);
  const pose = stand({
    twist: turn * (24 * strike - 22 * windUp),
    lean: 13 * strike - 4 * windUp,
    crouch: 0.05 * strike,
  });
  pose.hang(LEFT, 22 * windUp - 24 * strike - 4, 16 + 40 * (windUp + strike), 9 + 12 * (windUp + strike));
  pose.hold(RIGHT, ...arm(phase));
  return pose;
}

const waveArm = armPath([
  [0.11, [-0.2, -0.2, 0.3], [-0.4, -1, -0.4], [0.3, 0.8, 0.3]],
  ...[0.24, 0.37, 0.5, 0.63, 0.76].map((phase, i): [number, Triple, Triple, Triple] =>
    i % 2
      ? [phase, [-0.17, 0.24, 0.13], [-1, -0.7, 0.1], [1, -0.4, 0]]
      : [phase, [-0.35, 0.2, 0.12], [-0.6, -1, 0.1], [1, 0.55, 0]],
  ),
  [0.89, [-0.2, -0.2, 0.3], [-0.4, -1, -0.4], [0.3, 0.8, 0.3]],
]);

function wave(phase: number) {
  const raised = smoothstep(phase, 0, 0.22) - smoothstep(phase, 0.78, 1);
  const pose = stand({ sway: raised });
  pose.look(-2 * raised, -4 * raised, -6 * raised);
  pose.hold(RIGHT, ...waveArm(phase));
  pose.grip(RIGHT, 1 - 0.95 * raised);
  return pose;
}

/** From 45° down to 45° up, for a node whose input is the phase. */
function aim(phase: number) {
  const pitch = lerp(45, -45, phase);
  const pose = stand({ lean: pitch * 0.12 });
  const along = (...values: Triple) => vector(...values).applyQuaternion(angles(pitch));
  pose.look(pitch * 0.6);
  pose.hold(RIGHT, along(0, 0.01, 0.505), along(-0.15, -1, 0), along(0, 1, 0));
  return pose;
}

function talk(phase: number) {
  const pose = stand({ sway: 0.6 * sine(phase), breath: sine(2 * phase) });
  pose.look(2.5 * sine(3 * phase), 5 * sine(phase), 2 * cosine(phase));
  const wrist = vector(0.13 + 0.05 * sine(phase), -0.27 + 0.04 * sine(2 * phase), 0.24);
  pose.hold(LEFT, wrist, vector(0.2, -0.5, -1), vector(0.8 + 0.4 * sine(phase), 1, 0));
  pose.grip(LEFT, 0.15);
  return pose;
}

/** On guard, with the right wrist at `wrist` from the shoulder. */
function guard(crouch: number, wrist: Triple, thumb: Triple): Motion {
  const pose = (phase: number) => {
    const result = stand({ breath: cosine(phase), crouch, twist: 10, lean: 3 });
    result.hold(RIGHT, vector(...wrist), vector(-0.4, -1, -0.6), vector(...thumb));
    return result;
  };
  return { seconds: 1.2, pose };
}

/** `tuck` draws the knees up, and `spread` lifts the arms. The game moves the body itself. */
function inAir(tuck: number, spread: number, paddle = 0) {
  const pose = stand({ lean: 8 * tuck });
  for (const side of SIDES) {
    const place = vector(0.11 * side.x, tuck * (0.24 + 0.06 * side.x), (0.12 * tuck + paddle) * side.x);
    pose.step(side, place, 6 * side.x, 28 * tuck, 0);
    pose.hang(side, 14 * spread - 4, 16 + 24 * spread, 9 + 34 * spread);
  }
  return pose;
}

function land(phase: number) {
  const sunk = smoothstep(phase, 0, 0.28) - smoothstep(phase, 0.28, 1);
  const pose = stand({ crouch: 0.2 * sunk, lean: 24 * sunk });
  for (const side of SIDES) pose.hang(side, 26 * sunk - 4, 16 + 30 * sunk, 9 + 14 * sunk);
  return pose;
}

/** Only the spine and the head leave the rest pose, so it can be added to any clip. */
function bent(pitch: number, yaw: number, roll = 0) {
  const pose = new Pose();
  pose.bend(pitch, yaw, roll);
  pose.set("head", angles(pitch / 2, 0, roll / 2));
  return pose;
}

const held = (pose: Pose): Motion => ({ seconds: 0.1, pose: () => pose });

function flinch(pitch: number, yaw: number, roll: number): Motion {
  const pose = (phase: number) => {
    const force = smoothstep(phase, 0, 0.2) - smoothstep(phase, 0.2, 1);
    return bent(pitch * force, yaw * force, roll * force);
  };
  return { seconds: 0.5, pose };
}

export const MOTIONS = {
  idle: { seconds: 2.4, pose: (phase) => stand({ sway: 0.6 * sine(phase), breath: cosine(phase) }) },
  ...eightWays("walk", WALK, 0.7),
  ...eightWays("run", RUN, 0.6),
  aim: { seconds: 1, pose: aim },
  wave: { seconds: 1.6, pose: wave },
  slash: { seconds: 0.8, pose: slash },
  talk: { seconds: 3, pose: talk },
  backhand: { seconds: 0.7, pose: (phase) => slash(phase, backhandArm, -1) },
  chop: { seconds: 1, pose: (phase) => slash(phase, chopArm, 0.3) },
  swordIdle: guard(0.045, [-0.06, -0.36, 0.24], [0.1, 1, 0.7]),
  pistolIdle: guard(0.02, [0.03, -0.38, 0.3], [0, 1, 0.8]),
  jump: { seconds: 0.3, pose: (phase) => inAir(smoothstep(phase, 0, 1), 0.6 * smoothstep(phase, 0, 0.7)) },
  fall: { seconds: 0.8, pose: (phase) => inAir(0.55, 1, 0.05 * sine(phase)) },
  land: { seconds: 0.5, pose: land },
  aimUp: held(bent(-20, 0)),
  aimDown: held(bent(20, 0)),
  aimLeft: held(bent(0, 45)),
  aimRight: held(bent(0, -45)),
  hitChest: flinch(-22, 8, 0),
  hitSide: flinch(6, -20, 16),
} satisfies Record<string, Motion>;

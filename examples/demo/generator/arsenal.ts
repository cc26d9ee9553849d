// The arsenal's sprites, as libGDX atlases over one picture, and its sounds.
import { deflateSync } from "node:zlib";

const SIZE = 32;
const FRAMES = 4;

type Colour = readonly [number, number, number];
const STEEL: Colour = [214, 222, 232];
const IRON: Colour = [110, 120, 138];
const WOOD: Colour = [176, 122, 70];
const FLAME: Colour = [255, 168, 56];
const RED: Colour = [214, 72, 60];

/** The colour at a point from -1 to 1, with +Y up and the sprite facing +X. */
type Sprite = (x: number, y: number, frame: number) => Colour | false;

function spun(x: number, y: number, frame: number) {
  const angle = (frame * 2 * Math.PI) / FRAMES;
  return [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)] as const;
}

const sprites: Record<string, Sprite> = {
  slash: (x, y, frame) =>
    Math.hypot(x + 0.1, y) < 0.95 && Math.hypot(x + 0.65 - frame * 0.12, y) > 1.05 && x > -0.3 && STEEL,
  dagger: (x, y) =>
    x > -0.3 ? Math.abs(y) < (0.95 - x) * 0.18 && STEEL : x > -0.9 && Math.abs(y) < (x > -0.45 ? 0.36 : 0.1) && WOOD,
  ball: (x, y, frame) =>
    Math.hypot(x - 0.35, y) < 0.55 ? STEEL : x < 0.3 && Math.abs(y) < (x + 1 - frame * 0.1) * 0.3 && FLAME,
  boomerang(across, up, frame) {
    const [x, y] = spun(across, up, frame);
    return Math.abs(x) < 0.75 && Math.abs(y - 0.45 + Math.abs(x)) < 0.24 && WOOD;
  },
  keg(across, up, frame) {
    const [x, y] = spun(across, up, frame);
    if (Math.hypot(x, y - 0.82) < 0.16) return FLAME;
    return (
      Math.abs(y) < 0.68 && Math.abs(x) < 0.62 - y * y * 0.35 && (Math.abs(Math.abs(y) - 0.38) < 0.08 ? IRON : WOOD)
    );
  },
  rocket: (x, y, frame) =>
    x > -0.35
      ? Math.abs(y) < Math.min(0.22, (0.95 - x) * 0.55) && (x > 0.5 ? RED : STEEL)
      : Math.abs(y) < (x + 1 - (frame % 2) * 0.2) * 0.35 && FLAME,
  shell(x, y, frame) {
    const radius = Math.hypot(x, y);
    return radius < 0.2 + frame * 0.12 ? IRON : radius > 0.88 && radius < 0.97 && RED;
  },
};

function checksum(bytes: Uint8Array) {
  let sum = ~0;
  for (const byte of bytes) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
  }
  return ~sum >>> 0;
}

function word(value: number) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function chunk(type: string, ...parts: Uint8Array[]) {
  const body = Buffer.concat([Buffer.from(type), ...parts]);
  return Buffer.concat([word(body.length - 4), body, word(checksum(body))]);
}

/** Sixteen samples a pixel give the edges their alpha. */
function pixel(sprite: Sprite, column: number, row: number) {
  const samples = Array.from({ length: 16 }, (_, i) => {
    const [x, y] = [(column % SIZE) + ((i % 4) + 0.5) / 4, row + ((i >> 2) + 0.5) / 4];
    return sprite((2 * x) / SIZE - 1, 1 - (2 * y) / SIZE, Math.floor(column / SIZE));
  }).filter((colour) => colour !== false);
  return [...(samples[0] ?? [0, 0, 0]), Math.round((samples.length * 255) / 16)];
}

const [WIDTH, HEIGHT] = [SIZE * FRAMES, SIZE * Object.keys(sprites).length];

function picture() {
  const rows = Object.values(sprites).flatMap((sprite) =>
    Array.from({ length: SIZE }, (_, row) =>
      Buffer.from([0, ...Array.from({ length: WIDTH }, (_, column) => pixel(sprite, column, row)).flat()]),
    ),
  );
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", word(WIDTH), word(HEIGHT), Buffer.from([8, 6, 0, 0, 0])),
    chunk("IDAT", deflateSync(Buffer.concat(rows))),
    chunk("IEND"),
  ]);
}

function atlas(row: number) {
  const regions = Array.from(
    { length: FRAMES },
    (_, frame) => `ATTACK\n  index: ${frame}\n  bounds: ${frame * SIZE}, ${row * SIZE}, ${SIZE}, ${SIZE}\n`,
  );
  return `weapons.png\n  size: ${WIDTH}, ${HEIGHT}\n  filter: Linear, Linear\n${regions.join("")}`;
}

/** Noise with its highs cut, as 16-bit mono. `loudness` takes the share of the time that has passed. */
function noise(seconds: number, smoothing: number, loudness: (share: number) => number) {
  const rate = 11025;
  const count = Math.round(seconds * rate);
  const wave = Buffer.alloc(44 + count * 2);
  wave.write("RIFF....WAVEfmt ");
  wave.write("data", 36);
  const words = { 4: wave.length - 8, 16: 16, 20: 0x10001, 24: rate, 28: rate * 2, 32: 0x100002, 40: count * 2 };
  for (const [offset, value] of Object.entries(words)) wave.writeUInt32LE(value, Number(offset));
  for (let i = 0, seed = 1, level = 0; i < count; i++) {
    seed = (seed * 16807) % 2147483647;
    level = level * smoothing + (seed / 2 ** 30 - 1) * Math.sqrt(1 - smoothing ** 2);
    wave.writeInt16LE(Math.round(Math.tanh(level * loudness(i / count)) * 16000), 44 + i * 2);
  }
  return wave;
}

export const arsenalFiles = () => ({
  "sprites/weapons.png": picture(),
  ...Object.fromEntries(Object.keys(sprites).map((name, row) => [`sprites/${name}.atlas`, atlas(row)])),
  "sounds/swish.wav": noise(0.2, 0.6, (share) => 0.5 * Math.sin(share * Math.PI) ** 2),
  "sounds/shot.wav": noise(0.2, 0.75, (share) => 2 * (1 - share) ** 4),
  "sounds/blast.wav": noise(0.6, 0.97, (share) => 2.5 * (1 - share) ** 3),
});

// Writes the audio and the lip-sync that the demo's play names. It needs espeak-ng (apt-get install espeak-ng).
// npx tsx examples/demo/generator/speech.ts
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const PROJECT = fileURLToPath(new URL("../project", import.meta.url));
const VOICES: Record<string, string[]> = {
  guard: ["-v", "en-gb+m3", "-p", "25", "-s", "150"],
  traveller: ["-v", "en-gb+f3", "-p", "60", "-s", "165"],
};

/** Half of espeak-ng's own rate, which keeps the files small. */
const RATE = 11025;
const HEADER = 44;
/** Rhubarb's cues fall on hundredths of a second. */
const FRAME = RATE / 100;

/** Rhubarb's shape for each of espeak-ng's phonemes, by how it starts. Any other is "B". */
const SHAPES = Object.entries({
  A: /^[pbm]/,
  C: /^[eE@V3h]/,
  D: /^[aA]/,
  E: /^[0O]/,
  F: /^[uUow]/,
  G: /^[fv]/,
  H: /^l/,
});

const speak = (actor: string, ...words: string[]) => execFileSync("espeak-ng", [...(VOICES[actor] ?? []), ...words]);

function record(actor: string, text: string) {
  const wave = speak(actor, "--stdout", text);
  const at = (index: number) => wave.readInt16LE(HEADER + 2 * index);
  const length = Math.floor((wave.length - HEADER) / 4) - 1;
  const samples = Int16Array.from({ length }, (_, i) => (at(2 * i) + 2 * at(2 * i + 1) + at(2 * i + 2)) / 4);
  let end = length;
  while (end > 0 && Math.abs(samples[end - 1] ?? 0) < 50) end--;

  const file = Buffer.concat([wave.subarray(0, HEADER), Buffer.from(samples.buffer, 0, 2 * end)]);
  file.writeUInt32LE(file.length - 8, 4);
  file.writeUInt32LE(RATE, 24);
  file.writeUInt32LE(RATE * 2, 28);
  file.writeUInt32LE(2 * end, 40);
  return { file, samples: samples.subarray(0, end) };
}

/** espeak-ng gives no times, so the phonemes are spread over the frames that have sound, with a vowel twice as long. */
function mouthCues(actor: string, text: string, samples: Int16Array) {
  const phonemes = `${speak(actor, "-q", "-x", "--sep= ", text)}`.replace(/[',%=_:!|;]/g, "").match(/\S+/g) ?? [];
  const shapes = phonemes.flatMap((phoneme) => {
    const shape = SHAPES.find(([, start]) => start.test(phoneme))?.[0] ?? "B";
    return /^[aeiouAEIOUV@03]/.test(phoneme) ? [shape, shape] : [shape];
  });
  const sounding = Array.from({ length: Math.floor(samples.length / FRAME) }, (_, frame) =>
    samples.subarray(Math.max(frame - 4, 0) * FRAME, (frame + 4) * FRAME).some((sample) => Math.abs(sample) > 300),
  );
  const share = shapes.length / sounding.filter(Boolean).length;
  const cues: { start: number; end: number; value: string }[] = [];
  let heard = 0;
  sounding.forEach((sounds, frame) => {
    const value = (sounds && shapes[Math.floor(heard++ * share)]) || "X";
    const last = cues.at(-1);
    if (last?.value === value) last.end = (frame + 1) / 100;
    else cues.push({ start: frame / 100, end: (frame + 1) / 100, value });
  });
  return cues;
}

function save(path: string, content: string | Buffer) {
  mkdirSync(dirname(join(PROJECT, path)), { recursive: true });
  writeFileSync(join(PROJECT, path), content);
}

const { timeline } = JSON.parse(readFileSync(join(PROJECT, "plays/gate.json"), "utf8"));
for (const { actor, text, audio, lipSync } of timeline) {
  if (!audio) continue;
  const { file, samples } = record(actor, text);
  save(audio, file);
  if (!lipSync) continue;
  const lines = mouthCues(actor, text, samples).map(
    ({ start, end, value }) => `    { "start": ${start}, "end": ${end}, "value": "${value}" }`,
  );
  save(lipSync, `{\n  "mouthCues": [\n${lines.join(",\n")}\n  ]\n}\n`);
}

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { useDaemon } from "./support";

const daemon = useDaemon();
const media = (name: string) => readFileSync(new URL(`media/${name}`, import.meta.url));

/** The play of one line, with `files` beside it. */
async function spoken(line: object, files: Record<string, string | Buffer>) {
  const play = {
    actors: [{ id: "guard", vrm: "guard.vrm" }],
    timeline: [{ start: 0, actor: "guard", action: "speak", ...line }],
  };
  const api = await daemon.project({ ...files, "gate.json": play });
  const { diagnostics } = (await api.post("unsaved", { path: "gate.json", files: [] })).json;
  return {
    length: (await api.get("plays/gate/cues")).json.cues[0].end,
    faults: diagnostics.filter(({ pointer }) => pointer.startsWith("/timeline")).map(({ message }) => message),
    face: async (t: number) => (await api.get(`plays/gate/state?t=${t}`)).json.actors.guard.face.arkit,
  };
}

// The samples that libsndfile counts. It can only estimate the last, so there they are what ffmpeg decodes.
test.each([
  ["tone.ogg", 2400, 16000],
  ["tone.opus", 2400, 16000],
  ["tone.flac", 2400, 16000],
  ["tone.mp3", 2400, 16000],
  ["stereo.mp3", 13980, 44100],
  ["untagged.mp3", 4032, 8000],
])("a line in %s lasts as long as its sound", async (name, samples, rate) => {
  const { length, faults } = await spoken({ audio: name }, { [name]: media(name) });
  expect(faults).toEqual([]);
  expect(length).toBeCloseTo(samples / rate, 5);
});

test("Ogg streams that are chained add up, and one that is cut short is named", async () => {
  const chain = Buffer.concat([media("tone.ogg"), media("tone.opus")]);
  expect((await spoken({ audio: "a.ogg" }, { "a.ogg": chain })).length).toBeCloseTo(0.3, 5);
  const { faults } = await spoken({ audio: "a.ogg" }, { "a.ogg": chain.subarray(0, -100) });
  expect(faults).toEqual([expect.stringContaining("cut short")]);
});

test("a WAV that was streamed, with 0 for its size, lasts to the end of the file", async () => {
  const format = "666d74201000000001000100401f0000401f000001000800";
  const wave = Buffer.concat([
    Buffer.from("RIFF\0\0\0\0WAVE"),
    Buffer.from(format, "hex"),
    Buffer.from("data\0\0\0\0"),
    Buffer.alloc(12000, 200),
  ]);
  expect(await spoken({ audio: "a.wav" }, { "a.wav": wave })).toMatchObject({ length: 1.5, faults: [] });
});

const CUES = [
  { start: 0, end: 0.2, value: "X" },
  { start: 0.2, end: 0.6, value: "D" },
  { start: 0.6, end: 0.9, value: "F" },
  { start: 0.9, end: 1.25, value: "X" },
];
const TSV = `${CUES.map(({ start, value }) => `${start.toFixed(2)}\t${value}\n`).join("")}1.25\tX\n`;
const xml = (cue: (each: (typeof CUES)[0]) => string) =>
  `<?xml version="1.0"?>\n<rhubarbResult><!-- <mouthCue start="9" end="10">A</mouthCue> -->
  <mouthCues>\n${CUES.map((each) => `<mouthCue ${cue(each)}>${each.value}</mouthCue>\n`).join("")}</mouthCues></rhubarbResult>`;

test.each([
  ["TSV", TSV],
  ["TSV from Windows", Buffer.from(`\uFEFF${TSV.replaceAll("\n", "\r\n")}\r\n`, "utf16le")],
  ["TSV with decimal commas", TSV.replaceAll(".", ",")],
  ["XML", xml(({ start, end }) => `start="${start}" end="${end}"`)],
  ["XML with durations", xml(({ start, end }) => `duration='${(end - start).toFixed(2)}' start = '${start}'`)],
])("Rhubarb's %s moves the mouth as its JSON does", async (_, text) => {
  const known = await spoken({ lipSync: "a.json" }, { "a.json": JSON.stringify({ mouthCues: CUES }) });
  const read = await spoken({ lipSync: "a.txt" }, { "a.txt": text });
  expect(read).toMatchObject({ length: 1.25, faults: [] });
  expect(await read.face(0.4)).toEqual({ jawOpen: 0.7 });
  for (const t of [0.22, 0.63, 0.8, 1.1]) expect(await read.face(t)).toEqual(await known.face(t));
});

/** A take of one second that starts just before midnight, in which the jaw opens evenly. */
function take(rate: number): string {
  const rows = Array.from({ length: rate }, (_, i) => {
    const frame = (i + rate / 2) % rate;
    return `${frame > i ? "23:59:59" : "00:00:00"}:${String(frame).padStart(2, "0")}.250,61,${i / rate},0.5,-0.3`;
  });
  rows[3] = `${rows[3].split(",")[0]},0`;
  return `Timecode,BlendShapeCount,JawOpen,EyeBlinkLeft,HeadYaw\n${rows.join("\n")}\n`;
}

test.each([
  ["at 60 frames a second", take(60)],
  ["at 30", take(30)],
  ["from a German spreadsheet", `\uFEFF${take(60).replaceAll(",", ";").replaceAll(".", ",").replaceAll("\n", "\r\n")}`],
])("a Live Link Face take %s keeps its time", async (_, text) => {
  const { length, faults, face } = await spoken({ lipSync: "take.csv" }, { "take.csv": text });
  expect([length, faults]).toEqual([expect.closeTo(1, 5), []]);
  expect(await face(0.75)).toEqual({ jawOpen: expect.closeTo(0.75, 3), eyeBlinkLeft: 0.5 });
});

test.each([
  ["0.00\tX\n0.20\tQ\n", "Line 2: This line needs"],
  ["0.50\tX\n0.20\tA\n", "Line 2: This line needs"],
  [xml(() => 'end="1"'), "Line 4: This cue needs"],
  [xml(() => 'start="0" end="1"').slice(0, -9), "cut short"],
  ["Timecode,JawOpen\n00:00:00:01,0.5\n00:00:00:02,wide\n", "Line 3: This row needs"],
  ["Timecode,Speed\n00:00:00:01,0.5\n", "no ARKit shape"],
  ["Halt!", "It is not lip-sync"],
])("lip-sync that can't be read is named: %j", async (text, message) => {
  expect((await spoken({ lipSync: "a.txt" }, { "a.txt": text })).faults).toEqual([expect.stringContaining(message)]);
});

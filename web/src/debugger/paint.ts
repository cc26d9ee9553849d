// Draws the tracks of the timeline.
import { nameOf } from "../project/paths";
import { type Frame, heaviestIn, indexAt, type Span, spansOf } from "./frames";

export interface Sheet {
  pen: CanvasRenderingContext2D;
  width: number;
  height: number;
  /** The steps at the left edge and at the right. */
  range: [number, number];
  colour: (name: string) => string;
}

const HUES = ["info", "good", "violet", "accent", "pink", "teal"];
export const hueOf = (index: number): string => HUES[index % HUES.length] as string;

const xOf = ({ width, range: [first, end] }: Sheet, step: number): number =>
  Math.round(((step - first) / (end - first)) * width);
const inSight = ({ range }: Sheet, frames: readonly Frame[]): Frame[] =>
  frames.slice(indexAt(frames, range[0]), indexAt(frames, range[1]) + 2);

function label(sheet: Sheet, text: string, left: number, right: number, colour = "text"): void {
  const { pen } = sheet;
  const start = Math.max(left, 0) + 4;
  if (pen.measureText(text).width > right - start - 1) return;
  pen.fillStyle = sheet.colour(colour);
  pen.fillText(text, start, sheet.height / 2 + 4);
}

function block(sheet: Sheet, colour: string, left: number, right: number, top = 0, share = 1): void {
  const { pen, height } = sheet;
  pen.globalAlpha = 0.42;
  pen.fillStyle = sheet.colour(colour);
  pen.fillRect(left, 2 + top * (height - 4), right - left, share * (height - 4));
  pen.globalAlpha = 1;
}

/** Each node as thick as its weight, so a fade is a slope. */
export function paintStates(sheet: Sheet, all: readonly Frame[], layer: string, hue: (path: string) => string): void {
  const frames = inSight(sheet, all);
  const mixOf = (frame: Frame) => frame.active.filter((each) => each.layer === layer);
  const keyOf = (frame: Frame): string =>
    mixOf(frame).reduce((key, { path, weight }) => key + path + Math.round(weight * 40), "");
  for (const { first, end } of spansOf(frames, keyOf)) {
    const mix = mixOf(frames[indexAt(frames, first)] as Frame);
    const total = Math.max(
      mix.reduce((sum, { weight }) => sum + weight, 0),
      1,
    );
    let top = 0;
    for (const { path, weight } of mix) {
      block(sheet, hue(path), xOf(sheet, first), xOf(sheet, end), top, weight / total);
      top += weight / total;
    }
  }
  for (const { name, first, end } of spansOf(frames, (frame) => heaviestIn(frame, layer)))
    label(sheet, nameOf(name), xOf(sheet, first), xOf(sheet, end));
}

export function paintSpans(sheet: Sheet, spans: readonly Span[], hue: (name: string) => string): void {
  for (const { name, first, end } of spans) {
    const [left, right] = [xOf(sheet, first), xOf(sheet, end)];
    block(sheet, hue(name), left, Math.max(right - 1, left + 2));
    label(sheet, name, left, right);
  }
}

export function paintMarks(sheet: Sheet, marks: readonly { step: number; text: string }[], colour: string): void {
  marks.forEach(({ step, text }, index) => {
    const x = xOf(sheet, step);
    if (x < 0) return;
    sheet.pen.fillStyle = sheet.colour(colour);
    sheet.pen.fillRect(x, 4, 2, sheet.height - 8);
    label(sheet, text, x + 1, xOf(sheet, marks[index + 1]?.step ?? sheet.range[1]), "dim");
  });
}

export function paintInput(sheet: Sheet, all: readonly Frame[], name: string, range: [number, number]): void {
  const frames = inSight(sheet, all);
  if (typeof frames.at(-1)?.inputs[name] === "boolean") {
    paintSpans(
      sheet,
      spansOf(frames, ({ inputs }) => (inputs[name] ? "" : undefined)),
      () => "info",
    );
    paintSpans(
      sheet,
      spansOf(frames, ({ waiting }) => (Object.hasOwn(waiting, name) ? "waits" : undefined)),
      () => "warning",
    );
  } else paintLine(sheet, frames, ({ inputs }) => inputs[name], range, "info");
}

export function paintLine(
  sheet: Sheet,
  all: readonly Frame[],
  read: (frame: Frame) => unknown,
  range: [number, number],
  colour: string,
): void {
  const { pen, height } = sheet;
  const frames = inSight(sheet, all);
  const values = frames.map((frame) => Number(read(frame)) || 0);
  const [low, high] = [
    values.reduce((a, b) => Math.min(a, b), range[0]),
    values.reduce((a, b) => Math.max(a, b), range[1]),
  ];
  const yOf = (value: number): number => height - 2.5 - ((value - low) / (high - low || 1)) * (height - 5);
  pen.beginPath();
  values.forEach((value, index) => {
    if (value !== values[index - 1] || value !== values[index + 1])
      pen.lineTo(xOf(sheet, (frames[index] as Frame).step), yOf(value));
  });
  pen.strokeStyle = pen.fillStyle = sheet.colour(colour);
  pen.stroke();
  for (const frame of [frames.at(-1), frames[0]]) pen.lineTo(xOf(sheet, frame?.step ?? 0), yOf(Math.max(low, 0)));
  pen.globalAlpha = 0.14;
  pen.fill();
  pen.globalAlpha = 1;
}

/** Seconds on the character's own clock, and under them the steps that an edit changes. */
export function paintRuler(
  sheet: Sheet,
  all: readonly Frame[],
  differing: readonly { first: number; last: number }[],
): void {
  const { pen, width, height, range } = sheet;
  const frames = inSight(sheet, all);
  const seconds =
    (Math.abs((frames.at(-1)?.time ?? 0) - (frames[0]?.time ?? 0)) / Math.max(frames.length - 1, 1)) *
    (range[1] - range[0]);
  const unit = [0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 60, 300].find((each) => (each / seconds) * width > 56) ?? 1800;
  const ticks = spansOf(frames, ({ time }) => `${Number((Math.floor(time / unit + 1e-6) * unit).toFixed(2))} s`).slice(
    1,
  );
  paintMarks(
    sheet,
    ticks.map(({ first, name }) => ({ step: first, text: name })),
    "line",
  );
  pen.fillStyle = sheet.colour("warning");
  for (const { first, last } of differing)
    pen.fillRect(xOf(sheet, first), height - 3, Math.max(xOf(sheet, last + 1) - xOf(sheet, first), 2), 3);
}

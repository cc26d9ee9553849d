// Records a play to WebM as it plays, with its audio and subtitles.
import type { PlayController } from "./PlayController";
import { wrap } from "./wrap";

export interface RecordOptions {
  width?: number;
  height?: number;
  subtitles?: boolean;
}

/** A recorder never starts while the browser withholds sound, so it is not waited for any longer than this. */
const LONGEST_FIRST_FRAME_MS = 20_000;
const TYPES = ["video/webm;codecs=vp8,opus", "video/webm"];

function drawSubtitles(pen: CanvasRenderingContext2D, texts: string[]): void {
  const { width, height } = pen.canvas;
  const size = Math.round(height / 24);
  Object.assign(pen, { font: `500 ${size}px system-ui, sans-serif`, textAlign: "center", lineJoin: "round" });
  Object.assign(pen, { fillStyle: "#fff", strokeStyle: "#000", lineWidth: size / 6 });
  const lines = texts.flatMap((text) => wrap(text, (line) => pen.measureText(line).width <= width * 0.85));
  lines.forEach((line, index) => {
    const y = height - size * 1.3 * (lines.length - index);
    pen.strokeText(line, width / 2, y, width * 0.95);
    pen.fillText(line, width / 2, y, width * 0.95);
  });
}

/** A hidden page draws nothing, so the play waits until it is shown again. */
function waitWhileHidden(controller: PlayController): { remove(): void } {
  let resume: (() => void) | undefined;
  const follow = (): void => {
    resume?.();
    resume = document.hidden ? controller.suspend() : undefined;
  };
  document.addEventListener("visibilitychange", follow);
  return {
    remove() {
      document.removeEventListener("visibilitychange", follow);
      resume?.();
    },
  };
}

/** Plays from the start, and gives the video once the play ends or is paused. The scene must go on rendering. */
export async function record(
  controller: PlayController,
  { width = 1280, height = 720, subtitles = true }: RecordOptions = {},
): Promise<Blob> {
  const { scene } = controller;
  const engine = scene.getEngine();
  const picture = engine.getRenderingCanvas();
  const pen = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d", { alpha: false });
  const mimeType = TYPES.find((type) => globalThis.MediaRecorder?.isTypeSupported(type));
  if (!picture || !pen || !mimeType) throw new Error("This browser can't record WebM.");
  controller.stop();
  controller.play();

  const audio = controller.voices.capture();
  const stream = new MediaStream([...pen.canvas.captureStream(30).getTracks(), ...audio.tracks]);
  const recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond: width * height * 8 });
  const parts: Blob[] = [];
  const started = new Promise((resolve) => recorder.addEventListener("start", resolve));
  let hasDrawn = false;
  const stop = (): void => void (recorder.state === "inactive" || recorder.stop());
  // Stopping drops what is not yet encoded, and "start" comes with the first frame that is. On a slow machine a short
  // play can end before that, and its video would have no picture.
  const finish = (): void => {
    setTimeout(stop, hasDrawn ? LONGEST_FIRST_FRAME_MS : 0);
    void started.then(stop);
  };
  const watching = [
    scene.onBeforeRenderObservable.add(() => engine.setSize(width, height)),
    scene.onAfterRenderObservable.add(() => {
      pen.drawImage(picture, 0, 0, width, height);
      hasDrawn = true;
      if (subtitles)
        drawSubtitles(
          pen,
          controller.subtitles.map(({ text }) => text),
        );
    }),
    controller.onChange.add(() => {
      if (!controller.isPlaying) finish();
      else if (controller.isSuspended && recorder.state === "recording") recorder.pause();
      else if (!controller.isSuspended && recorder.state === "paused") recorder.resume();
    }),
    waitWhileHidden(controller),
    controller.root.onDisposeObservable.add(finish),
  ];
  try {
    await new Promise((resolve, reject) => {
      recorder.ondataavailable = ({ data }) => parts.push(data);
      recorder.onstop = resolve;
      recorder.onerror = () => reject(new Error("The browser stopped recording."));
      recorder.start();
    });
  } finally {
    for (const each of watching) each.remove();
    for (const track of stream.getTracks()) track.stop();
    audio.end();
    if (!scene.isDisposed) engine.resize();
  }
  if (!parts.some(({ size }) => size > 0)) throw new Error("It stopped before anything was recorded.");
  return new Blob(parts, { type: "video/webm" });
}

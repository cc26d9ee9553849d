// The audio of lines, kept in step with the play's clock.
import type { Cue, Track } from "./performance";

export interface Sound {
  buffer: AudioBuffer;
  /** From 0 to 1. */
  loudness: Track;
}

const LOUDNESS_RATE = 30;
/** Seconds that audio may run apart from the clock before it is started again. */
const MOST_DRIFT = 0.25;

export const hasAudio = (): boolean => typeof OfflineAudioContext !== "undefined";

const energyOf = (samples: Float32Array): number => samples.reduce((sum, value) => sum + value * value, 0);

/** Decodes in an offline context, which needs no user gesture. */
export async function decodeSound(bytes: Uint8Array): Promise<Sound> {
  const buffer = await new OfflineAudioContext(1, 1, 48_000).decodeAudioData(bytes.slice().buffer);
  const channels = Array.from({ length: buffer.numberOfChannels }, (_, index) => buffer.getChannelData(index));
  const width = buffer.sampleRate / LOUDNESS_RATE;
  const levels = Array.from({ length: Math.ceil(buffer.length / width) }, (_, index) =>
    Math.sqrt(
      channels.reduce((sum, samples) => sum + energyOf(samples.subarray(index * width, (index + 1) * width)), 0),
    ),
  );
  const peak = levels.reduce((most, level) => Math.max(most, level), 1e-6);
  return { buffer, loudness: { keys: [...levels, 0].map((level, index) => [index / LOUDNESS_RATE, level / peak]) } };
}

export interface Line {
  cue: Cue;
  time: number;
  sound: Sound;
}

export class Voices {
  private graph?: { context: AudioContext; mix: GainNode; speakers: GainNode };
  /** `zero` is the context's time at the line's start. */
  private readonly playing = new Map<Cue, { node: AudioBufferSourceNode; zero: number }>();
  private level = 1;

  private open(): NonNullable<Voices["graph"]> {
    if (!this.graph) {
      const context = new AudioContext();
      this.graph = { context, mix: new GainNode(context), speakers: new GainNode(context, { gain: this.level }) };
      this.graph.mix.connect(this.graph.speakers).connect(context.destination);
    }
    return this.graph;
  }

  /** Of the speakers, from 0 to 1. A capture is not changed by it. */
  get volume(): number {
    return this.level;
  }

  set volume(level: number) {
    this.level = level;
    if (this.graph) this.graph.speakers.gain.value = level;
  }

  /** Browsers start audio only in answer to a click or a key. */
  wake(): void {
    if (hasAudio()) void this.open().context.resume();
  }

  /** Plays these lines, and stops any others. */
  say(lines: Line[]): void {
    const { graph } = this;
    if (!graph) return;
    const now = graph.context.currentTime;
    for (const [cue, { node, zero }] of this.playing) {
      if (lines.some((line) => line.cue === cue && Math.abs(now - zero - line.time) < MOST_DRIFT)) continue;
      node.stop();
      this.playing.delete(cue);
    }
    for (const { cue, time, sound } of lines) {
      if (this.playing.has(cue) || time >= sound.buffer.duration || graph.context.state !== "running") continue;
      const node = new AudioBufferSourceNode(graph.context, { buffer: sound.buffer });
      node.connect(graph.mix);
      node.start(0, time);
      this.playing.set(cue, { node, zero: now - time });
    }
  }

  /** A stream of all speech from now until `end` is called. */
  capture(): { tracks: MediaStreamTrack[]; end(): void } {
    const { context, mix } = this.open();
    const outlet = new MediaStreamAudioDestinationNode(context);
    // With no source at all the stream stalls, and a recorder waits for it.
    const silence = new ConstantSourceNode(context, { offset: 0 });
    silence.connect(outlet);
    silence.start();
    mix.connect(outlet);
    const end = (): void => {
      silence.stop();
      mix.disconnect(outlet);
    };
    return { tracks: outlet.stream.getAudioTracks(), end };
  }

  dispose(): void {
    this.say([]);
    void this.graph?.context.close();
    this.graph = undefined;
  }
}

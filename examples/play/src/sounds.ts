// Plays the project's sounds. A browser stays silent until the player has pressed something.
import type { Link } from "backlot";

export class Sounds {
  private context?: AudioContext;

  constructor(private readonly link: Link) {}

  /** The file is read each time, so that an edited one is heard at once. Aborting `signal` stops it. */
  play(path: string, signal?: AbortSignal, loop = false): void {
    this.start(path, signal, loop).catch((fault: Error) => console.warn(`${path} can't be played. ${fault.message}`));
  }

  private async start(path: string, signal: AbortSignal | undefined, loop: boolean): Promise<void> {
    this.context ??= new AudioContext();
    const { context } = this;
    void context.resume();
    const buffer = await context.decodeAudioData((await this.link.project.read(path)).buffer);
    // Those started while it is silent would all sound together later.
    if (signal?.aborted || context.state !== "running") return;
    const source = new AudioBufferSourceNode(context, { buffer, loop });
    source.connect(new GainNode(context, { gain: 0.5 })).connect(context.destination);
    source.start();
    signal?.addEventListener("abort", () => source.stop());
  }
}

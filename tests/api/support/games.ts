// Real games on the link library, and editors that debug them.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { Client } from "./client";
import type { Daemon } from "./daemon";
import { writeFiles } from "./folders";
import { type Message, Peer } from "./peer";
import { BUILD, start } from "./program";

/** It leaves `idle` for `run` on the condition, and goes back when speed is negative, which the arena never sets. */
export const runner = (condition: string) => ({
  inputs: [
    { name: "speed", type: "float" },
    { name: "ammo", type: "int" },
  ],
  sets: [
    { name: "plain", animations: { clip: { length: 1 } } },
    { name: "heavy", animations: { clip: { length: 2 } } },
  ],
  root: {
    name: "root",
    type: "stateMachine",
    blendLength: 0,
    children: [
      { name: "idle", type: "simple", animations: [{ slot: "clip" }], transitions: [{ to: "run", condition }] },
      {
        name: "run",
        type: "simple",
        animations: [{ slot: "clip" }],
        entryEvents: ["go"],
        transitions: [{ to: "idle", condition: "speed < 0" }],
      },
    ],
  },
});

export const NEVER = runner("speed > 100");
export const ALWAYS = runner("speed >= 0");

export const unsaved = (path: string, content: unknown) => [{ path, text: JSON.stringify(content) }];

export async function startArena(daemon: Daemon, project: Client, ...flags: string[]) {
  const env = { ...daemon.env, BACKLOT_TOKEN: await daemon.token("game", project.project) };
  return start("arena", ["--project", project.project, "--characters", "2", ...flags], { env });
}

/** Compiles C as a user would, through pkg-config. Returns a function that starts it. */
export function compileGame(source: string) {
  const folder = writeFiles({ "game.c": source });
  const env = { PATH: process.env.PATH, PKG_CONFIG_PATH: join(BUILD, "lib/pkgconfig") };
  const command = "cc -Wall -Werror -fsanitize=address,undefined game.c $(pkg-config --cflags --libs backlot) -o game";
  execFileSync("sh", ["-c", command], { cwd: folder, env });
  return (more: Record<string, string>, ...args: string[]) =>
    start(join(folder, "game"), args, { env: { ...more, LD_LIBRARY_PATH: join(BUILD, "lib") } });
}

/** An editor that is attached to one instance, and has had its history. */
export class Watcher {
  constructor(
    readonly editor: Peer,
    readonly game: string,
    readonly instance: string,
  ) {}

  static async join(project: Client, instance = "fighter-1", { hello = {}, attach = {}, game = "" } = {}) {
    const editor = await Peer.join(project, "editor", hello);
    const added = await editor.next("instance.added", (m) => m.instance === instance && (!game || m.game === game));
    return new Watcher(editor, added.game, instance).attach(attach);
  }

  async attach(options = {}) {
    this.editor.send({ type: "attach", game: this.game, instance: this.instance, ...options });
    await this.editor.next("history.end");
    return this;
  }

  ask(type: string, fields = {}) {
    return this.editor.ask({ type, game: this.game, instance: this.instance, ...fields });
  }

  async control(action: string, fields = {}) {
    const answer = await this.ask("control", { action, ...fields });
    if (answer.type !== "reply") throw new Error(`${action} was refused: ${answer.message}`);
  }

  get frames() {
    return this.editor.received.filter(({ type }) => type === "frame");
  }

  /** A frame later than all that have come, which passes `test`. */
  frame(test: (frame: Message) => unknown = () => true) {
    const last = this.frames.at(-1)?.step ?? -1;
    return this.editor.next("frame", (frame) => frame.step > last && test(frame));
  }

  inState(path: string) {
    return this.frame((frame) => frame.active[0]?.path === path);
  }
}

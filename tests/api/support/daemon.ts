import { beforeAll } from "vitest";
import { atEnd } from "./cleanup";
import { Client } from "./client";
import { temporaryFolder } from "./folders";
import { reservePort } from "./ports";
import { type Program, start } from "./program";

export const ADMIN_TOKEN = "the-tests-own-admin-token";

export interface DaemonOptions {
  /** More flags for `backlot serve`, such as ["--demo"]. */
  flags?: string[];
  env?: Record<string, string | undefined>;
  data?: string;
}

/** The real, sanitized `backlot serve`. It is stopped when the test file ends, and must then exit with 0. */
export class Daemon {
  url = "";
  program!: Program;
  data = "";
  private isRunning = false;
  private projectCount = 0;
  private newestProject = "demo";

  constructor(private readonly options: DaemonOptions = {}) {}

  static start(options?: DaemonOptions) {
    return new Daemon(options).start();
  }

  /** After stop() or kill(), starts it again on the same folder and port. */
  async start() {
    this.data ||= this.options.data ?? temporaryFolder();
    const listen = this.url ? new URL(this.url).host : `127.0.0.1:${await reservePort()}`;
    this.program = start("backlot", ["serve", "--data", this.data, "--listen", listen, ...(this.options.flags ?? [])], {
      env: { BACKLOT_ADMIN_TOKEN: ADMIN_TOKEN, ...this.options.env },
    });
    this.url = (await this.program.waitForOutput(/serving on (\S+)\n/))[1] ?? "";
    this.isRunning = true;
    atEnd(() => this.stop());
    return this;
  }

  async stop() {
    if (!this.isRunning) return;
    this.isRunning = false;
    const { status, stderr } = await this.program.stop();
    if (status !== 0) throw new Error(`The daemon ended with ${status}:\n${stderr}`);
  }

  async kill() {
    this.isRunning = false;
    await this.program.stop("SIGKILL");
  }

  /** The administrator's client, with paths relative to /api/v1. */
  get api() {
    return new Client(this.url, ADMIN_TOKEN);
  }

  /** What the command line and the arena need to reach it. */
  get env() {
    return { BACKLOT_URL: this.url, BACKLOT_TOKEN: ADMIN_TOKEN };
  }

  /** Creates a project with these files, and gives the administrator's client in it. Its name is `.project`. */
  async project(files: Record<string, unknown> = {}, id = `project-${++this.projectCount}`) {
    const reply = await this.api.post("projects", { id });
    if (reply.status !== 201) throw new Error(`${id} was not created: ${reply.text}`);
    this.newestProject = id;
    const client = this.api.in(id);
    await client.store(files);
    return client;
  }

  /** Makes a token, for one project or for all. A game's must have one: by default the newest, and its head. */
  async token(role: "admin" | "editor" | "viewer" | "game", project?: string, channel = "head"): Promise<string> {
    const scope = role === "game" ? { project: project ?? this.newestProject, channel } : { project };
    const reply = await this.api.post("tokens", { name: role, role, ...scope });
    if (reply.status !== 201) throw new Error(`No token was made: ${reply.text}`);
    return reply.json.token;
  }
}

/** One daemon for the tests of a file or a `describe`. Give each test a project of its own. */
export function useDaemon(options?: DaemonOptions) {
  const daemon = new Daemon(options);
  beforeAll(async () => {
    await daemon.start();
  });
  return daemon;
}

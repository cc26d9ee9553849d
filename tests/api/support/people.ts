import { Client, type Reply } from "./client";
import type { Daemon } from "./daemon";

export const PASSWORD = "correct horse battery";

/** For a daemon whose tests hash many passwords. */
export const CHEAP_PASSWORDS = ["--password-cost", "10"];

/** A client that sends a session's cookie, as one of the server's own pages would. */
export class Browser extends Client {
  constructor(
    url: string,
    readonly cookie: string,
    base?: string,
  ) {
    super(url, undefined, base);
  }

  /** From the reply to a sign-in. */
  static from(url: string, reply: Reply) {
    const cookie = reply.headers["set-cookie"]?.[0]?.split(";")[0];
    if (!cookie) throw new Error(`No session began: ${reply.text}`);
    return new Browser(url, cookie);
  }

  static async signIn(daemon: Daemon, name: string, password = PASSWORD) {
    return Browser.from(daemon.url, await daemon.api.as(undefined).post("session", { name, password }));
  }

  /** Invites somebody, and accepts as them. */
  static async invite(daemon: Daemon, name: string, role: string, project?: string) {
    const { invitation } = (await daemon.api.post("invitations", { role, project })).json;
    const reply = await daemon.api.as(undefined).post("session", { invitation, name, password: PASSWORD });
    return Browser.from(daemon.url, reply);
  }

  override get credentials() {
    return { cookie: this.cookie, origin: this.url };
  }

  override in(project: string) {
    return new Browser(this.url, this.cookie, `/api/v1/projects/${project}`);
  }
}

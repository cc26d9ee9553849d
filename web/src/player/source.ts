import type { FileSource } from "../scene/gltf";
import type { Performance, Rig } from "./performance";

/** Where a player gets a project's files. */
export interface PlaySource extends FileSource {
  /** The reply of `GET /rigs/PATH`. */
  rig(path: string): Promise<Rig>;
  /** When this changes, the next load reads the file again. */
  revision?(path: string): number | undefined;
}

export interface ServerOptions {
  /** Such as "http://127.0.0.1:7480". */
  url: string;
  project: string;
  token?: string;
}

/** A project on a Backlot server. */
export class ServerSource implements PlaySource {
  private revisions = new Map<string, number>();

  constructor(private readonly options: ServerOptions) {}

  private async get(route: string): Promise<Response> {
    const { url, project, token } = this.options;
    const path = `${project}/${route}`.split("/").map(encodeURIComponent).join("/");
    const response = await fetch(`${url.replace(/\/$/, "")}/api/v1/projects/${path}`, {
      headers: token ? { authorization: `Bearer ${token}` } : {},
    });
    if (response.ok) return response;
    const problem = await response.json().catch(() => undefined);
    throw new Error(problem?.detail ?? `The server answered ${response.status} for ${route}.`);
  }

  /** The compiled form of a play. It also brings the list of files up to date. */
  async cues(play: string): Promise<Performance> {
    const { items }: { items: { path: string; revision: number }[] } = await (await this.get("manifest")).json();
    this.revisions = new Map(items.map(({ path, revision }) => [path, revision]));
    return (await this.get(`plays/${play}/cues`)).json();
  }

  has(path: string): boolean {
    return this.revisions.has(path);
  }

  revision(path: string): number | undefined {
    return this.revisions.get(path);
  }

  async read(path: string): Promise<Uint8Array> {
    return new Uint8Array(await (await this.get(`files/${path}`)).arrayBuffer());
  }

  async rig(path: string): Promise<Rig> {
    return (await this.get(`rigs/${path}`)).json();
  }
}

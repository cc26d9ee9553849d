import { type Agent, type IncomingHttpHeaders, request } from "node:http";
import { request as requestSecurely } from "node:https";
import { trusted } from "./certificates";
import { checkReply } from "./contract";

export interface RequestOptions {
  /** Text and bytes are sent as they are, and anything else as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
  /** Without one, each request has a connection of its own. */
  agent?: Agent;
}

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  etag: string;
  bytes: Buffer;
  text: string;
  /** The body, parsed; undefined when it is not JSON. */
  // biome-ignore lint/suspicious/noExplicitAny: the description checks its shape
  json: any;
}

type Headers = RequestOptions["headers"];

function parse(text: string) {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch {
    return undefined;
  }
}

/**
 * Makes requests with one token, and checks each reply against openapi.yaml. A path is relative to `base`, unless it
 * starts with "/". It is sent as written: fetch() would resolve ".." before the server saw it.
 */
export class Client {
  constructor(
    readonly url: string,
    readonly token?: string,
    readonly base = "/api/v1",
    readonly branch?: string,
  ) {}

  /** The same, with another token or none. */
  as(token: string | undefined) {
    return new Client(this.url, token, this.base, this.branch);
  }

  /** The same, with `?branch=` on every request. */
  on(branch: string) {
    return new Client(this.url, this.token, this.base, branch);
  }

  /** The same, with paths relative to a project. */
  in(project: string) {
    return new Client(this.url, this.token, `/api/v1/projects/${project}`);
  }

  /** The project that paths are relative to. */
  get project() {
    return this.base.split("/")[4] ?? "";
  }

  /** The headers that say who is calling. */
  get credentials(): Record<string, string> {
    return this.token ? { authorization: `Bearer ${this.token}` } : {};
  }

  async request(method: string, path: string, { body, headers, agent }: RequestOptions = {}) {
    let target = path.startsWith("/") ? path : path ? `${this.base}/${path}` : this.base;
    if (this.branch) target += `${target.includes("?") ? "&" : "?"}branch=${this.branch}`;
    const isRaw = body === undefined || typeof body === "string" || body instanceof Uint8Array;
    const options = {
      method,
      path: target,
      agent: agent ?? false,
      ca: trusted,
      headers: {
        ...this.credentials,
        ...(!isRaw && { "content-type": "application/json" }),
        ...headers,
      },
    };
    const reply = await new Promise<Reply>((resolve, reject) => {
      (this.url.startsWith("https:") ? requestSecurely : request)(this.url, options, (response) => {
        response.toArray().then((chunks) => {
          const { statusCode: status = 0, headers } = response;
          const bytes = Buffer.concat(chunks);
          const text = bytes.toString();
          const json = /json/.test(headers["content-type"] ?? "") ? parse(text) : undefined;
          resolve({ status, headers, etag: headers.etag ?? "", bytes, text, json });
        }, reject);
      })
        .on("error", reject)
        .end(isRaw ? body : JSON.stringify(body));
    });
    checkReply(method, target, reply);
    return reply;
  }

  get(path: string, headers?: Headers) {
    return this.request("GET", path, { headers });
  }

  delete(path: string, headers?: Headers) {
    return this.request("DELETE", path, { headers });
  }

  post(path: string, body?: unknown, headers?: Headers) {
    return this.request("POST", path, { body, headers });
  }

  put(path: string, body: unknown, headers?: Headers) {
    return this.request("PUT", path, { body, headers });
  }

  /** An array goes as a JSON Patch, and an object as a JSON Merge Patch. */
  patch(path: string, body: unknown, headers?: Headers) {
    const type = Array.isArray(body) ? "application/json-patch+json" : "application/merge-patch+json";
    return this.request("PATCH", path, { body, headers: { "content-type": type, ...headers } });
  }

  /** Stores files in the project, whatever is there, one commit each. Returns the last revision. */
  async store(files: Record<string, unknown>) {
    let revision = 0;
    for (const [path, body] of Object.entries(files)) {
      const reply = await this.put(`files/${path.split("/").map(encodeURIComponent).join("/")}`, body, {
        "if-match": "*",
      });
      if (reply.status >= 300) throw new Error(`${path} was not stored: ${reply.text}`);
      revision = reply.json.revision;
    }
    return revision;
  }
}

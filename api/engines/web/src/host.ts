// The hooks of `bl_host`, on WebSocket, fetch and a cache. None of them runs the game's own code.
import type { Cache } from "./cache.js";
import { type Argument, importInNode, type Runtime } from "./runtime.js";
import type { Server } from "./server.js";

/** Milliseconds that the server may say nothing while a socket opens or a reply comes. */
const PATIENCE = 30_000;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** Node has no WebSocket of its own before version 22. */
const socketClass = async (): Promise<typeof WebSocket> =>
  globalThis.WebSocket ?? (await importInNode<{ WebSocket: typeof WebSocket }>("ws")).WebSocket;

export class Host {
  readonly #work = new Set<AbortController>();
  #opening?: AbortController;
  #socket?: WebSocket;

  /** `wake` is called after each answer, since the link acts on those only in a poll. */
  constructor(
    private readonly runtime: Runtime,
    private readonly server: Server & { isPublished: boolean },
    cache: Cache | undefined,
    private readonly wake: () => void,
  ) {
    const text = (pointer = 0) => runtime.textAt(pointer);
    const bytes = (pointer = 0, size = 0) => runtime.memory.slice(pointer, pointer + size);
    Object.assign<object, Runtime["hooks"]>(runtime.hooks, {
      clock: () => performance.now() / 1000,
      open_socket: (_, socket = 0) => this.#openSocket(socket),
      send: (_, start, size, isBinary) =>
        this.#socket?.send(isBinary ? bytes(start, size) : decoder.decode(bytes(start, size))),
      backlog: () => this.#socket?.bufferedAmount ?? 0,
      close_socket: () => this.#opening?.abort(),
      start_request: (_, request = 0, method, target, body, size) =>
        this.#request(request, text(target), { method: text(method), body: body ? bytes(body, size) : null }),
      read_cache: async (_, request, name) => {
        const found = await cache?.read(text(name));
        if (found) this.#answer("bl_web_request_receive", request, found);
        this.#answer("bl_web_request_finish", request, found ? 200 : 404, 0, null);
      },
      write_cache: (_, name, start, size) => {
        cache?.write(text(name), bytes(start, size));
        return true;
      },
      remove_from_cache: (_, name) => cache?.remove(text(name)),
      list_cache: (_, folder, visit, visitor) => {
        for (const name of cache?.list(text(folder)) ?? []) runtime.raw("bl_web_visit", visit, visitor, name);
      },
    });
  }

  stop(): void {
    for (const work of this.#work) work.abort();
  }

  #answer(name: string, ...values: Argument[]): number {
    if (this.runtime.isDisposed) return 0;
    this.wake();
    return this.runtime.raw(name, ...values);
  }

  /** Work that is abandoned when the server keeps silent, or when the host stops. */
  #begin() {
    const work = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const rest = () => clearTimeout(timer);
    const wait = () => {
      rest();
      timer = setTimeout(() => work.abort(), PATIENCE);
    };
    work.signal.addEventListener("abort", () => {
      rest();
      this.#work.delete(work);
    });
    this.#work.add(work);
    wait();
    return { work, wait, rest };
  }

  #fetch(target: string, init: RequestInit): Promise<Response> {
    const { url, token } = this.server;
    const headers = {
      ...(token && { Authorization: `Bearer ${token}` }),
      ...(init.body && { "Content-Type": "application/json" }),
    };
    const credentials = token ? "omit" : "same-origin";
    return fetch(url + target, { ...init, headers, credentials, redirect: "error", cache: "no-store" });
  }

  /**
   * A page may neither send If-None-Match to another site without a preflight nor read its ETag, so there the
   * browser's own cache makes the request conditional, and any text stands for the ETag.
   */
  async #fetchPublished(request: number, target: string, { signal }: RequestInit): Promise<Response> {
    const pointer = this.runtime.raw("bl_web_request_condition", request);
    const hasHttpCache = "location" in globalThis && "indexedDB" in globalThis;
    const conditional: RequestInit = hasHttpCache
      ? { cache: pointer ? "no-cache" : "reload" }
      : { headers: pointer ? { "If-None-Match": this.runtime.textAt(pointer) } : {} };
    const response = await fetch(this.server.url + target, {
      signal,
      credentials: "omit",
      redirect: "error",
      ...conditional,
    });
    const etag = hasHttpCache ? "cached" : response.headers.get("ETag");
    if (etag) this.#answer("bl_web_request_set_etag", request, encoder.encode(etag));
    return response;
  }

  async #request(request: number, target: string, init: RequestInit): Promise<void> {
    const { work, wait } = this.#begin();
    const { url, isPublished } = this.server;
    let [status, retryAfter] = [0, 0];
    let fault: string | undefined;
    try {
      init.signal = work.signal;
      const response = await (isPublished ? this.#fetchPublished(request, target, init) : this.#fetch(target, init));
      const reader = response.body?.getReader();
      let part = await reader?.read();
      for (; part?.value && this.#answer("bl_web_request_receive", request, part.value); wait())
        part = await reader?.read();
      if (!part?.value) [status, retryAfter] = [response.status, Number(response.headers.get("Retry-After")) || 0];
    } catch {
      // The status 0 tells the link that no whole reply came.
      if (isPublished && globalThis.location && location.origin !== new URL(url).origin)
        fault = `${url}${target} gave no answer, or one without Access-Control-Allow-Origin.`;
    }
    work.abort();
    this.#answer("bl_web_request_finish", request, status, retryAfter, fault);
  }

  /** A browser can neither set a handshake's headers nor see why one failed, so it asks for a ticket first. */
  async #openSocket(handle: number): Promise<void> {
    const { url, token } = this.server;
    const { work, rest } = this.#begin();
    const { signal } = work;
    const ended = new Promise((resolve) => signal.addEventListener("abort", resolve));
    let isRefused = false;
    let reason: string | undefined;
    this.#opening = work;
    try {
      const response = await this.#fetch("/api/v1/tickets", { method: "POST", signal });
      isRefused = response.status === 401 || response.status === 403;
      if (isRefused && !token) reason = `Sign in at ${url}, or give the game a token.`;
      if (response.ok) {
        const [{ ticket }, Socket] = await Promise.all([response.json(), socketClass()]);
        signal.throwIfAborted();
        const address = `${url.replace(/^http/, "ws")}/api/v1/live?ticket=${encodeURIComponent(ticket)}`;
        const socket = new Socket(address, "backlot.v1");
        socket.onopen = () => {
          rest();
          this.#socket = socket;
          this.#answer("bl_web_socket_opened", handle);
        };
        socket.onmessage = ({ data }) =>
          typeof data === "string" && this.#answer("bl_web_socket_received", handle, encoder.encode(data));
        socket.onerror = socket.onclose = () => work.abort();
        await ended;
        socket.onopen = socket.onmessage = null;
        this.#socket = undefined;
        socket.close();
      }
    } catch {
      const origin = globalThis.location?.origin;
      if (origin && origin !== new URL(url).origin)
        reason = `No server answers at ${url}, or it was not started with --allow-origin ${origin}.`;
    }
    work.abort();
    this.#answer("bl_web_socket_closed", handle, isRefused, reason);
  }
}

// The WebAssembly module, and calls into it. `flat/flat.h` has the convention that its functions follow.

/** The names of `bl_status`. */
export type Status =
  "pending" | "no-memory" | "invalid" | "not-found" | "damaged" | "too-new" | "io" | "refused" | "limit";

export class BacklotError extends Error {
  override name = "BacklotError";
  constructor(
    readonly status: Status,
    message: string,
  ) {
    super(message);
  }
}

/** A text becomes a `const char *`, and null or undefined a NULL. Bytes become two arguments: a pointer and a size. */
export type Argument = number | bigint | boolean | string | Uint8Array | null | undefined;

export type WasmSource = string | URL | BufferSource | WebAssembly.Module;

type Export = (...values: (number | bigint)[]) => number;
type Hook = (...values: number[]) => unknown;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Imports a module that only Node has, in a way that bundlers leave alone. */
export const importInNode = <T>(name: string): Promise<T> => import(/* @vite-ignore */ /* webpackIgnore: true */ name);

/** The bytes at an address. In Node that may also be a file's path or URL. */
export async function download(address: string | URL): Promise<Uint8Array<ArrayBuffer>> {
  if (/^file:/.test(`${address}`) || (typeof location === "undefined" && !/^(https?|data|blob):/.test(`${address}`))) {
    const files = await importInNode<{ readFile(path: string | URL): Promise<Uint8Array<ArrayBuffer>> }>(
      "node:fs/promises",
    );
    return files.readFile(/^file:/.test(`${address}`) ? new URL(address) : address);
  }
  const response = await fetch(address);
  if (!response.ok) throw new BacklotError("io", `${address} gave the status ${response.status}.`);
  return new Uint8Array(await response.arrayBuffer());
}

async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  return WebAssembly.compile(typeof source === "string" || source instanceof URL ? await download(source) : source);
}

let compiled: Promise<WebAssembly.Module> | undefined;

function compileOwn(): Promise<WebAssembly.Module> {
  compiled ??= compile(new URL("../../../../build/wasm/backlot.wasm", import.meta.url)).catch((error) => {
    compiled = undefined;
    throw error;
  });
  return compiled;
}

/** One instance of the module, with memory of its own. The module is compiled once. */
export class Runtime {
  /** What the C code imports from "host", by name. */
  readonly hooks: Record<string, Hook> = {};
  #exports: Record<string, Export> | undefined;
  #memory: WebAssembly.Memory | undefined;
  #bytes = new Uint8Array();
  #flat = 0;
  #end = "This runtime has been disposed.";

  static async create(source?: WasmSource): Promise<Runtime> {
    const module = await (source ? compile(source) : compileOwn());
    const runtime = new Runtime();
    return runtime.#start(await WebAssembly.instantiate(module, runtime.#imports(module)));
  }

  /** For code that can't wait. It holds up the thread while the module compiles. */
  static createAtOnce(bytes: BufferSource): Runtime {
    const [module, runtime] = [new WebAssembly.Module(bytes), new Runtime()];
    return runtime.#start(new WebAssembly.Instance(module, runtime.#imports(module)));
  }

  #start({ exports }: WebAssembly.Instance): this {
    this.#exports = exports as Record<string, Export>;
    this.#memory = exports.memory as WebAssembly.Memory;
    this.raw("_initialize");
    this.#flat = this.raw("bl_flat_create");
    return this;
  }

  #imports(module: WebAssembly.Module): WebAssembly.Imports {
    const imports: Record<string, Record<string, Hook>> = {};
    for (const { module: from, name } of WebAssembly.Module.imports(module)) {
      imports[from] ??= {};
      // The C library brings a few calls on files, which nothing makes. They answer ENOSYS.
      imports[from][name] = from === "host" ? (...values) => this.hooks[name]?.(...values) : () => 52;
    }
    const system = imports.wasi_snapshot_preview1 ?? {};
    system.clock_time_get = (_clock, _precision, out = 0) => {
      new DataView(this.memory.buffer).setBigUint64(out, BigInt(Date.now()) * 1_000_000n, true);
      return 0;
    };
    return imports;
  }

  /** All of the memory. Any call may grow it, which empties this array and every view of it. */
  get memory(): Uint8Array<ArrayBuffer> {
    if (!this.#memory) throw new BacklotError("invalid", this.#end);
    if (this.#bytes.length === 0) this.#bytes = new Uint8Array(this.#memory.buffer);
    return this.#bytes;
  }

  get isDisposed(): boolean {
    return !this.#exports;
  }

  /** Lets go of the memory. Every later call throws `message`. */
  dispose(message = this.#end): void {
    this.#exports = this.#memory = undefined;
    this.#bytes = new Uint8Array();
    this.#end = message;
  }

  /** Calls any export, and gives its result as it is. */
  raw(name: string, ...values: Argument[]): number {
    const exports = this.#exports;
    if (!exports) throw new BacklotError("invalid", this.#end);
    const run = exports[name];
    if (!run) throw new BacklotError("not-found", `The runtime has no function ${name}.`);
    const numbers: (number | bigint)[] = [];
    const copies: number[] = [];
    try {
      for (const value of values) {
        if (typeof value === "number" || typeof value === "bigint") numbers.push(value);
        else if (typeof value === "string") numbers.push(this.#copy(encoder.encode(value), copies));
        else if (value && value !== true) numbers.push(this.#copy(value, copies), value.length);
        else numbers.push(value ? 1 : 0);
      }
      return run(...numbers);
    } catch (error) {
      // C code that was cut short may have left anything half done.
      if (!(error instanceof BacklotError || error instanceof TypeError)) this.dispose(`The runtime failed: ${error}`);
      throw error;
    } finally {
      for (const copy of copies) this.#exports?.bl_flat_free?.(copy);
    }
  }

  #copy(bytes: Uint8Array, copies: number[]): number {
    if (!ArrayBuffer.isView(bytes)) throw new TypeError("Expected a number, a text or a Uint8Array.");
    const pointer = this.raw("bl_flat_allocate", Math.min(bytes.length, 2 ** 31));
    if (!pointer) throw new BacklotError("no-memory", "There is not enough memory.");
    copies.push(pointer);
    this.memory.set(bytes, pointer);
    this.memory[pointer + bytes.length] = 0;
    return pointer;
  }

  /** Calls a flat function, and throws its failure. */
  call(name: string, ...values: Argument[]): number {
    const result = this.raw(name, this.#flat, ...values);
    if (result >= 0 || result === undefined) return result;
    const status = this.textAt(this.raw("bl_flat_failure_name", this.#flat)) as Status;
    throw new BacklotError(status, decoder.decode(this.reply));
  }

  /** The last reply, until the next call. */
  get reply(): Uint8Array<ArrayBuffer> {
    const start = this.raw("bl_flat_reply", this.#flat);
    return this.memory.subarray(start, start + this.raw("bl_flat_reply_size", this.#flat));
  }

  /** These call a flat function, and give a copy of its reply. */
  bytes(name: string, ...values: Argument[]): Uint8Array<ArrayBuffer> {
    this.call(name, ...values);
    return this.reply.slice();
  }

  text(name: string, ...values: Argument[]): string {
    this.call(name, ...values);
    return decoder.decode(this.reply);
  }

  json<T>(name: string, ...values: Argument[]): T {
    return JSON.parse(this.text(name, ...values));
  }

  /** The C string at `pointer`. */
  textAt(pointer: number): string {
    return decoder.decode(this.memory.subarray(pointer, this.memory.indexOf(0, pointer)));
  }
}

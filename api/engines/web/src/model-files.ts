// The project's models, as an engine's loader takes them, and shared between all who show one.
import type { HeldWeapon } from "./body.js";
import { guard } from "./emitter.js";
import type { Link } from "./link.js";

interface Gltf {
  buffers?: { uri?: string }[];
  images?: { uri?: string; mimeType?: string }[];
}

/** One model as an engine has loaded it. */
export interface Asset<Copy> {
  copy(): Copy;
  dispose(): void;
}

type Loader<Copy> = (bytes: Uint8Array<ArrayBuffer>, path: string) => Promise<Asset<Copy>>;

const WHITE_PIXEL =
  "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAAC0lEQVR4nGP4DwQACfsD/fteaysAAAAASUVORK5CYII=";
const GLB_HEADER = 20;

export const isGlb = (bytes: Uint8Array): boolean => String.fromCharCode(...bytes.subarray(0, 4)) === "glTF";

/** The file to draw for the model at `path`. For an FBX or BVH file that is its conversion. */
export const gltfPathOf = (path: string): string => (/\.(fbx|bvh)$/i.test(path) ? `${path}.glb` : path);

/** The path that a URI in the model at `path` means. One that leaves the project means no file. */
export function resolve(path: string, uri: string): string {
  const base = `project:///root/${path.split("/").map(encodeURIComponent).join("/")}`;
  const { href } = new URL(uri, base);
  return href.startsWith("project:///root/") ? decodeURIComponent(href.slice("project:///root/".length)) : "";
}

function dataUri(bytes: Uint8Array, type: string): string {
  let text = "";
  for (let at = 0; at < bytes.length; at += 8192) text += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return `data:${type};base64,${btoa(text)}`;
}

/** The model with the buffers and pictures that lie beside it put inside, so that no loader fetches anything. */
async function readWhole(link: Link, path: string, versions: Map<string, string | undefined>) {
  const read = async (file: string) => {
    versions.set(file, link.project.version(file));
    return link.project.read(file);
  };
  const bytes = await read(gltfPathOf(path));
  const start = isGlb(bytes) ? GLB_HEADER : 0;
  const end = start ? start + new DataView(bytes.buffer).getUint32(12, true) : bytes.length;
  const gltf: Gltf = JSON.parse(new TextDecoder().decode(bytes.subarray(start, end)));
  const outside = [...(gltf.buffers ?? []), ...(gltf.images ?? [])].filter(
    ({ uri }) => uri && !uri.startsWith("data:"),
  );
  if (outside.length === 0) return bytes;
  const inline = async (part: { uri?: string }) => {
    const isPicture = gltf.images?.includes(part);
    const extension = part.uri?.split(".").at(-1)?.toLowerCase().replace("jpg", "jpeg");
    try {
      const type = isPicture ? `image/${extension}` : "application/octet-stream";
      part.uri = dataUri(await read(resolve(path, part.uri ?? "")), type);
    } catch (error) {
      if (!isPicture || link.isDisposed) throw error;
      link.log(`${path} needs the picture ${part.uri}, which is not in the project.`);
      Object.assign(part, { uri: WHITE_PIXEL, mimeType: "image/png" });
    }
  };
  await Promise.all(outside.map(inline));
  const json = new TextEncoder().encode(JSON.stringify(gltf));
  if (!start) return json;
  const padded = Math.ceil(json.length / 4) * 4;
  const whole = new Uint8Array(start + padded + bytes.length - end).fill(32);
  whole.set(bytes.subarray(0, start));
  whole.set(json, start);
  whole.set(bytes.subarray(end), start + padded);
  new DataView(whole.buffer).setUint32(8, whole.length, true);
  new DataView(whole.buffer).setUint32(12, padded, true);
  return whole;
}

/** One version of a model. It is loaded once, and disposed of when the last who took it lets go. */
class SharedModel<Copy> {
  static readonly #shelves = new WeakMap<Link, WeakMap<object, Map<string, SharedModel<unknown>>>>();
  readonly asset: Promise<Asset<Copy>>;
  readonly #versions = new Map<string, string | undefined>();
  #users = 0;
  #checkedAt: number;

  private constructor(
    private readonly link: Link,
    readonly path: string,
    private readonly shelf: Map<string, SharedModel<unknown>>,
    load: Loader<Copy>,
  ) {
    this.#checkedAt = link.edits;
    this.asset = readWhole(link, path, this.#versions).then((bytes) => load(bytes, path));
  }

  /** Those who give the same `owner`, such as a scene, share their models. */
  static take<Copy>(link: Link, path: string, owner: object, load: Loader<Copy>): SharedModel<Copy> {
    const shelves = SharedModel.#shelves.get(link) ?? new WeakMap();
    const shelf: Map<string, SharedModel<Copy>> = shelves.get(owner) ?? new Map();
    SharedModel.#shelves.set(link, shelves.set(owner, shelf));
    const old = shelf.get(path);
    const model = old?.isCurrent ? old : new SharedModel(link, path, shelf, load);
    shelf.set(path, model);
    return model.hold();
  }

  hold(): this {
    this.#users++;
    return this;
  }

  /** False once an edit has changed any of its files. */
  get isCurrent(): boolean {
    const { edits, project } = this.link;
    if (this.#checkedAt !== edits && [...this.#versions].some(([path, known]) => project.version(path) !== known))
      return false;
    this.#checkedAt = edits;
    return true;
  }

  release(): void {
    if (--this.#users > 0) return;
    if (this.shelf.get(this.path) === this) this.shelf.delete(this.path);
    this.asset.then(
      (asset) => asset.dispose(),
      () => undefined,
    );
  }
}

/** How an engine loads and shows models. */
export interface Source<Copy> {
  /** Those with the same owner share what they load. */
  owner: object;
  load: Loader<Copy>;
  show(model: Copy, weapon?: HeldWeapon): void;
}

/** Keeps one copy of a model up to date. The old one shows until the new one is in. */
export class Holder<Copy extends { dispose(): void }> {
  model?: Copy;
  #ready: Promise<void> = Promise.resolve();
  #shown?: SharedModel<Copy>;
  #wanted?: SharedModel<Copy>;
  #stop?: () => void;

  constructor(
    private readonly link: Link,
    private readonly source: Source<Copy>,
  ) {}

  /** With `again`, it makes a new copy even of the same file. Null lets go of everything. */
  follow(path: string | null | undefined, again = false): void {
    const { link, source } = this;
    const old = this.#wanted;
    if (!again && old && old.path === path && old.isCurrent) return;
    const wanted = path ? SharedModel.take(link, path, source.owner, source.load) : undefined;
    this.#wanted = wanted;
    old?.release();
    this.#stop?.();
    this.#stop = wanted && link.on("edit", () => this.follow(path));
    const ready: Promise<void> = Promise.resolve(wanted?.asset).then((asset) => {
      if (!asset || this.#ready !== ready) return;
      const model = asset.copy();
      this.#replace(wanted?.hold(), model);
      guard(() => source.show(model));
    });
    this.#ready = ready;
    if (!wanted) this.#replace();
    ready.catch((fault) => this.#ready === ready && link.log(`${path} can't be shown. ${fault?.message ?? fault}`));
  }

  #replace(shared?: SharedModel<Copy>, model?: Copy): void {
    this.model?.dispose();
    this.#shown?.release();
    [this.#shown, this.model] = [shared, model];
  }

  /** Resolves once what is wanted by then is shown, and rejects when that can't be. */
  async ready(): Promise<void> {
    for (let waited: unknown; waited !== this.#ready; ) {
      waited = this.#ready;
      await Promise.allSettled([waited]);
    }
    return this.#ready;
  }

  async show(path: string | null): Promise<void> {
    this.follow(path);
    return this.ready();
  }
}

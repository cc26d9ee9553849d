// The keys of a glTF or VRMA file's clips, read without building its meshes.
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector";
import type { Scene } from "@babylonjs/core/scene";
import type { IAccessor, INode } from "@babylonjs/loaders/glTF/2.0/glTFLoaderInterfaces";
import { readGltf } from "../scene/gltf";
import type { Rig } from "./performance";
import type { PlaySource } from "./source";
import { countWhile } from "./tracks";

export interface Channel {
  node: number;
  /** "translation", "rotation", "scale" or "weights". */
  property: string;
  /** "STEP", "LINEAR" or "CUBICSPLINE". */
  interpolation: string;
  times: Float32Array;
  values: Float32Array;
}

export interface ClipFile {
  rig: Rig;
  nodes: INode[];
  clips: Channel[][];
}

export async function readClipFile(scene: Scene, source: PlaySource, path: string): Promise<ClipFile> {
  const file: ClipFile = { rig: await source.rig(path), nodes: [], clips: [] };
  await readGltf(scene, source, path, async (loader) => {
    const { nodes = [], animations = [], accessors = [] } = loader.gltf;
    const floats = (index = -1): Promise<Float32Array> =>
      loader._loadFloatAccessorAsync(`/accessors/${index}`, accessors[index] as IAccessor);
    file.nodes = nodes;
    for (const { channels, samplers } of animations) {
      const reading = channels.map(async ({ target: { node = -1, path: property }, sampler }) => {
        const { input, output, interpolation = "LINEAR" } = samplers[sampler] ?? {};
        return { node, property, interpolation, times: await floats(input), values: await floats(output) };
      });
      file.clips.push(await Promise.all(reading));
    }
  });
  return file;
}

export function sampleChannel({ property, interpolation, times, values }: Channel, time: number): number[] {
  const isCubic = interpolation === "CUBICSPLINE";
  const width = values.length / times.length / (isCubic ? 3 : 1);
  const row = (index: number): number[] => Array.from(values.subarray(index * width, (index + 1) * width));
  const key = Math.max(countWhile(times.length, (index) => (times[index] ?? 0) <= time) - 1, 0);
  const [start = 0, end] = [times[key], times[key + 1]];
  const from = row(isCubic ? 3 * key + 1 : key);
  if (interpolation === "STEP" || end === undefined || time <= start) return from;
  const t = (time - start) / (end - start);
  if (isCubic) {
    const [leaving, arriving, to] = [row(3 * key + 2), row(3 * key + 3), row(3 * key + 4)];
    const bend = (i: number): number =>
      (end - start) * t * (1 - t) * ((leaving[i] ?? 0) * (1 - t) - (arriving[i] ?? 0) * t);
    return from.map((value, i) => value + ((to[i] ?? 0) - value) * t * t * (3 - 2 * t) + bend(i));
  }
  const to = row(key + 1);
  if (property === "rotation")
    return Quaternion.Slerp(Quaternion.FromArray(from), Quaternion.FromArray(to), t).asArray();
  return from.map((value, i) => value + ((to[i] ?? 0) - value) * t);
}

/** A node's matrix at rest, in the space of its file. */
export function restMatrix(node: INode | undefined): Matrix {
  // The loader puts a node of its own over the others, which holds the mirror for a left-handed scene.
  if (!node || node.index < 0) return Matrix.Identity();
  const { matrix, translation = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1] } = node;
  const local = matrix
    ? Matrix.FromArray(matrix)
    : Matrix.Compose(
        Vector3.FromArray(scale),
        Quaternion.FromArray(rotation).normalize(),
        Vector3.FromArray(translation),
      );
  return local.multiply(restMatrix(node.parent));
}

export function rotationOf(matrix: Matrix): Quaternion {
  const rotation = Quaternion.Identity();
  matrix.decompose(undefined, rotation);
  return rotation.normalize();
}

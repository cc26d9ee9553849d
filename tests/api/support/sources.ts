// Small FBX and BVH files, and Assimp's own samples.
import { existsSync, readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";

const SAMPLES = "/usr/share/assimp/models";
export const hasSamples = existsSync(SAMPLES);
export const sample = (path: string) => readFileSync(`${SAMPLES}/${path}`);

/** In centimetres. In a second the hips go `stride` along Z, and the leg turns. */
export const bvh = (stride = 100) => `HIERARCHY
ROOT Hips
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Leg
  {
    OFFSET 10 -5 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 -80 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 1
0 90 0 0 0 0 0 0 0
0 90 ${stride} 0 0 0 0 90 0
`;

const SECOND = 46186158000;

type Properties = Record<string, number[]>;

const properties = (all: Properties) => [
  "Properties70:  {",
  ...Object.entries(all).map(([name, values]) => {
    const type = name.startsWith("Lcl")
      ? name
      : values.length > 1
        ? "Vector3D"
        : /Axis|Order|Type|Mode|Mute|Active|Only/.test(name)
          ? "int"
          : "double";
    return `\tP: "${name}", "${type}", "", "A",${values}`;
  }),
  "}",
];
const block = (head: string, lines: string[]) => [`${head} {`, ...lines.map((line) => `\t${line}`), "}"];
const list = (name: string, values: number[]) => block(`${name}: *${values.length}`, [`a: ${values}`]);

export interface FbxOptions {
  settings?: Properties;
  /** More properties of the joint "Arm". */
  arm?: Properties;
  hand?: Properties;
  take?: string;
  /** More connections. */
  links?: string[];
  /** The header's TCDefinition. */
  timeCode?: number;
  /** Where the take ends, in seconds. Its keys end at 1. */
  seconds?: number;
  /** The letter of what its curves do after their last key. */
  extrapolation?: string;
  /** The arm's scale after that second. */
  scales?: number[];
  /** A channel on a property of the arm. It states `values`, and only its Z has a curve, which goes on to `z`. */
  partial?: { property: string; values: number[]; z?: number };
  /** A second layer, which turns a joint about its Z: by a curve to `turn`, or with no curve by `still`. */
  layer?: { settings?: Properties; joint?: "Arm" | "Hand"; turn?: number; still?: number };
  /** Adds a triangle below the hand, with these properties. Its corners are its origin, and 10 along its X and Y. */
  mesh?: Properties;
  /** Binds that triangle to the hips. */
  isSkinned?: boolean;
  /** Gives it the blend shape "Lift", which raises its first corner by 20 in that second. */
  hasShape?: boolean;
  /** The arm's turns about X, Y and Z after that second. */
  turns?: number[];
  /** How its curves get there. The flag 4 is linear. */
  tangents?: { flags: number; data: number[] };
}

/** A chain of "Hips", "Arm" and "Hand", 100 and 50 units long. In a second the arm turns 90° about its Z. */
export function fbx(options: FbxOptions = {}) {
  const { settings = {}, arm = {}, take = "mixamo.com", mesh, isSkinned, hasShape, turns = [0, 0, 90] } = options;
  const { flags, data } = options.tangents ?? { flags: 4, data: [0, 0, 0, 0] };
  const { hand = {}, seconds = 1, extrapolation, scales, partial, layer } = options;
  const joint = (id: number, name: string, own: Properties) =>
    block(`Model: ${id}, "Model::${name}", "LimbNode"`, [
      "Version: 232",
      ...properties({ RotationActive: [1], ...own }),
    ]);
  const curve = (id: number, values: number[]) =>
    block(`AnimationCurve: ${id}, "AnimCurve::", ""`, [
      ...list("KeyTime", [0, SECOND]),
      ...list("KeyValueFloat", values),
      ...list("KeyAttrFlags", [flags]),
      ...list("KeyAttrDataFloat", data),
      ...list("KeyAttrRefCount", [2]),
      ...(extrapolation ? block("Post-Extrapolation: ", [`Type: ${extrapolation}`, "Repetition: -1"]) : []),
    ]);
  const axes = { UpAxis: [1], UpAxisSign: [1], FrontAxis: [2], FrontAxisSign: [1], CoordAxis: [0], CoordAxisSign: [1] };
  const links = ['"OO",1,0', '"OO",2,1', '"OO",3,2', '"OO",11,10', '"OO",12,11', '"OP",12,2, "Lcl Rotation"'];
  links.push(...(options.links ?? []));
  const identity = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
  const shapes: string[] = [];
  if (mesh) {
    const corners = [...list("Vertices", [0, 0, 0, 10, 0, 0, 0, 10, 0]), ...list("PolygonVertexIndex", [0, 1, -3])];
    shapes.push(...block('Model: 20, "Model::Flag", "Mesh"', ["Version: 232", ...properties(mesh)]));
    shapes.push(...block('Geometry: 21, "Geometry::Flag", "Mesh"', corners));
    links.push('"OO",20,3', '"OO",21,20');
  }
  if (isSkinned) {
    const lists = {
      Indexes: [0, 1, 2],
      Weights: [1, 1, 1],
      Transform: identity.with(12, 50).with(13, 100),
      TransformLink: identity,
    };
    const cluster = Object.entries(lists).flatMap(([name, values]) => list(name, values));
    shapes.push(...block('Deformer: 22, "Deformer::", "Skin"', []));
    shapes.push(...block('Deformer: 23, "SubDeformer::", "Cluster"', cluster));
    links.push('"OO",22,21', '"OO",23,22', '"OO",1,23');
  }
  if (hasShape) {
    const offsets = [...list("Indexes", [0]), ...list("Vertices", [0, 20, 0]), ...list("Normals", [0, 0, 0])];
    shapes.push(
      ...block('Deformer: 30, "Deformer::Shapes", "BlendShape"', []),
      ...block('Deformer: 31, "SubDeformer::Shapes.Lift", "BlendShapeChannel"', [
        "DeformPercent: 0",
        ...list("FullWeights", [100]),
      ]),
      ...block('Geometry: 32, "Geometry::Lift", "Shape"', offsets),
      ...block('AnimationCurveNode: 33, "AnimCurveNode::DeformPercent", ""', properties({ "d|DeformPercent": [0] })),
      ...curve(34, [0, 100]),
    );
    links.push(
      '"OO",30,21',
      '"OO",31,30',
      '"OO",32,31',
      '"OO",33,11',
      '"OP",33,31, "DeformPercent"',
      '"OP",34,33, "d|DeformPercent"',
    );
  }
  const channel = (id: number, [x, y, z]: number[]) =>
    block(`AnimationCurveNode: ${id}, "AnimCurveNode::", ""`, properties({ "d|X": [x], "d|Y": [y], "d|Z": [z] }));
  if (scales) {
    shapes.push(...channel(40, [1, 1, 1]), ...scales.flatMap((scale, axis) => curve(41 + axis, [1, scale])));
    links.push(
      '"OO",40,11',
      '"OP",40,2, "Lcl Scaling"',
      ...[..."XYZ"].map((axis, i) => `"OP",${41 + i},40, "d|${axis}"`),
    );
  }
  if (partial) {
    const { property, values, z } = partial;
    shapes.push(...channel(60, values), ...(z === undefined ? [] : curve(61, [values[2], z])));
    links.push('"OO",60,11', `"OP",60,2, "${property}"`, ...(z === undefined ? [] : ['"OP",61,60, "d|Z"']));
  }
  if (layer) {
    shapes.push(...block('AnimationLayer: 50, "AnimLayer::Lean", ""', properties(layer.settings ?? {})));
    shapes.push(...channel(51, [0, 0, layer.still ?? 0]), ...(layer.turn ? curve(52, [0, layer.turn]) : []));
    links.push('"OO",50,10', '"OO",51,50', `"OP",51,${layer.joint === "Hand" ? 3 : 2}, "Lcl Rotation"`);
    if (layer.turn) links.push('"OP",52,51, "d|Z"');
  }
  return [
    "; FBX 7.4.0 project file",
    ...block("FBXHeaderExtension: ", [
      "FBXHeaderVersion: 1004",
      "FBXVersion: 7400",
      ...block("OtherFlags: ", [`TCDefinition: ${options.timeCode ?? 127}`]),
    ]),
    ...block("GlobalSettings: ", ["Version: 1000", ...properties({ ...axes, UnitScaleFactor: [1], ...settings })]),
    ...block("Objects: ", [
      ...joint(1, "Hips", { "Lcl Translation": [0, 0, 0] }),
      ...joint(2, "Arm", { "Lcl Translation": [0, 100, 0], ...arm }),
      ...joint(3, "Hand", { "Lcl Translation": [50, 0, 0], ...hand }),
      ...shapes,
      ...block(
        `AnimationStack: 10, "AnimStack::${take}", ""`,
        block("Properties70: ", [
          'P: "LocalStart", "KTime", "Time", "",0',
          `P: "LocalStop", "KTime", "Time", "",${seconds * SECOND}`,
        ]),
      ),
      ...block('AnimationLayer: 11, "AnimLayer::Layer0", ""', []),
      ...block('AnimationCurveNode: 12, "AnimCurveNode::R", ""', properties({ "d|X": [0], "d|Y": [0], "d|Z": [0] })),
      ...turns.flatMap((turn, axis) => curve(13 + axis, [0, turn])),
    ]),
    ...block(
      "Connections: ",
      [...links, ...[..."XYZ"].map((axis, i) => `"OP",${13 + i},12, "d|${axis}"`)].map((link) => `C: ${link}`),
    ),
    "",
  ].join("\n");
}

/** Small, but cutting its one concave polygon into triangles takes minutes, and little memory. */
export function slowFbx() {
  const count = 200_000;
  const corners = Array.from({ length: count }, (_, i) => {
    const [angle, radius] = [(2 * Math.PI * i) / count, i % 2 ? 100_000 : 200_000];
    return [Math.round(radius * Math.cos(angle)), Math.round(radius * Math.sin(angle)), 0];
  });
  const indices = corners.map((_, i) => (i === count - 1 ? -count : i));
  return fbx({ mesh: {} })
    .replace(/Vertices: \*9 [^}]*}/, list("Vertices", corners.flat()).join("\n"))
    .replace(/PolygonVertexIndex: \*3 [^}]*}/, list("PolygonVertexIndex", indices).join("\n"));
}

/** What fbx() gives for a file with no mesh, in the binary form, with its arrays compressed. */
export function binaryOf(text: string, version: number) {
  const width = version < 7500 ? 4 : 8;
  const whole = (value: number, size = 4) => Buffer.from(BigInt64Array.of(BigInt(value)).buffer, 0, size);
  const typed = (type: string, ...parts: Uint8Array[]) => Buffer.concat([Buffer.from(type), ...parts]);
  function property(word: string, name: string, all: string[]) {
    const quoted = word.slice(1, -1).split("::").reverse().join("\0\x01");
    if (word.startsWith('"')) return typed("S", whole(quoted.length), Buffer.from(quoted));
    if (name === "Type") return typed("C", Buffer.from(word));
    if (name === "Repetition" || name.includes("Version") || all[1] === '"int"') return typed("I", whole(Number(word)));
    const isReal = name === "P" && all[1] !== '"KTime"';
    return isReal ? typed("D", Buffer.from(Float64Array.of(Number(word)).buffer)) : typed("L", whole(Number(word), 8));
  }
  function array(name: string, values: number[]) {
    const items =
      name === "KeyValueFloat"
        ? Float32Array.from(values)
        : name === "KeyTime"
          ? BigInt64Array.from(values, BigInt)
          : Int32Array.from(values);
    const packed = deflateSync(items);
    const type = name === "KeyTime" ? "l" : name.endsWith("Float") ? "f" : "i";
    return typed(type, whole(values.length), whole(1), whole(packed.length), packed);
  }
  const lines = text
    .split("\n")
    .slice(1)
    .map((line) => line.trim());
  function records(start: number) {
    const parts: Buffer[] = [];
    for (let line = lines.shift(), at = start; line && line !== "}"; line = lines.shift()) {
      const name = line.slice(0, line.indexOf(":"));
      const words = line.slice(name.length + 1).match(/"[^"]*"|[^\s,{]+/g) ?? [];
      const isArray = words[0]?.startsWith("*");
      const own = isArray
        ? [array(name, lines.splice(0, 2)[0].slice(3).split(",").map(Number))]
        : words.map((word) => property(word, name, words));
      const bytes = Buffer.concat(own);
      at += 3 * width + 1 + name.length + bytes.length;
      const children = line.endsWith("{") && !isArray ? records(at) : Buffer.alloc(0);
      at += children.length;
      const head = [at, own.length, bytes.length].map((value) => whole(value, width));
      parts.push(...head, whole(name.length, 1), Buffer.from(name), bytes, children);
    }
    return Buffer.concat([...parts, Buffer.alloc(3 * width + 1)]);
  }
  return typed("Kaydara FBX Binary  \0\x1a\0", whole(version), records(27));
}

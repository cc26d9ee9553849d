// The meadow, woods, mountains and clouds around the set. They are only a backdrop, so the project doesn't hold them.
import {
  type BufferGeometry,
  Color,
  ConeGeometry,
  CylinderGeometry,
  Float32BufferAttribute,
  Group,
  IcosahedronGeometry,
  InstancedMesh,
  MathUtils,
  Mesh,
  MeshLambertMaterial,
  MeshStandardMaterial,
  Object3D,
  PlaneGeometry,
  RingGeometry,
  Vector3,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

/** The ground is level this far from the middle, and the hero stays within it. */
export const YARD_RADIUS = 13;
/** Just under the set's own ground. */
const GROUND_Y = -0.024;

const between = (least: number, most: number) => MathUtils.lerp(least, most, MathUtils.seededRandom());
const around = (radius: number, angle = between(0, 2 * Math.PI)) =>
  new Vector3().setFromCylindricalCoords(radius, angle, 0);

function onGround(at: Vector3): Vector3 {
  const rise = MathUtils.smoothstep(at.length(), YARD_RADIUS + 2, 70);
  return at.setY(GROUND_Y + rise * (4.5 + 4 * Math.sin(at.x * 0.08 + 1) * Math.cos(at.z * 0.07)));
}

function ground(): Mesh {
  const geometry = new RingGeometry(0, 1, 48, 26).rotateX(-Math.PI / 2);
  const positions = geometry.getAttribute("position");
  const colours: number[] = [];
  for (let i = 0; i < positions.count; i++) {
    const at = new Vector3().fromBufferAttribute(positions, i);
    onGround(at.multiplyScalar(150 * at.length()));
    positions.setXYZ(i, at.x, at.y, at.z);
    // Near the set it has the colour of the set's grass.
    const dryness =
      MathUtils.smoothstep(at.length(), 8, 16) * (0.5 + 0.5 * Math.sin(at.x * 0.4) * Math.sin(at.z * 0.3));
    colours.push(...new Color("#7d9a58").lerp(new Color("#a3ab5a"), dryness).toArray());
  }
  geometry.setAttribute("color", new Float32BufferAttribute(colours, 3));
  const mesh = new Mesh(geometry, new MeshStandardMaterial({ vertexColors: true, flatShading: true, roughness: 0.85 }));
  mesh.receiveShadow = true;
  return mesh;
}

/** Carries the set's path on to the edge of the yard. */
function road(): Mesh {
  const geometry = new PlaneGeometry(2.6, 2 * YARD_RADIUS + 6).rotateX(-Math.PI / 2).translate(0, -0.014, 0);
  const mesh = new Mesh(geometry, new MeshStandardMaterial({ color: "#a8977a", roughness: 0.85 }));
  mesh.receiveShadow = true;
  return mesh;
}

/** Copies of a shape, each with its own turn, size and one of the colours. */
function scatter(geometry: BufferGeometry, places: Vector3[], [least, most]: [number, number], colours: string[]) {
  const copies = new InstancedMesh(geometry, new MeshLambertMaterial({ flatShading: true }), places.length);
  const copy = new Object3D();
  places.forEach((place, i) => {
    copy.position.copy(place);
    copy.rotation.y = between(0, 2 * Math.PI);
    copy.scale.setScalar(between(least, most));
    copy.updateMatrix();
    copies.setMatrixAt(i, copy.matrix);
    copies.setColorAt(i, new Color(colours[i % colours.length]));
  });
  return copies;
}

const several = <Thing>(count: number, make: (index: number) => Thing) =>
  Array.from({ length: count }, (_, index) => make(index));

/** Places on the ground, between two distances from the middle, and off the road. */
const spots = (count: number, nearest: number, farthest: number, roadWidth = 1.4) =>
  several(count, () => onGround(around(between(nearest, farthest)))).filter(({ x }) => Math.abs(x) > roadWidth);

function woods(): Object3D[] {
  const [firs, oaks] = [spots(190, 19, 75, 3), spots(46, 18, 48, 3)];
  const fir = several(3, (i) => new ConeGeometry(1.05 - i * 0.26, 1.4, 6, 1, true).translate(0, 1.2 + i * 0.7, 0));
  const crown = several(3, (i) =>
    new IcosahedronGeometry(1 - i * 0.18).translate([0, 0.7, -0.6][i] ?? 0, 2.2 - i * 0.25, 0),
  );
  const trunk = new CylinderGeometry(0.1, 0.16, 1.5, 5, 1, true).translate(0, 0.7, 0);
  return [
    scatter(mergeGeometries(fir), firs, [1.1, 1.9], ["#3f7049", "#4c7a4a", "#35634a"]),
    scatter(mergeGeometries(crown), oaks, [1.1, 1.5], ["#d9913b", "#c96a32", "#93a548", "#e0b048"]),
    scatter(trunk, [...firs, ...oaks], [1.3, 1.5], ["#6b4a30"]),
  ];
}

function undergrowth(): Object3D[] {
  const blade = (i: number) =>
    new ConeGeometry(0.022, 0.2, 3, 1, true)
      .translate(0, 0.09, 0)
      .rotateZ((i - 1) * 0.45)
      .rotateY(i);
  const flower = new IcosahedronGeometry(0.03).translate(0, 0.06, 0);
  const tufts = scatter(mergeGeometries(several(3, blade)), spots(1300, 1, 16), [0.6, 1.3], ["#8fb058", "#a9bd62"]);
  tufts.receiveShadow = true;
  return [
    tufts,
    scatter(flower, spots(200, 2, 16), [0.7, 1.2], ["#fff6e0", "#ffd45e", "#fff6e0", "#f08a6b"]),
    scatter(new IcosahedronGeometry(0.5).scale(1.3, 0.8, 1), spots(40, 14, 30), [0.4, 1.5], ["#a9a59c", "#8f8d88"]),
  ];
}

function distance(): Object3D[] {
  const ring = (count: number, radius: number) =>
    several(count, (i) => around(radius * between(0.9, 1.1), (2 * Math.PI * (i + between(0, 0.7))) / count));
  const peak = mergeGeometries([new ConeGeometry(1.5, 1, 5), new ConeGeometry(1.2, 0.7, 6).translate(0.9, -0.15, 0.3)]);
  const puff = (i: number) =>
    new IcosahedronGeometry(1 - Math.abs(i - 2) * 0.24, 1)
      .translate((i - 2) * 0.85, 0, i % 2 ? 0.3 : 0)
      .scale(1, 0.5, 1);
  const heights = ring(16, 200).map((at) => at.setY(between(42, 78)));
  const clouds = scatter(mergeGeometries(several(5, puff)), heights, [7, 13], ["#8a8078"]);
  Object.assign(clouds.material, { emissive: new Color("#d9d3d6"), fog: false });
  return [scatter(peak.translate(0, 0.5, 0), ring(24, 175), [24, 46], ["#4f6f9c", "#5b7aa0"]), clouds];
}

export function landscape(): Group {
  MathUtils.seededRandom(7);
  return new Group().add(ground(), road(), ...woods(), ...undergrowth(), ...distance());
}

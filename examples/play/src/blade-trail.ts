// A streak behind the blade while it swings. The weapon's first collider says where the blade is.
import { BufferAttribute, BufferGeometry, DoubleSide, Matrix4, Mesh, MeshBasicMaterial, Vector3 } from "three";
import type { Hero } from "./hero";

const SAMPLES = 12;
/** The streak is at its brightest when the tip goes this fast, in metres a second. */
const FAST = 6;

export class BladeTrail extends Mesh {
  /** The blade's two ends in each of the last updates, newest first. */
  private samples: { hilt: Vector3; tip: Vector3; glow: number }[] = [];
  private isSwinging = false;
  private readonly points = new BufferAttribute(new Float32Array(2 * SAMPLES * 3), 3);
  private readonly colours = new BufferAttribute(new Float32Array(2 * SAMPLES * 4).fill(1), 4);

  constructor(private readonly hero: Hero) {
    const look = { vertexColors: true, transparent: true, depthWrite: false, toneMapped: false, side: DoubleSide };
    super(new BufferGeometry(), new MeshBasicMaterial({ color: "#fff6d8", ...look }));
    const quads = Array.from({ length: SAMPLES - 1 }, (_, i) => [0, 1, 2, 2, 1, 3].map((corner) => 2 * i + corner));
    this.geometry.setIndex(quads.flat()).setAttribute("position", this.points).setAttribute("color", this.colours);
    this.frustumCulled = false;
    hero.character.on("event", ({ name }) => {
      if (name === "swing" || name === "recover") this.isSwinging = name === "swing";
    });
  }

  update(seconds: number): void {
    const { character, figure } = this.hero;
    figure.updateMatrix();
    const blade = this.isSwinging
      ? character.placeWeapon("rightHand", figure.matrix.elements)?.colliders[0]
      : undefined;
    if (blade) {
      const matrix = new Matrix4().fromArray(blade.matrix);
      const [hilt, tip] = [new Vector3(0, -0.3, 0).applyMatrix4(matrix), new Vector3(0, 0.5, 0).applyMatrix4(matrix)];
      const speed = tip.distanceTo(this.samples[0]?.tip ?? tip) / seconds;
      this.samples = [{ hilt, tip, glow: Math.min(speed / FAST, 1) ** 2 }, ...this.samples].slice(0, SAMPLES);
    } else this.samples = [];

    this.samples.forEach(({ hilt, tip, glow }, i) => {
      this.points.setXYZ(2 * i, ...hilt.toArray()).setXYZ(2 * i + 1, ...tip.toArray());
      this.colours.setW(2 * i, 0.1 * glow).setW(2 * i + 1, glow * (1 - i / (SAMPLES - 1)));
    });
    this.geometry.setDrawRange(0, 6 * Math.max(this.samples.length - 1, 0));
    this.points.needsUpdate = this.colours.needsUpdate = true;
  }
}

// Specks of light that fly off, fall and shrink.
import {
  Color,
  type ColorRepresentation,
  InstancedMesh,
  Matrix4,
  MeshBasicMaterial,
  OctahedronGeometry,
  Vector3,
} from "three";

interface Spark {
  at: Vector3;
  velocity: Vector3;
  colour: Color;
  size: number;
  /** From 1 down to 0. */
  life: number;
}

const MOST = 600;
const SECONDS = 0.45;

export class Sparks extends InstancedMesh {
  private sparks: Spark[] = [];

  constructor() {
    super(new OctahedronGeometry(1), new MeshBasicMaterial({ toneMapped: false }), MOST);
    this.frustumCulled = false;
    // The shader is compiled for colours only if there is one by then.
    this.setColorAt(0, new Color());
  }

  /** `speed` is the fastest spark's, in metres a second. */
  burst(at: Vector3, colour: ColorRepresentation, count: number, speed: number, size = 0.035): void {
    for (let i = 0; i < count; i++) {
      const velocity = new Vector3().randomDirection().multiplyScalar(speed * (0.4 + 0.6 * Math.random()));
      this.sparks.push({ at: at.clone(), velocity, colour: new Color(colour), size, life: 1 });
    }
  }

  update(seconds: number): void {
    this.sparks = this.sparks.filter((spark) => spark.life > seconds / SECONDS).slice(-MOST);
    const matrix = new Matrix4();
    this.sparks.forEach((spark, i) => {
      spark.life -= seconds / SECONDS;
      spark.velocity.y -= 3 * seconds;
      spark.at.addScaledVector(spark.velocity, seconds);
      const size = spark.size * spark.life;
      this.setMatrixAt(i, matrix.makeScale(size, size, size).setPosition(spark.at));
      this.setColorAt(i, spark.colour);
    });
    this.count = this.sparks.length;
    this.instanceMatrix.needsUpdate = true;
    if (this.instanceColor) this.instanceColor.needsUpdate = true;
  }
}

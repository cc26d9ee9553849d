// The renderer, which draws fewer pixels on a machine that can't keep up.
import { NeutralToneMapping, type PerspectiveCamera, type Scene, WebGLRenderer } from "three";

const SLOW_SECONDS = 1 / 25;
const FAST_SECONDS = 1 / 50;
/** A small picture is not blurred further. */
const FEWEST_COLUMNS = 480;

export class View {
  private readonly renderer: WebGLRenderer;
  private sharpness = 1;
  /** Counts up for each slow frame in a row, and down for each fast one. */
  private strain = 0;

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    this.renderer.toneMapping = NeutralToneMapping;
    this.renderer.shadowMap.enabled = true;
  }

  /** `seconds` is how long the last frame took. */
  draw(scene: Scene, camera: PerspectiveCamera, seconds: number): void {
    this.adapt(seconds);
    const { canvas } = this;
    const least = Math.min(FEWEST_COLUMNS / canvas.clientWidth, 1);
    const scale = Math.max(Math.min(devicePixelRatio, 2) * this.sharpness, least);
    const [width, height] = [Math.ceil(canvas.clientWidth * scale), Math.ceil(canvas.clientHeight * scale)];
    if (!width || !height) return;
    if (canvas.width !== width || canvas.height !== height) this.renderer.setSize(width, height, false);
    camera.aspect = width / height;
    camera.updateProjectionMatrix();
    this.renderer.render(scene, camera);
  }

  private adapt(seconds: number): void {
    if (seconds > SLOW_SECONDS) this.strain = Math.max(this.strain, 0) + 1;
    else this.strain = Math.min(this.strain, 0) - Number(seconds < FAST_SECONDS);
    if (this.strain < 10 && this.strain > -300) return;
    this.sharpness = this.strain > 0 ? Math.max(this.sharpness - 0.25, 0.5) : Math.min(this.sharpness + 0.25, 1);
    this.strain = 0;
  }
}

// A lit scene with a floor grid and an orbit camera. It draws only when something has changed.
import "./decoders";
import "@babylonjs/core/Culling/ray";
import "@babylonjs/core/Materials/standardMaterial";
import { ArcRotateCamera } from "@babylonjs/core/Cameras/arcRotateCamera";
import { Engine } from "@babylonjs/core/Engines/engine";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight";
import { Color3, Color4 } from "@babylonjs/core/Maths/math.color";
import { Vector3 } from "@babylonjs/core/Maths/math.vector";
import { CreateLineSystem } from "@babylonjs/core/Meshes/Builders/linesBuilder";
import type { LinesMesh } from "@babylonjs/core/Meshes/linesMesh";
import { Logger } from "@babylonjs/core/Misc/logger";
import { Scene } from "@babylonjs/core/scene";
import { colour, useTheme } from "../ui/theme";

export interface Box {
  min: Vector3;
  max: Vector3;
}

export const themeColour = (name: string): Color3 => Color3.FromHexString(colour(name));

Logger.LogLevels = Logger.WarningLogLevel | Logger.ErrorLogLevel;

/** In milliseconds. With a lost context, what is loading never finishes. */
const LONGEST_RELEASE = 60_000;

function createGrid(scene: Scene): LinesMesh {
  const places = Array.from({ length: 21 }, (_, index) => index - 10);
  const lines = places.flatMap((at) => [
    places.map((on) => new Vector3(at, 0, on)),
    places.map((on) => new Vector3(on, 0, at)),
  ]);
  const colors = lines.map((line) =>
    line.map((point) => new Color4(0.5, 0.54, 0.6, Math.max(0, 0.45 * (1 - point.length() / 10)))),
  );
  return Object.assign(CreateLineSystem("grid", { lines, colors, useVertexAlpha: true }, scene), { isPickable: false });
}

export class Stage {
  readonly engine: Engine;
  readonly scene: Scene;
  readonly camera: ArcRotateCamera;
  /** Of squares one unit wide, until fit() scales it. */
  readonly grid: LinesMesh;
  private frame = 0;
  private isVisible = true;
  private readonly animations = new Set<(seconds: number) => void>();
  private lastTime = 0;
  private readonly endings: (() => void)[] = [];

  /** A right-handed scene has the same coordinates as a glTF file. */
  constructor(
    readonly canvas: HTMLCanvasElement,
    isRightHanded: boolean,
  ) {
    this.engine = new Engine(
      canvas,
      true,
      { powerPreference: "low-power", audioEngine: false, loseContextOnDispose: true },
      true,
    );
    this.engine.canvasTabIndex = 0;
    this.scene = new Scene(this.engine);
    this.scene.useRightHandedSystem = isRightHanded;
    this.camera = new ArcRotateCamera("camera", 0, 0, 4, Vector3.Zero(), this.scene);
    Object.assign(this.camera, { fov: 0.6, inertia: 0.5, panningInertia: 0.5, wheelDeltaPercentage: 0.04 });
    Object.assign(this.camera, { angularSensibilityX: 350, angularSensibilityY: 350 });
    this.camera.attachControl(false);
    Object.assign(new HemisphericLight("sky", Vector3.Up(), this.scene), {
      intensity: 0.9,
      groundColor: new Color3(0.35, 0.35, 0.4),
    });
    new DirectionalLight("sun", new Vector3(-0.5, -1, -0.7), this.scene).intensity = 1.3;
    this.grid = createGrid(this.scene);
    this.fit({ min: new Vector3(-0.5, 0, -0.5), max: new Vector3(0.5, 1.8, 0.5) });

    const paint = (): void => {
      this.scene.clearColor = themeColour("stage").toColor4();
      this.redraw();
    };
    paint();
    const sizes = new ResizeObserver(() => {
      if (canvas.clientWidth > 0 && canvas.clientHeight > 0) this.engine.resize();
      this.redraw();
    });
    sizes.observe(canvas);
    this.endings.push(useTheme.subscribe(paint), () => sizes.disconnect());
    this.camera.onViewMatrixChangedObservable.add(() => this.redraw());
    for (const type of ["pointerdown", "pointermove", "pointerup", "wheel", "keydown"])
      canvas.addEventListener(type, () => this.redraw(), { passive: true });
  }

  /** Call it after any change to the scene. */
  redraw(): void {
    if (this.isVisible && !this.scene.isDisposed) this.frame ||= requestAnimationFrame((time) => this.draw(time));
  }

  /** Calls `advance` before each frame, and keeps frames coming, until the function that it returns is called. */
  animate(advance: (seconds: number) => void): () => void {
    this.animations.add(advance);
    this.redraw();
    return () => void this.animations.delete(advance);
  }

  private draw(time: number): void {
    this.frame = 0;
    if (this.canvas.clientWidth === 0) return;
    const seconds = this.lastTime ? Math.min((time - this.lastTime) / 1000, 1) : 0;
    this.lastTime = this.animations.size > 0 ? time : 0;
    for (const advance of this.animations) advance(seconds);
    this.camera.panningSensibility = 2600 / this.camera.radius;
    this.engine.beginFrame();
    this.scene.render();
    this.engine.endFrame();
    // Shaders and pictures arrive later than the meshes that need them.
    if (this.animations.size > 0 || !this.scene.isReady(false) || !this.engine.areAllEffectsReady()) this.redraw();
  }

  setVisible(isVisible: boolean): void {
    this.isVisible = isVisible;
    this.lastTime = 0;
    this.redraw();
  }

  /** Looks at a box from its front, which is +Z, or with `facesBack` -Z. */
  fit({ min, max }: Box, facesBack = false): void {
    const size = Math.max(Vector3.Distance(min, max), 0.01);
    const narrowness = Math.max(1, this.canvas.clientHeight / Math.max(this.canvas.clientWidth, 1));
    const radius = (size * 0.52 * Math.min(narrowness, 1.5)) / Math.tan(this.camera.fov / 2);
    this.camera.target = Vector3.Center(min, max);
    Object.assign(this.camera, { alpha: facesBack ? -1.1 : Math.PI - 1.1, beta: 1.32, radius });
    Object.assign(this.camera, {
      minZ: size / 200,
      maxZ: size * 200,
      lowerRadiusLimit: size / 30,
      upperRadiusLimit: size * 60,
    });
    this.grid.scaling.setAll(10 ** Math.round(Math.log10(size / 4)));
    this.redraw();
  }

  dispose(): void {
    cancelAnimationFrame(this.frame);
    for (const end of this.endings) end();
    this.isVisible = false;
    this.release(performance.now() + LONGEST_RELEASE);
  }

  /** Babylon throws if its engine goes while a model loads, or while it decodes the texture that materials share. */
  private release(deadline: number): void {
    const isBusy = this.scene.isLoading || this.scene.environmentBRDFTexture?.isReady() === false;
    if (isBusy && performance.now() < deadline) setTimeout(() => this.release(deadline), 50);
    else this.engine.dispose();
  }
}

// The set, and the play that is performed on it again and again. plays/gate.json has its actors, lines and camera.
import type { Play } from "backlot";
import { Prop, Stage } from "backlot/three";
import { type Object3D, type PerspectiveCamera, Vector3 } from "three";
import type { Body } from "./engine/physics";
import { triangles } from "./engine/shapes";
import type { Input } from "./input";
import { castShadows, type World } from "./world";

export class Theatre {
  /** There is one while the player watches. The play then has the camera, and its lines are heard. */
  private watching?: AbortController;

  private constructor(
    private readonly world: World,
    readonly play: Play,
    private readonly stage: Stage,
  ) {
    world.scene.add(stage);
    play.on("cue", ({ audio }) => audio && this.watching && world.sounds.play(audio, this.watching.signal));
    play.on("end", () => this.stopWatching());
  }

  static async load(world: World): Promise<Theatre> {
    const play = world.link.createPlay("gate");
    const [stage] = await Promise.all([
      Stage.load(play, { onModel: castShadows, loadsSet: false }),
      loadSet(world, play),
    ]);
    return new Theatre(world, play, stage);
  }

  /** The play's own camera, while the player watches a play that has one. */
  get camera(): PerspectiveCamera | undefined {
    return this.watching && this.play.state.camera ? this.stage.camera : undefined;
  }

  steer(input: Input): void {
    if (input.wasPressed("watch") && this.watching) this.stopWatching();
    else if (input.wasPressed("watch")) {
      this.watching = new AbortController();
      this.play.stop();
    }
    if (this.play.status !== "playing") this.play.play();
  }

  update(): void {
    const lines = this.watching && Object.values(this.play.state.actors).map(({ speech }) => speech?.text ?? "");
    this.world.hud.showSubtitle(lines?.join(" ").trim());
  }

  private stopWatching(): void {
    this.watching?.abort();
    this.watching = undefined;
  }
}

/** The stage could show the set, but the game also wants to walk into its walls. */
async function loadSet({ link, scene, physics }: World, play: Play): Promise<void> {
  let walls: Body | undefined;
  function useWalls(model?: Object3D): void {
    if (model) castShadows(model);
    walls?.remove();
    walls = model && physics.add(triangles(model), new Vector3());
  }
  const set = new Prop(link, { onModel: useWalls });
  async function follow(): Promise<void> {
    if (!play.performance.set) useWalls();
    // The link logs a model that it can't show.
    await Promise.allSettled([set.show(play.performance.set)]);
  }
  scene.add(set);
  link.on("edit", follow);
  await follow();
}

// The parts of the game, and the order in which they are updated.
import type { Link } from "backlot";
import { type PerspectiveCamera, Scene } from "three";
import { FollowCamera } from "./engine/camera";
import { Physics } from "./engine/physics";
import { Fight } from "./fight";
import { Hero } from "./hero";
import type { Hud } from "./hud";
import type { Input } from "./input";
import { Props } from "./props";
import { landscape } from "./scenery/landscape";
import { addSky } from "./scenery/sky";
import { terrace } from "./scenery/terrace";
import { Sentry } from "./sentry";
import { Sounds } from "./sounds";
import { Theatre } from "./theatre";
import type { World } from "./world";

export class Game {
  private constructor(
    readonly world: World,
    private readonly input: Input,
    readonly followCamera: FollowCamera,
    readonly hero: Hero,
    readonly sentry: Sentry | undefined,
    readonly fight: Fight,
    readonly props: Props,
    readonly theatre: Theatre,
  ) {}

  static async load(link: Link, input: Input, hud: Hud): Promise<Game> {
    const world = { link, hud, scene: new Scene(), physics: new Physics(), sounds: new Sounds(link) };
    addSky(world.scene);
    world.scene.add(landscape(), terrace);
    // A demo project that an earlier version made has no sentry.
    const hasSentry = link.project.paths("graphs").includes("graphs/sentry.graph");
    const [hero, sentry, props, theatre] = await Promise.all([
      Hero.load(world),
      hasSentry ? Sentry.load(world) : undefined,
      Props.load(world),
      Theatre.load(world),
    ]);
    const game = new Game(
      world,
      input,
      new FollowCamera(world.physics),
      hero,
      sentry,
      new Fight(world, hero, props, sentry ? [sentry] : []),
      props,
      theatre,
    );
    game.update(1 / 60);
    return game;
  }

  get scene(): Scene {
    return this.world.scene;
  }

  get camera(): PerspectiveCamera {
    return this.theatre.camera ?? this.followCamera;
  }

  update(seconds: number): void {
    const { input, followCamera: camera, hero, fight, props, theatre } = this;
    const { link, physics, hud } = this.world;
    input.read();
    if (input.wasPressed("report")) void this.reportBug();
    theatre.steer(input);
    camera.turn(input, seconds);
    hero.steer(input, camera.heading, seconds);
    fight.steer(input);
    this.sentry?.watch(hero.figure.position, seconds);

    // This steps the graphs and the play, fires their events, poses the models, and answers the debugger.
    link.update(seconds);
    physics.update(seconds);

    hero.update();
    props.update(seconds);
    fight.update(seconds, camera);
    camera.follow(hero.figure.position, hero.isAiming, seconds);
    theatre.update();
    hud.update(link, hero.character, input, camera, seconds);
  }

  /** Keeps the hero's last ten seconds, which an editor can replay from the Captures page. */
  private async reportBug(): Promise<void> {
    const { link, hud } = this.world;
    const { x, z } = this.hero.figure.position;
    try {
      await link.capture(`A player reported a bug at x ${x.toFixed(1)}, z ${z.toFixed(1)}.`);
      hud.toast(
        link.isConnected
          ? "Reported. It is on the editor's Captures page."
          : "Saved, to be sent when the server is back.",
      );
    } catch (fault) {
      hud.toast(`It was not reported. ${(fault as Error).message}`);
    }
  }
}

// Start reading here. This connects to Backlot, and runs the game once a frame.
import { connect } from "backlot";
import { View } from "./engine/view";
import { Game } from "./game";
import { Hud } from "./hud";
import { Input } from "./input";
import { signIn } from "./sign-in";

/** A long frame is cut into steps no longer than this, and after a stall the game doesn't race to catch up. */
const LONGEST_STEP = 1 / 50;
const LONGEST_FRAME = 1 / 4;

async function start(canvas: HTMLCanvasElement, hud: Hud): Promise<void> {
  const view = new View(canvas);
  const { name = "Demo game", branch } = Object.fromEntries(new URLSearchParams(location.search));
  const link = await connect({ project: "demo", name, branch, token: await signIn() });
  const game = await Game.load(link, new Input(canvas), hud);
  // For the browser's console: try `game.hero.character.frame`.
  Object.assign(window, { game });

  let last = performance.now();
  requestAnimationFrame(function frame(now) {
    requestAnimationFrame(frame);
    const seconds = Math.min(Math.max(now - last, 0) / 1000, LONGEST_FRAME);
    const steps = Math.ceil(seconds / LONGEST_STEP);
    last = now;
    for (let step = 0; step < steps; step++) game.update(seconds / steps);
    view.draw(game.scene, game.camera, seconds);
  });
}

const hud = new Hud();
start(document.querySelector("canvas") as HTMLCanvasElement, hud).catch((fault: Error) => hud.fail(fault.message));

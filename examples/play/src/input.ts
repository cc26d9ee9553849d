// The keyboard, the mouse and a gamepad, as two sticks and a few actions.
import { Vector2 } from "three";

/** `code` is a key's place on the keyboard, and `button` an index in the standard gamepad's layout. */
export const ACTIONS = {
  run: { label: "Run", key: "Shift", code: "Shift", pad: "RB", button: 5 },
  jump: { label: "Jump", key: "C", code: "KeyC", pad: "B", button: 1 },
  attack: { label: "Attack", key: "Space", code: "Space", pad: "RT", button: 7 },
  aim: { label: "Aim and strafe", key: "F", code: "KeyF", pad: "LT", button: 6 },
  draw: { label: "Draw", key: "E", code: "KeyE", pad: "Y", button: 3 },
  swap: { label: "Sword or pistol", key: "Q", code: "KeyQ", pad: "X", button: 2 },
  next: { label: "Next attack", key: "X", code: "KeyX", pad: "LB", button: 4 },
  wave: { label: "Wave", key: "G", code: "KeyG", pad: "A", button: 0 },
  watch: { label: "Watch the play", key: "P", code: "KeyP", pad: "Start", button: 9 },
  report: { label: "Report a bug", key: "B", code: "KeyB", pad: "Back", button: 8 },
} as const;

export type Action = keyof typeof ACTIONS;

const NAMES = Object.keys(ACTIONS) as Action[];
const DEAD_ZONE = 0.2;
const RADIANS_A_PIXEL = 0.005;

export class Input {
  /** Right and forwards, at most 1 long. */
  readonly move = new Vector2();
  /** Right and up, at most 1 long. */
  readonly look = new Vector2();
  /** How far the mouse has dragged the view since the last read: right and up, in radians. */
  readonly drag = new Vector2();
  /** Whether a gamepad was used last, and not the keyboard. */
  isOnGamepad = false;
  private readonly keys = new Set<string>();
  /** A key may go down and up again between two frames. */
  private readonly tapped = new Set<string>();
  private readonly dragged = new Vector2();
  private held = new Set<Action>();
  private pressed = new Set<Action>();

  constructor(canvas: HTMLCanvasElement) {
    const codeOf = (event: KeyboardEvent) => event.code.replace(/^Shift.*/, "Shift");
    addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (/^(Space|Arrow)/.test(event.code)) event.preventDefault();
      if (!event.repeat) this.tapped.add(codeOf(event));
      this.keys.add(codeOf(event));
      this.isOnGamepad = false;
    });
    addEventListener("keyup", (event) => this.keys.delete(codeOf(event)));
    // A key that is let go in another window sends no keyup here.
    addEventListener("blur", () => this.keys.clear());
    canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
    canvas.addEventListener("pointermove", ({ buttons, movementX, movementY }) => {
      if (buttons) this.dragged.addScaledVector(new Vector2(movementX, -movementY), RADIANS_A_PIXEL);
    });
  }

  /** Call it once before each update. */
  read(): void {
    const pads = (navigator.getGamepads?.() ?? []).filter((pad) => pad !== null);
    const onPad = NAMES.filter((name) => pads.some((pad) => pad.buttons[ACTIONS[name].button]?.pressed));
    const tapped = NAMES.filter((name) => this.tapped.has(ACTIONS[name].code));
    const onKeys = NAMES.filter((name) => this.keys.has(ACTIONS[name].code));
    this.pressed = new Set([...tapped, ...onPad.filter((name) => !this.held.has(name))]);
    this.held = new Set([...tapped, ...onKeys, ...onPad]);
    this.tapped.clear();

    const [left, right] = [stickOf(pads, 0), stickOf(pads, 2)];
    this.isOnGamepad ||= onPad.length > 0 || left.length() > 0 || right.length() > 0;
    this.move.set(this.axis("KeyA", "KeyD"), this.axis("KeyS", "KeyW")).add(left).clampLength(0, 1);
    this.look.set(this.axis("ArrowLeft", "ArrowRight"), this.axis("ArrowDown", "ArrowUp")).add(right).clampLength(0, 1);
    this.drag.copy(this.dragged);
    this.dragged.set(0, 0);
  }

  isHeld(action: Action): boolean {
    return this.held.has(action);
  }

  /** True for one update after each press. */
  wasPressed(action: Action): boolean {
    return this.pressed.has(action);
  }

  private axis(less: string, more: string): number {
    return Number(this.keys.has(more)) - Number(this.keys.has(less));
  }
}

/** The first stick that is pushed, of those whose axes start at `first`. */
function stickOf(pads: Gamepad[], first: number): Vector2 {
  const sticks = pads.map(({ axes }) => new Vector2(axes[first] ?? 0, -(axes[first + 1] ?? 0)));
  return sticks.find((stick) => stick.length() > DEAD_ZONE) ?? new Vector2();
}

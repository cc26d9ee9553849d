// One run of the firing range. It holds the player's actions and a clock, and the runtime simulates the result.
import type { Schemas } from "../../api/client";

export type Plan = Schemas["CombatPlan"];
export type Result = Schemas["CombatResult"];
export type Action = Omit<Schemas["CombatAction"], "tick">;

export const TICKS_A_SECOND = 60;
export const TARGET_HEALTH = 100;
/** How far past the last action it is simulated. */
const HORIZON = 6 * TICKS_A_SECOND;
/** Each action simulates everything from tick 0, so a long run starts over. */
const LONGEST = 60 * TICKS_A_SECOND;

/** The last tick at which anything moves. */
function busyUntil({ attacks, explosions, states }: Result): number {
  const changed = states.findLastIndex(
    (state, index) => JSON.stringify({ ...state, tick: 0 }) !== JSON.stringify({ ...states[index - 1], tick: 0 }),
  );
  const ends = [
    changed,
    ...attacks.flatMap(({ tick, entities }) => entities.map(({ delay, path }) => tick + delay + path.length + 40)),
    ...explosions.map(({ tick, seconds }) => tick + seconds * TICKS_A_SECOND + 40),
  ];
  return Math.min(Math.ceil(ends.reduce((a, b) => Math.max(a, b), 0)), states.length - 1);
}

export class RangeSimulation {
  /** The clock. It stops while nothing moves, and while a simulation is pending. */
  tick = 0;
  result?: Result;
  private actions: Schemas["CombatAction"][] = [];
  private end = 0;
  private asked = 0;
  private answered = 0;

  constructor(
    private readonly setting: Pick<Plan, "loadout" | "targets">,
    private readonly slot: string,
    private readonly simulate: (plan: Plan) => Promise<Result>,
  ) {}

  get isMoving(): boolean {
    return this.tick < this.end && this.asked === this.answered;
  }

  get state(): Schemas["CombatState"] | undefined {
    return this.result?.states[Math.floor(this.tick)];
  }

  advance(seconds: number): void {
    if (this.isMoving) this.tick = Math.min(this.tick + seconds * TICKS_A_SECOND, this.end);
  }

  /** Adds an action at the next tick and simulates again. Call it with none after the weapons change. */
  async act(action?: Action): Promise<void> {
    if (this.tick > LONGEST) Object.assign(this, { tick: 0, actions: [] });
    const tick = Math.floor(this.tick) + 1;
    if (action) this.actions.push({ ...action, tick });
    const actions = [{ tick: 0, do: "equip" as const, slot: this.slot }, ...this.actions];
    const number = ++this.asked;
    try {
      const result = await this.simulate({ ...this.setting, ticks: tick + HORIZON, seed: 1, actions });
      if (number === this.asked) Object.assign(this, { result, end: Math.max(busyUntil(result), action ? tick : 0) });
    } finally {
      this.answered = Math.max(this.answered, number);
    }
  }
}

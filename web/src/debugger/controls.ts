// Controls on their way to a character. They go one at a time and in order, so a slider can't flood a game.
import type { LiveSchemas } from "../api/live";

export type Control = LiveSchemas["Control"] & { clear?: boolean };

/** For these actions only the newest value is sent. Any other, such as Step, is sent every time. */
const SLIDING: Control["action"][] = ["input", "ik", "timeScale"];

export class ControlQueue {
  private sending?: Control;
  private waiting: Control[] = [];

  /** `deliver` reports its own faults. `onChange` gets all that are not answered yet, oldest first. */
  constructor(
    private readonly deliver: (control: Control) => Promise<void>,
    private readonly onChange: (unanswered: Control[]) => void,
  ) {}

  add(control: Control): void {
    const isOutdated = ({ action, name }: Control): boolean =>
      SLIDING.includes(action) && action === control.action && name === control.name;
    this.waiting = [...this.waiting.filter((each) => !isOutdated(each)), control];
    if (this.sending) this.announce();
    else void this.drain();
  }

  /** Drops the controls that have not been sent yet. */
  clear(): void {
    this.waiting = [];
    this.announce();
  }

  private announce(): void {
    this.onChange([...(this.sending ? [this.sending] : []), ...this.waiting]);
  }

  private async drain(): Promise<void> {
    for (this.sending = this.waiting.shift(); this.sending; this.sending = this.waiting.shift()) {
      this.announce();
      await this.deliver(this.sending);
    }
    this.announce();
  }
}

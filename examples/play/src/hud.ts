// The words and bars over the picture. Their elements are in index.html.
import type { Character, Link } from "backlot";
import type { Camera, Vector3 } from "three";
import { ACTIONS, type Input } from "./input";

/** An element that follows a point of the world. */
interface Label {
  element: HTMLElement;
  at: Vector3;
  /** False once it is over. */
  update(seconds: number): boolean;
}

const TOAST_SECONDS = 4;

const element = (id: string) => document.getElementById(id) as HTMLElement;

function write(id: string, text: string): void {
  if (element(id).textContent !== text) element(id).textContent = text;
}

const create = (tag: string, properties: Partial<HTMLElement> = {}) =>
  Object.assign(document.createElement(tag), properties);

export class Hud {
  private labels: Label[] = [];
  private toastSeconds = 0;
  private revision?: number;
  private isOnGamepad?: boolean;

  fail(message: string): void {
    document.body.classList.add("failed");
    write("curtain-text", message);
  }

  toast(message: string): void {
    write("toast", message);
    this.toastSeconds = TOAST_SECONDS;
  }

  showWeapon(name: string, figures: string): void {
    write("weapon-name", name);
    write("weapon-figures", figures);
  }

  /** With no line, the player is not watching the play. */
  showSubtitle(line: string | undefined): void {
    document.body.classList.toggle("watching", line !== undefined);
    write("subtitle", line ?? "");
  }

  /** `left` gives a share from 0 to 1. The bar shows only while it is below 1. */
  /** Returns a function that takes it away. */
  addHealthBar(at: Vector3, left: () => number): () => void {
    let isShown = true;
    const bar = create("div", { className: "health" });
    this.addLabel(bar, at, () => {
      bar.style.setProperty("--left", `${100 * left()}%`);
      bar.style.opacity = left() < 1 ? "1" : "0";
      return isShown;
    });
    return () => {
      isShown = false;
    };
  }

  showDamage(at: Vector3, damage: number): void {
    const number = create("div", { className: "damage", textContent: `${Math.round(damage * 10) / 10}` });
    let left = 1;
    this.addLabel(number, at, (seconds) => {
      left -= seconds;
      at.y += 0.6 * left * seconds;
      number.style.opacity = `${3 * left}`;
      return left > 0;
    });
  }

  update(link: Link, hero: Character, input: Input, camera: Camera, seconds: number): void {
    document.body.classList.add("playing");
    document.body.classList.toggle("connected", link.isConnected);
    write("link", link.isConnected ? `Live, on commit ${link.revision}` : "Offline, and playing on");
    if (this.revision !== undefined && this.revision !== link.revision) this.toast(`Commit ${link.revision} is in.`);
    this.revision = link.revision;
    write("states", hero.isPaused ? "Paused by a debugger" : statesOf(hero).join(" + "));
    document.body.classList.toggle("unfocused", !document.hasFocus());
    this.toastSeconds -= seconds;
    if (this.toastSeconds <= 0) write("toast", "");
    if (this.isOnGamepad !== input.isOnGamepad) this.showControls(input.isOnGamepad);
    this.labels = this.labels.filter((label) => place(label, camera, seconds));
  }

  private addLabel(label: HTMLElement, at: Vector3, update: Label["update"]): void {
    element("labels").append(label);
    this.labels.push({ element: label, at, update });
  }

  private showControls(isOnGamepad: boolean): void {
    this.isOnGamepad = isOnGamepad;
    const sticks = [
      { label: "Walk", key: "WASD", pad: "L" },
      { label: "Look", key: "Drag", pad: "R" },
    ];
    const rows = [...sticks, ...Object.values(ACTIONS)].map(({ label, key, pad }) => {
      const row = create("li");
      row.append(create("kbd", { textContent: isOnGamepad ? pad : key }), label);
      return row;
    });
    element("controls").replaceChildren(...rows);
  }
}

/** The names of the nodes that are mostly playing a clip. */
function statesOf({ frame }: Character): string[] {
  const playing = frame.active.filter(({ weight, clips }) => weight > 0.5 && clips.some((clip) => clip.weight > 0));
  return playing.map(({ path }) => path.slice(path.lastIndexOf("/") + 1));
}

function place({ element: label, at, update }: Label, camera: Camera, seconds: number): boolean {
  const goesOn = update(seconds);
  const { x, y, z } = at.clone().project(camera);
  Object.assign(label.style, { left: `${50 + 50 * x}%`, top: `${50 - 50 * y}%` });
  label.hidden = Math.abs(z) > 1;
  if (!goesOn) label.remove();
  return goesOn;
}

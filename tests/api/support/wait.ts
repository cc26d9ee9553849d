import { setTimeout as sleep } from "node:timers/promises";

/** How long anything is waited for, in milliseconds. Less than a test's timeout, so that the failure says what for. */
export const PATIENCE = 60_000;

/** Asks until the answer is truthy, and returns it. */
export async function waitFor<T>(what: string | (() => string), ask: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(5)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`Gave up waiting for ${typeof what === "string" ? what : what()}`);
}

/** Has an exception of the game's own code reported as uncaught, so that it stops nothing here. */
export function report(error: unknown): void {
  queueMicrotask(() => {
    throw error;
  });
}

export function guard(run: () => void): void {
  try {
    run();
  } catch (error) {
    report(error);
  }
}

export class Emitter<Events> {
  readonly #listeners = new Map<PropertyKey, Set<(event: never) => void>>();

  /** Returns a function that stops the listening. Listeners never run inside the runtime, so they may call anything. */
  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): () => void {
    const listeners = this.#listeners.get(name) ?? new Set();
    this.#listeners.set(name, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  /** @internal */
  emit<Name extends keyof Events>(name: Name, event: Events[Name]): void {
    const listeners = this.#listeners.get(name);
    if (!listeners?.size) return;
    for (const listener of [...listeners]) if (listeners.has(listener)) guard(() => listener(event as never));
  }
}

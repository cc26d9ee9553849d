import { afterAll } from "vitest";

const tasks: (() => unknown)[] = [];

/** Runs `task` when the test file ends, newest first. One that throws fails the file, and the rest still run. */
export function atEnd(task: () => unknown) {
  tasks.push(task);
}

afterAll(async () => {
  const failures: unknown[] = [];
  for (const task of tasks.splice(0).reverse()) {
    try {
      await task();
    } catch (failure) {
      failures.push(failure);
    }
  }
  if (failures.length) throw failures[0];
});

import { create } from "zustand";

/** What the status bar shows of a transfer. `done` is from 0 to 1. */
export const useProgress = create<{ label?: string; done: number }>(() => ({ done: 0 }));

/** Runs a transfer of `total` bytes, which reports each further amount that it has moved. */
export async function withProgress<Result>(
  label: string,
  total: number,
  transfer: (advance: (bytes: number) => void) => Promise<Result>,
): Promise<Result> {
  let moved = 0;
  useProgress.setState({ label, done: 0 });
  try {
    return await transfer((bytes) => {
      moved += bytes;
      useProgress.setState({ label, done: moved / Math.max(total, 1) });
    });
  } finally {
    useProgress.setState({ label: undefined });
  }
}

/** Runs `job` on each item, a few at a time. */
export async function inParallel<Item>(items: Item[], job: (item: Item) => Promise<void>): Promise<void> {
  const queue = items.values();
  const work = async (): Promise<void> => {
    for (const item of queue) await job(item);
  };
  await Promise.all([work(), work(), work(), work()]);
}

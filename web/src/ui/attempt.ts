import { create } from "zustand";

export interface Toast {
  text: string;
  tone: "good" | "error" | "info";
}

export const useToasts = create<Toast[]>(() => []);

export const dismiss = (toast: Toast): void =>
  useToasts.setState((toasts) => toasts.filter((each) => each !== toast), true);

export function tell(text: string, tone: Toast["tone"] = "good"): void {
  const toast = { text, tone };
  useToasts.setState((toasts) => [...toasts.filter((each) => each.text !== text).slice(-3), toast], true);
  setTimeout(() => dismiss(toast), tone === "error" ? 12_000 : 4000);
}

export const messageOf = (fault: unknown): string => (fault instanceof Error ? fault.message : String(fault));

/** Does what the user asked for, and tells them if it fails. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (fault) {
    tell(messageOf(fault), "error");
  }
}

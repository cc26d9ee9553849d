import { create } from "zustand";
import { remember } from "./remember";

export type Theme = "dark" | "light";

function firstTheme(): Theme {
  const chosen = localStorage.getItem("backlot.theme");
  if (chosen === "dark" || chosen === "light") return chosen;
  return matchMedia("(prefers-color-scheme: light)").matches ? "light" : "dark";
}

export const useTheme = create<Theme>(firstTheme);
document.documentElement.dataset.theme = useTheme.getState();

export function toggleTheme(): void {
  const theme = useTheme.getState() === "dark" ? "light" : "dark";
  remember("backlot.theme", theme);
  document.documentElement.dataset.theme = theme;
  useTheme.setState(theme, true);
}

/** The value of one of theme.css's colours, for what draws on a canvas. */
export const colour = (name: string): string =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

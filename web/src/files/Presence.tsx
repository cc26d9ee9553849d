import type { ReactNode } from "react";
import { usePeopleAt } from "../project/presence";

const COLOURS = ["info", "good", "violet", "pink", "teal"];
const colourOf = (name: string): string =>
  `var(--${COLOURS[[...name].reduce((sum, letter) => sum + (letter.codePointAt(0) ?? 0), 0) % COLOURS.length]})`;

/** The initials of the others who have a file open, or with no path the project. */
export function Presence({ path }: { path?: string }): ReactNode {
  const names = usePeopleAt(path);
  if (names.length === 0) return null;
  const label = `Also here: ${names.join(", ")}`;
  return (
    <span className="people" role="img" aria-label={label} title={label}>
      {names.slice(0, 4).map((name) => (
        <span key={name} style={{ background: colourOf(name) }}>
          {[...name][0]?.toUpperCase()}
        </span>
      ))}
      {names.length > 4 && <span>+{names.length - 4}</span>}
    </span>
  );
}

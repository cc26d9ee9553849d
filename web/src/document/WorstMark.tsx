import type { ReactNode } from "react";
import { ToneIcon } from "../ui/Notice";
import { useDiagnostics, worstOf } from "./hooks";

/** An icon for the worst diagnostic inside a value, for a row that stands for it. */
export function WorstMark({ at }: { at: string }): ReactNode {
  const worst = worstOf(useDiagnostics(at));
  return worst && <ToneIcon tone={worst} />;
}

import type { ReactNode } from "react";

/** The server puts names and conditions between backticks. */
export function Sentence({ text }: { text: string }): ReactNode {
  return text.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

// News of what the page does not hold, and reads by REST when it is shown.
import { useEffect, useState } from "react";
import { type MessageOf, onMessage } from "../api/live";

/** A number for useLoad()'s inputs. It rises when one of `subjects` changes, or may have while the page was offline. */
export function useChanges(...subjects: MessageOf<"changed">["what"][]): number {
  const [count, setCount] = useState(0);
  useEffect(() => {
    const rise = (): void => setCount((last) => last + 1);
    const stops = [onMessage("changed", ({ what }) => subjects.includes(what) && rise()), onMessage("welcome", rise)];
    return () => {
      for (const stop of stops) stop();
    };
  }, subjects);
  return count;
}

import { createContext, use, useEffect } from "react";
import { useStore } from "zustand";
import type { Schemas } from "../api/client";
import { useGames } from "../project/games";
import { useMayWrite } from "../project/project";
import { messageOf } from "../ui/attempt";
import { type Load, useLoad } from "../ui/Loaded";
import { useIsVisible } from "../ui/visible";
import type { Control } from "./controls";
import { type DebuggerState, hasGone, type Session } from "./Session";

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error("This component belongs in the debugger.");
  return session;
}

export const useDebugger = <Picked>(pick: (state: DebuggerState) => Picked): Picked =>
  useStore(useSession().store, pick);

/** In percent, or undefined when the node doesn't play. */
export const useWeight = (path: string): number | undefined =>
  useDebugger(({ activity }) => {
    const weight = activity.get(path)?.weight;
    return weight === undefined ? undefined : Math.round(weight * 100);
  });

/** The control in force for an action and a name. One that the game has yet to confirm counts too. */
export const useControl = (action: Control["action"], name?: string): Control | undefined =>
  useDebugger(({ sent, controls }) => {
    const matches = (each: Control): boolean => each.action === action && (name === undefined || each.name === name);
    const control: Control | undefined = sent.findLast(matches) ?? controls?.controls?.find(matches);
    return control?.clear ? undefined : control;
  });

export function useMayControl(feature = "control"): boolean {
  const target = useDebugger((state) => state.target);
  const isPreview = useDebugger(({ source }) => source.type === "preview");
  const hasFeature = useGames((games) => games.get(target?.game ?? "")?.features.includes(feature));
  const mayWrite = useMayWrite();
  return target !== undefined && (isPreview || (mayWrite && hasFeature === true));
}

/** The step that is shown, unless frames are still coming. */
export const useStillStep = (): number | undefined =>
  useDebugger((state) =>
    state.cursor !== undefined || state.controls?.paused || hasGone(state) ? state.frame?.step : undefined,
  );

/** Why-not for the shown frame. A running character is asked twice a second, if `whileRunning`. */
export function useWhy(to: string | undefined, whileRunning: boolean): Load<Schemas["WhyNot"] | undefined> {
  const session = useSession();
  const step = useStillStep();
  const hasFrame = useDebugger(({ frame }) => frame !== undefined);
  const source = useDebugger((state) => state.source);
  const edited = useDebugger(({ whatIf, showsWhatIf }) => showsWhatIf && whatIf);
  const isPolling = useIsVisible() && whileRunning && step === undefined && hasFrame;
  // A refusal is wrapped in a new object, because polling continues only when `answer` changes.
  const ask = (): Promise<{ value?: Schemas["WhyNot"]; fault?: string }> =>
    session.whyNot(to).then(
      (value) => ({ value }),
      (fault) => ({ fault: messageOf(fault) }),
    );
  const { value: answer, reload } = useLoad(
    async () => (isPolling || step !== undefined ? ask() : undefined),
    [step, to, source, edited, isPolling],
    60,
  );
  useEffect(() => {
    const timer = setTimeout(() => isPolling && reload(), 500);
    return () => clearTimeout(timer);
  }, [isPolling, answer]);
  return { ...answer, reload };
}

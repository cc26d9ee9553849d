// Keeps a session on its character in a game, while that game and the server come and go.
import { useEffect, useRef } from "react";
import { useConnection } from "../api/live";
import { useValue } from "../document/hooks";
import { useGraph } from "../graph/view";
import { type Game, gamesThat, useGames } from "../project/games";
import { useIsVisible } from "../ui/visible";
import { useDebugger, useMayControl, useSession } from "./hooks";
import { showAddress } from "./Session";

/** Milliseconds between spare recordings. The steps since the newest are worked out from their frames. */
const SPARE_GAP = 3000;

/** A game has a new id each time that it connects, so it is known again by its name. */
function useReturningGame(): void {
  const session = useSession();
  const source = useDebugger((state) => state.source);
  const isVisible = useIsVisible();
  const connection = useConnection(({ id }) => id);
  /** `namesakes` ran beside it, so they are somebody else's. Their ids mean nothing on a later `connection`. */
  const seen = useRef<{ id: string; name: string; namesakes: string[]; connection?: string }>(undefined);
  const all = useGames();
  useEffect(() => {
    if (source.type !== "game") return;
    const named = (name: string): Game[] => gamesThat(all).filter((game) => game.name === name);
    const own = all.get(source.game);
    if (own) {
      const namesakes = named(own.name).flatMap(({ id }) => (id === own.id ? [] : id));
      if (connection) seen.current = { id: own.id, name: own.name, namesakes, connection };
      return;
    }
    const last = seen.current;
    if (last?.id !== source.game || (last.namesakes.length > 0 && last.connection !== connection)) return;
    const [back, other] = named(last.name).filter(({ id }) => !last.namesakes.includes(id));
    if (!back?.instances.has(source.instance) || other) return;
    session.update({ source: { ...source, game: back.id } });
    if (isVisible) showAddress(session);
  }, [all, source]);
}

/** A game that crashes can't be asked for its history, so a recent copy is always at hand. */
function useSpareRecording(): void {
  const session = useSession();
  const target = useDebugger(({ source, target }) => (source.type === "game" ? target : undefined));
  // Frames don't tell of a reload or a held state, so each of those calls for a new copy.
  const applied = useGames((games) => games.get(target?.game ?? "")?.applied);
  const trial = useGames((games) => games.get(target?.game ?? "")?.trial);
  const forced = useDebugger(({ controls }) => controls?.controls?.find(({ action }) => action === "state")?.name);
  const hasFrame = useDebugger(({ frame }) => frame !== undefined);
  useEffect(() => {
    if (!target || !hasFrame) return;
    void session.fetchSpare();
    const timer = setInterval(() => session.fetchSpare(), SPARE_GAP);
    return () => clearInterval(timer);
  }, [target, hasFrame, applied, trial, forced]);
}

/** Moves each control whose name the running graph has lost to the name that it was given. */
function useRenames(): void {
  const session = useSession();
  const graph = useGraph();
  const controls = useDebugger((state) => state.controls);
  const mayControl = useMayControl();
  useEffect(() => session.renames.see(graph), [graph]);
  useEffect(() => {
    const { target } = session.state;
    if (!target || !mayControl) return;
    for (const { unbound, ...control } of controls?.controls ?? []) {
      const name = session.renames.nameFor(control);
      if (!unbound || name === control.name) continue;
      const ask = (change: object): Promise<unknown> =>
        session.line.ask({ type: "control", ...control, ...target, ...change });
      // When the game refuses the new name, the control stays listed as one that has no effect.
      ask({ name })
        .then(() => ask({ clear: true }))
        .catch(() => undefined);
    }
  }, [graph, JSON.stringify(controls?.controls?.filter(({ unbound }) => unbound))]);
}

export function useCharacter(): void {
  const session = useSession();
  const source = useDebugger((state) => state.source);
  const target = useDebugger((state) => state.target);
  const hasRig = Boolean(useValue("/rig"));
  const pose = useDebugger((state) => state.showsPose) && hasRig;
  const isThere = useGames((games) => source.type === "game" && games.get(source.game)?.instances.has(source.instance));
  useEffect(() => {
    if (source.type === "game")
      session.update({ target: isThere ? { game: source.game, instance: source.instance } : undefined });
  }, [source, isThere]);
  useEffect(() => target && session.listen(target), [target]);
  useEffect(() => target && session.line.send({ type: "attach", ...target, pose }), [target, pose]);
  useReturningGame();
  useSpareRecording();
  useRenames();
}

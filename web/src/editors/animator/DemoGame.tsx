// The demo game, in the place of the 3D view, for the one graph that it runs.
import { useReactFlow } from "@xyflow/react";
import { ExternalLink, Gamepad2 } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { create } from "zustand";
import { useSession } from "../../debugger/hooks";
import { switchTo } from "../../debugger/Session";
import { useDocument } from "../../document/hooks";
import { useGames } from "../../project/games";
import { useProject } from "../../project/project";
import { ownName } from "../../session/session";
import { Button } from "../../ui/Button";
import { FIT } from "./Canvas";
import "./demo-game.css";

const HERO = "hero";

const useIsOpen = create(() => false);

function useIsOffered(): boolean {
  const { path } = useDocument();
  return useProject(({ id }) => id === "demo") && path === "graphs/fighter.graph";
}

export function PlayButton(): ReactNode {
  const session = useSession();
  const flow = useReactFlow();
  const isOpen = useIsOpen();
  function toggle(): void {
    useIsOpen.setState(!isOpen, true);
    if (isOpen && session.state.source.type === "game") switchTo(session, { type: "preview" });
    // The canvas learns its new size after the next frame's callbacks.
    requestAnimationFrame(() => requestAnimationFrame(() => flow.fitView(FIT)));
  }
  if (!useIsOffered()) return null;
  return (
    <Button look={isOpen ? undefined : "primary"} icon={Gamepad2} aria-pressed={isOpen} onClick={toggle}>
      Play
    </Button>
  );
}

function DemoGame(): ReactNode {
  const session = useSession();
  const branch = useProject((project) => project.branch);
  const name = `${ownName()}'s demo game`;
  const game = useGames(
    (games) =>
      [...games.values()].findLast(({ label, instances }) => label.startsWith(name) && instances.has(HERO))?.id,
  );
  useEffect(() => {
    // The address stays as it is, since this game ends with the page.
    if (game) session.open({ type: "game", game, instance: HERO });
  }, [game, session]);
  return (
    <div className="demo-game">
      <iframe
        title="The demo game"
        src={`/play/?${new URLSearchParams({ name, branch })}`}
        onLoad={({ currentTarget }) => currentTarget.focus()}
      />
      <p className="row dim">
        <span className="grow clip">Change a transition and save it. The game takes it at once.</span>
        <a
          className="button quiet square"
          href={`/play/?${new URLSearchParams({ branch })}`}
          target="_blank"
          rel="noopener"
          aria-label="Play in a new tab"
          title="Play in a new tab"
        >
          <ExternalLink aria-hidden />
        </a>
      </p>
    </div>
  );
}

/** Nothing until the Play button is pressed. */
export function useDemoGame(): ReactNode {
  const isOpen = useIsOpen();
  return useIsOffered() && isOpen ? <DemoGame /> : undefined;
}

import { Gamepad2 } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { askLive, useConnection } from "../api/live";
import { type Game, gamesThat, useGames } from "../project/games";
import { attempt, tell } from "../ui/attempt";
import { Button } from "../ui/Button";
import { ask } from "../ui/Dialog";
import { Menu } from "../ui/Menu";
import { Notice } from "../ui/Notice";
import { save } from "./actions";
import type { Document } from "./Document";
import { useDocument, useDocumentState } from "./hooks";

async function tryOn(game: Game, document: Document): Promise<void> {
  await askLive({ type: "try", game: game.id, files: await document.unsavedFiles() });
}

const isOf = ({ trial }: Game, { paths }: Document): boolean =>
  trial?.paths.some((path) => Object.values(paths).includes(path)) ?? false;
const isOwn = ({ trial }: Game): boolean => trial !== undefined && trial.editor === useConnection.getState().id;
const stopTrying = (game: Game): Promise<unknown> => askLive({ type: "try", game: game.id, files: [] });

/** A game has one trial at a time, so it asks before it ends another. */
async function beginTrial(game: Game, document: Document): Promise<void> {
  const now = useGames.getState().get(game.id) ?? game;
  if (!now.trial || (isOwn(now) && isOf(now, document))) return tryOn(game, document);
  await ask({
    title: `Replace ${isOwn(now) ? "your" : `${now.trial.name}'s`} trial?`,
    text: (
      <p>
        {game.label} is running unsaved edits of {now.trial.paths.join(", ")}. It can try only one set of edits at a
        time.
      </p>
    ),
    action: "Replace",
    submit: () => tryOn(game, document),
  });
}

export function TryButton(): ReactNode {
  const document = useDocument();
  const isDirty = useDocumentState((state) => state.isDirty);
  const games = gamesThat(useGames(), "try");
  if (!isDirty || games.length === 0) return null;
  return (
    <Menu groups={() => [games.map((game) => ({ label: game.label, run: () => beginTrial(game, document) }))]}>
      <Button icon={Gamepad2}>Try on a game</Button>
    </Menu>
  );
}

/** While a game tries this document, it gets each further edit that has no errors. Saving or closing ends the trial. */
function Trial({ game }: { game: Game }): ReactNode {
  const document = useDocument();
  const work = useDocumentState((state) => state.work);
  const isDirty = useDocumentState((state) => state.isDirty);
  const hasErrors = useDocumentState(({ diagnostics }) => diagnostics.some(({ severity }) => severity === "error"));
  useEffect(() => {
    const timer = setTimeout(() => hasErrors || attempt(() => tryOn(game, document)), 400);
    return () => clearTimeout(timer);
  }, [work, isDirty, hasErrors]);
  useEffect(
    () => () => {
      const now = useGames.getState().get(game.id);
      if (!now?.trial) return;
      // A trial that is still this document's has lost its tab.
      if (!isOwn(now)) tell(`${now.trial.name}'s trial has replaced yours on ${game.label}.`, "info");
      else if (isOf(now, document)) void attempt(() => stopTrying(game));
    },
    [],
  );
  return (
    <Notice
      tone="info"
      actions={
        <>
          <Button onClick={() => save(document)}>Save for everyone</Button>
          <Button onClick={() => stopTrying(game)}>Stop trying</Button>
        </>
      }
    >
      Only {game.label} runs your unsaved edits.
    </Notice>
  );
}

export function Trials(): ReactNode {
  const document = useDocument();
  return [...useGames().values()]
    .filter((game) => isOwn(game) && isOf(game, document))
    .map((game) => <Trial key={game.id} game={game} />);
}

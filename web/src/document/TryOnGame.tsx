import { Gamepad2 } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { askLive, useConnection } from "../api/live";
import { type Game, gamesThat, useGames } from "../project/games";
import { attempt } from "../ui/attempt";
import { Button } from "../ui/Button";
import { Menu } from "../ui/Menu";
import { Notice } from "../ui/Notice";
import { save } from "./actions";
import type { Document } from "./Document";
import { useDocument, useDocumentState } from "./hooks";

async function tryOn(game: Game, document: Document): Promise<void> {
  await askLive({ type: "try", game: game.id, files: await document.unsavedFiles() });
}

export function TryButton(): ReactNode {
  const document = useDocument();
  const isDirty = useDocumentState((state) => state.isDirty);
  const games = gamesThat(useGames(), "try");
  if (!isDirty || games.length === 0) return null;
  return (
    <Menu groups={() => [games.map((game) => ({ label: game.label, run: () => tryOn(game, document) }))]}>
      <Button icon={Gamepad2}>Try on a game</Button>
    </Menu>
  );
}

/** While a game tries this document, it gets each further edit that has no errors. Saving ends the trial. */
function Trial({ game }: { game: Game }): ReactNode {
  const document = useDocument();
  const work = useDocumentState((state) => state.work);
  const isDirty = useDocumentState((state) => state.isDirty);
  const hasErrors = useDocumentState(({ diagnostics }) => diagnostics.some(({ severity }) => severity === "error"));
  useEffect(() => {
    const timer = setTimeout(() => hasErrors || attempt(() => tryOn(game, document)), 400);
    return () => clearTimeout(timer);
  }, [work, isDirty, hasErrors]);
  return (
    <Notice
      tone="info"
      actions={
        <>
          <Button onClick={() => save(document)}>Save for everyone</Button>
          <Button onClick={() => askLive({ type: "try", game: game.id, files: [] })}>Stop trying</Button>
        </>
      }
    >
      Only {game.label} runs your unsaved edits.
    </Notice>
  );
}

export function Trials(): ReactNode {
  const { paths } = useDocument();
  const editor = useConnection((connection) => connection.id);
  return [...useGames().values()]
    .filter(({ trial }) => trial?.editor === editor && trial?.paths.some((path) => Object.values(paths).includes(path)))
    .map((game) => <Trial key={game.id} game={game} />);
}

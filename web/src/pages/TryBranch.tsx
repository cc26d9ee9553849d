import { Gamepad2 } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../api/client";
import { type Game, gamesThat, useGames } from "../project/games";
import { inProject } from "../project/project";
import { Button } from "../ui/Button";
import { Menu } from "../ui/Menu";

const ROUTE = "/api/v1/projects/{project}/games/{game}/branch";

export const endLoan = (game: Game): Promise<unknown> => api.DELETE(ROUTE, inProject({ game: game.id }));

/** Gives a whole branch to one running game, and takes it back. */
export function TryBranch({ branch }: { branch: string }): ReactNode {
  const games = gamesThat(useGames(), "follow");
  const commandFor = (game: Game) =>
    game.lentBy && game.branch === branch
      ? { label: `Stop trying on ${game.label}`, run: () => endLoan(game) }
      : {
          label: game.lentBy ? `${game.label}, in place of ${game.lentBy}'s ${game.branch}` : game.label,
          isDisabled: game.branch === branch,
          run: () => api.PUT(ROUTE, { ...inProject({ game: game.id }), body: { branch } }),
        };
  const none = { label: "No game is connected", isDisabled: true, run: () => undefined };
  return (
    <Menu groups={() => [games.length ? games.map(commandFor) : [none]]}>
      <Button icon={Gamepad2}>Try on a game</Button>
    </Menu>
  );
}

// The bars around the workspace.
import { CircleUser, Gamepad2, GitCommitHorizontal, Search } from "lucide-react";
import type { ReactNode } from "react";
import { useConnection } from "../api/live";
import { Presence } from "../files/Presence";
import { visiblePages } from "../pages/pages";
import { gamesThat, useGames } from "../project/games";
import { useProgress } from "../project/progress";
import { useProject } from "../project/project";
import { hrefOf, MAIN, useRoute } from "../session/route";
import { ownName } from "../session/session";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import icon from "../ui/icon.svg";
import { Menu } from "../ui/Menu";
import { ToneIcon } from "../ui/Notice";
import { BranchSwitch } from "./BranchSwitch";
import { accountCommands } from "./commands";

export function TopBar({ onSearch }: { onSearch: () => void }): ReactNode {
  const id = useProject((project) => project.id);
  const isOnBranch = useProject((project) => project.branch !== MAIN);
  return (
    <header className={`top-bar ${isOnBranch ? "on-branch" : ""}`}>
      <div className="row">
        <a className="brand" href="#/" title="All projects">
          <img src={icon} alt="" /> Backlot
        </a>
        <span className="dim">/</span> <strong className="clip">{id}</strong>
        <BranchSwitch />
      </div>
      <button type="button" className="button search-button" onClick={onSearch}>
        <Search aria-hidden /> <span className="grow">Go to a file or run a command</span> <kbd>Ctrl+K</kbd>
      </button>
      <div className="row">
        <span className="grow" />
        <Presence />
        <Menu groups={() => [accountCommands()]}>
          <Button look="quiet" icon={CircleUser}>
            {ownName()}
          </Button>
        </Menu>
      </div>
    </header>
  );
}

export function Rail(): ReactNode {
  const shown = useRoute((route) => route.tab);
  return (
    <nav className="rail" aria-label="Pages">
      {visiblePages().map(([tab, { title, icon: Icon, isLow }]) => (
        <a
          key={tab}
          href={hrefOf(tab)}
          className={isLow ? "low" : ""}
          title={title}
          aria-label={title}
          aria-current={tab === shown && "page"}
        >
          <Icon aria-hidden />
        </a>
      ))}
    </nav>
  );
}

export function StatusBar(): ReactNode {
  const { id, isLost, refusal } = useConnection();
  const seq = useProject((project) => project.seq);
  const role = useProject((project) => project.role);
  const problems = useProject((project) => project.problems.filter(({ severity }) => severity !== "info").length);
  const areKnown = useProject((project) => project.areProblemsKnown);
  const games = useGames((all) => gamesThat(all).length);
  const { label, done } = useProgress();
  return (
    <footer className="status-bar">
      <span className="row" role="status">
        <span className={`dot ${id ? "good" : isLost ? "error" : "dim"}`} />
        {id
          ? "Connected"
          : isLost
            ? `${refusal ?? "Reconnecting."} Your edits are kept in this browser.`
            : "Connecting"}
      </span>
      <a href={hrefOf("history")}>
        <GitCommitHorizontal aria-hidden /> Commit {seq}
      </a>
      <a href={hrefOf("problems")}>
        <ToneIcon tone={!areKnown ? "info" : problems ? "warning" : "good"} />{" "}
        {!areKnown ? "Problems unknown" : problems ? count(problems, "problem") : "No problems"}
      </a>
      <a href={hrefOf("games")}>
        <Gamepad2 aria-hidden /> {count(games, "game")}
      </a>
      <span className="grow" />
      {label && (
        <label className="row">
          {label} <progress value={done} />
        </label>
      )}
      <span>{!refusal && role}</span>
    </footer>
  );
}

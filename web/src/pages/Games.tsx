import { Bug, Gamepad2 } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { api, body, everyItem, type Schemas } from "../api/client";
import { type Game, gamesThat, graphPathOf, type Instance, useGames, useWeaponEvents } from "../project/games";
import { inProject, useMayWrite, useProject } from "../project/project";
import { fileTab, hrefOf, MAIN } from "../session/route";
import { Button } from "../ui/Button";
import { count } from "../ui/format";
import { useLoad } from "../ui/Loaded";
import { Empty } from "../ui/Notice";
import { Page } from "../ui/Section";
import { matcher } from "../ui/search";
import { Table } from "../ui/Table";
import { endLoan } from "./TryBranch";

const MOST_SHOWN = 50;

/** Null for a game on the head, and undefined until that is known. */
type Followed = Schemas["Channel"] | null | undefined;

/** By game. It is read again when a game joins, and when one on a channel takes or refuses files. */
function useChannels(games: Game[]): ReadonlyMap<string, Followed> {
  const onHead = useRef(new Set<string>());
  const news = games.map(({ id, updates, rejected, lentBy }) =>
    onHead.current.has(id) ? [id, lentBy] : [id, updates, rejected?.seq],
  );
  const { value } = useLoad(async () => {
    const [running, channels] = await Promise.all([
      body(api.GET("/api/v1/projects/{project}/games", inProject())).then(({ items }) => items),
      everyItem((query) => api.GET("/api/v1/projects/{project}/channels", inProject({}, query))),
    ]);
    onHead.current = new Set(running.flatMap(({ id, channel }) => (channel === "head" ? id : [])));
    return new Map(
      running.map(({ id, channel }) => [id, channel === "head" ? null : channels.find(({ name }) => name === channel)]),
    );
  }, [String(news)]);
  return value ?? new Map();
}

/** A hotfix has only some files of its commit, so a game on a channel is not said to run that commit. */
function Revision({ game, channel }: { game: Game; channel: Followed }): ReactNode {
  const { applied, rejected, trial, branch, lentBy } = game;
  const isHere = useProject((project) => project.branch === branch);
  const newest = useProject((project) => isHere && project.seq);
  const mayWrite = useMayWrite();
  return (
    <>
      {(!isHere || branch !== MAIN || lentBy) && (
        <span className="badge info">{lentBy ? `${lentBy} is trying ${branch} on it` : `On ${branch}`}</span>
      )}
      {lentBy && mayWrite && <Button onClick={() => endLoan(game)}>Stop trying</Button>}
      {channel && (
        <span className={`badge ${rejected ? "dim" : "good"}`}>
          Follows {channel.name}, at {channel.release}
        </span>
      )}
      {channel === null && applied !== undefined && (
        <span className={`badge ${applied === newest ? "good" : "dim"}`}>Runs commit {applied}</span>
      )}
      {trial && <span className="badge info">Trying {trial.name}'s edits</span>}
      {rejected && (
        <span className="error">
          Refused {channel ? channel.release : `commit ${rejected.seq}`}: {rejected.reason}
        </span>
      )}
    </>
  );
}

function DebugLink({ game, instance }: { game: Game; instance: Instance }): ReactNode {
  const path = graphPathOf(instance);
  if (!path) return <span className="dim clip">Not in the project</span>;
  return (
    <a className="button" href={hrefOf(fileTab(path), { game: game.id, instance: instance.instance })}>
      <Bug aria-hidden /> Debug
    </a>
  );
}

function GameCard({ game, channel, search }: { game: Game; channel: Followed; search: string }): ReactNode {
  const matches = matcher(search);
  const found = [...game.instances.values()].filter(({ instance, label, graph, tags }) =>
    matches([instance, label, graph, tags].join(" ")),
  );
  return (
    <>
      <h2 className="row wrap">
        {game.label} <Revision game={game} channel={channel} />
      </h2>
      <Table
        label={`Characters of ${game.label}`}
        items={found.slice(0, MOST_SHOWN)}
        keyOf={({ instance }) => instance}
        columns={{
          character: ({ instance, label, controls }) => (
            <span className="row">
              {label ?? instance} {controls?.paused && <span className="badge warning">paused</span>}
            </span>
          ),
          graph: ({ graph }) => graph,
          holds: ({ weapons }) =>
            Object.values(weapons)
              .map(({ weapon, posture }) => `${weapon} (${posture})`)
              .join(", "),
          "watched by": ({ watchers }) => [...new Set(Object.values(watchers))].join(", "),
        }}
        actions={(instance) => <DebugLink game={game} instance={instance} />}
        empty={search ? "No character matches." : "It has no characters."}
      />
      {found.length > MOST_SHOWN && (
        <p className="dim">There are {count(found.length - MOST_SHOWN, "more character")}. Search to narrow them.</p>
      )}
    </>
  );
}

export default function Games(): ReactNode {
  const all = useGames();
  const games = gamesThat(all);
  const channels = useChannels(games);
  const events = useWeaponEvents();
  const id = useProject((project) => project.id);
  const [search, setSearch] = useState("");
  const matches = matcher(search);
  const found = events.filter(({ game = "", instance, weapon, posture }) => {
    const { label, graph, tags } = all.get(game)?.instances.get(instance) ?? {};
    return matches([instance, label, graph, tags, weapon, posture].join(" "));
  });
  if (games.length === 0)
    return (
      <Empty icon={Gamepad2} title="No game is connected">
        A game shows here as soon as its link connects. To see one, run <code>arena --project {id}</code> with
        BACKLOT_URL and BACKLOT_TOKEN set.
      </Empty>
    );
  return (
    <Page
      title="Games"
      text="What is running now, and the commit or release that each has."
      actions={
        <input
          type="search"
          aria-label="Search characters"
          placeholder="Search characters"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      }
    >
      {games.map((game) => (
        <GameCard key={game.id} game={game} channel={channels.get(game.id)} search={search} />
      ))}
      <h2>Attach events</h2>
      <Table
        label="Attach events"
        items={found.slice(0, MOST_SHOWN)}
        keyOf={({ number }) => number}
        columns={{
          heard: ({ heard }) => <span className="dim figure">{heard.toLocaleTimeString()}</span>,
          character: ({ game = "", instance }) => `${all.get(game)?.label ?? game}: ${instance}`,
          event: ({ type }) => (
            <span className={{ "weapon.attached": "good", "weapon.detached": "dim", "weapon.failed": "error" }[type]}>
              {type.slice(7)}
            </span>
          ),
          weapon: ({ weapon, posture }) => [weapon, posture].filter(Boolean).join(", "),
          where: (event) =>
            event.type === "weapon.failed" ? event.reason : `${event.slot}, on ${event.attachmentPoint || "the root"}`,
        }}
        empty={search ? "No event matches." : "None has come since this page was loaded."}
      />
    </Page>
  );
}

import { History as HistoryIcon, RotateCcw, Undo2, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api, body, type Schemas } from "../api/client";
import { unlessInUse } from "../project/in-use";
import { inProject, useMayWrite, useProject } from "../project/project";
import { go, useRoute } from "../session/route";
import { tell } from "../ui/attempt";
import { Button } from "../ui/Button";
import { ask } from "../ui/Dialog";
import { count, when } from "../ui/format";
import { Loaded, useLoad } from "../ui/Loaded";
import { Empty } from "../ui/Notice";
import { Page } from "../ui/Section";
import { Split } from "../ui/Split";
import { Differences } from "./Differences";

type Commit = Schemas["Commit"];
const PAGE = 100;

function titleOf({ message, changes, changeCount }: Commit): string {
  return (
    message ||
    (changeCount === 1
      ? `${changes[0]?.op === "delete" ? "Delete" : "Save"} ${changes[0]?.path}`
      : `Change ${count(changeCount, "file")}`)
  );
}

function restore(title: string, restoring: Schemas["Restoring"]): Promise<boolean> {
  return ask({
    title,
    text: <p className="dim">This makes a new commit, so it can be undone too.</p>,
    action: "Restore",
    submit: () =>
      unlessInUse("Restore anyway", async (force) => {
        const { response } = await api.POST("/api/v1/projects/{project}/restores", {
          ...inProject({}, { force }),
          body: restoring,
        });
        tell(response.status === 201 ? "Restored." : "It is like that already.");
      }),
  });
}

function Details({ commit, path }: { commit: Commit; path?: string }): ReactNode {
  const { seq, author, time } = commit;
  const mayWrite = useMayWrite();
  const actions = (
    <>
      <Button icon={Undo2} onClick={() => restore(`Take back commit ${seq}, and keep later ones?`, { undo: seq })}>
        Undo commit
      </Button>
      <Button icon={RotateCcw} onClick={() => restore(`Put the whole project back to commit ${seq}?`, { at: seq })}>
        Restore project
      </Button>
    </>
  );
  const restoreFile = ({ path, op }: Schemas["FileDiff"]): ReactNode => (
    <Button
      look="quiet"
      onClick={() => restore(`Restore ${path}?`, { at: op === "remove" ? seq - 1 : seq, paths: [path] })}
    >
      {op === "remove" ? "Bring it back" : "Restore this revision"}
    </Button>
  );
  return (
    <Page
      title={titleOf(commit)}
      text={`Commit ${seq}, by ${author}, ${new Date(time).toLocaleString()}`}
      actions={mayWrite && actions}
    >
      <Differences to={String(seq)} path={path} actions={mayWrite ? restoreFile : undefined} />
    </Page>
  );
}

async function loadCommits(path: string | undefined, pages: number): Promise<Schemas["CommitPage"]> {
  const all: Schemas["CommitPage"] = { items: [], next: null };
  for (let page = 0; page < pages && (page === 0 || all.next); page++) {
    const query = { path, limit: PAGE, cursor: all.next ?? undefined };
    const { items, next } = await body(api.GET("/api/v1/projects/{project}/commits", inProject({}, query)));
    Object.assign(all, { items: [...all.items, ...items], next });
  }
  return all;
}

export default function History(): ReactNode {
  const path = useRoute(({ tab, query }) => (tab === "history" ? query.path : undefined));
  const newest = useProject((project) => project.seq);
  const [pages, setPages] = useState(1);
  const [chosen, setChosen] = useState<number>();
  const commits = useLoad(() => loadCommits(path, pages), [path, pages, newest], 200);
  const { items = [], next } = commits.value ?? {};
  const shown = items.find(({ seq }) => seq === chosen) ?? items[0];
  const list = (
    <>
      <div className="toolbar">
        <strong className="grow clip">{path ?? "All commits"}</strong>
        {path && <Button icon={X} label="Show all commits" onClick={() => go("history")} />}
      </div>
      <ol className="scroll" aria-label="Commits">
        {items.map((commit) => (
          <li key={commit.seq}>
            <button
              type="button"
              className="choice commit"
              aria-current={commit === shown}
              onClick={() => setChosen(commit.seq)}
            >
              <span className="clip">{titleOf(commit)}</span>
              <small className="dim clip">
                {commit.seq} · {commit.author} · {when(commit.time)}
              </small>
            </button>
          </li>
        ))}
        {next && (
          <li className="padded">
            <Button onClick={() => setPages(pages + 1)}>Older commits</Button>
          </li>
        )}
      </ol>
    </>
  );
  return (
    <Split name="the commits" side="left" size={300} pane={list}>
      <Loaded load={commits}>
        {() =>
          shown ? (
            <Details commit={shown} path={path} />
          ) : (
            <Empty icon={HistoryIcon} title="No commits yet">
              Each save and each import will be listed here.
            </Empty>
          )
        }
      </Loaded>
    </Split>
  );
}

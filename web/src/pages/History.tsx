import { History as HistoryIcon, RotateCcw, Undo2, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api, body, isRefusal, type Schemas } from "../api/client";
import { ClashDialog, type Side } from "../document/ClashDialog";
import { unlessInUse } from "../project/in-use";
import { sidePathOf } from "../project/paths";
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

const confirm = (title: string, submit: () => Promise<unknown>): Promise<boolean> =>
  ask({
    title,
    text: <p className="dim">This makes a new commit, so it can be undone too.</p>,
    action: "Restore",
    submit,
  });

const report = ({ response }: { response: Response }): void =>
  tell(response.status === 201 ? "Restored." : "It is like that already.");

const sendRestore = (restoring: Schemas["Restoring"], resolve?: string): Promise<boolean> =>
  unlessInUse("Restore anyway", (force) =>
    api
      .POST("/api/v1/projects/{project}/restores", { ...inProject({}, { force, resolve }), body: restoring })
      .then(report),
  );

const restore = (title: string, restoring: Schemas["Restoring"]): Promise<boolean> =>
  confirm(title, () => sendRestore(restoring));

/** Gives `path` the content that it had under an earlier name. */
function restoreRenamed(path: string, { seq }: Commit, { sha256 }: Schemas["Change"]): Promise<boolean> {
  const changes = [{ op: "put" as const, path, sha256: sha256 ?? "" }];
  const commit = { message: `Restore ${path} as at ${seq}`, changes };
  return confirm(`Restore ${path}?`, () =>
    api.POST("/api/v1/projects/{project}/commits", { ...inProject(), body: commit }).then(report),
  );
}

function UndoButton({ seq }: { seq: number }): ReactNode {
  const [clash, setClash] = useState<{ conflicts: Schemas["MergeConflict"][]; settled: Record<string, Side> }>();

  /** Settling some conflicts may bring up others, and each attempt needs all the choices so far. */
  async function undo(settled: Record<string, Side> = {}): Promise<void> {
    const resolve = Object.entries(settled).map(([id, side]) => `${id}:${side}`);
    try {
      await sendRestore({ undo: seq }, resolve.join(",") || undefined);
      setClash(undefined);
    } catch (fault) {
      if (!isRefusal(fault, "merge-conflict") || !fault.problem.conflicts?.length) throw fault;
      setClash({ conflicts: fault.problem.conflicts, settled });
    }
  }

  return (
    <>
      <Button icon={Undo2} onClick={() => confirm(`Take back commit ${seq}, and keep later ones?`, () => undo())}>
        Undo commit
      </Button>
      {clash && (
        <ClashDialog
          title={`Later commits changed the same values as commit ${seq}`}
          sides={{ mine: "Undone", theirs: "As now" }}
          conflicts={clash.conflicts}
          settle={(choices) => undo({ ...clash.settled, ...choices })}
          close={() => setClash(undefined)}
        />
      )}
    </>
  );
}

function Details({ commit, path }: { commit: Commit; path?: string }): ReactNode {
  const { seq, author, time, changes, renamed } = commit;
  const mayWrite = useMayWrite();
  const actions = (
    <>
      <UndoButton seq={seq} />
      <Button icon={RotateCcw} onClick={() => restore(`Put the whole project back to commit ${seq}?`, { at: seq })}>
        Restore project
      </Button>
    </>
  );

  function restoreFile({ path: then, op }: Schemas["FileDiff"]): ReactNode {
    const now = !path || then === path ? then : then.endsWith(".backlot.json") ? sidePathOf(path) : path;
    const change = changes.find((each) => each.path === then);
    if (op === "remove" && (now !== then || renamed)) return null;
    const run = (): Promise<boolean> =>
      now !== then && change
        ? restoreRenamed(now, commit, change)
        : restore(`Restore ${then}?`, { at: op === "remove" ? seq - 1 : seq, paths: [then] });
    return (
      <Button look="quiet" onClick={run}>
        {op === "remove" ? "Bring it back" : "Restore this revision"}
      </Button>
    );
  }

  return (
    <Page
      title={titleOf(commit)}
      text={`Commit ${seq}, by ${author}, ${new Date(time).toLocaleString()}`}
      actions={mayWrite && actions}
    >
      {renamed && (
        <p>
          <code>{renamed.from}</code> became <code>{renamed.to}</code>.
        </p>
      )}
      <Differences
        to={String(seq)}
        paths={path ? changes.map((each) => each.path) : undefined}
        actions={mayWrite ? restoreFile : undefined}
      />
    </Page>
  );
}

async function loadCommits(path: string | undefined, pages: number): Promise<Schemas["CommitPage"]> {
  const all: Schemas["CommitPage"] = { items: [], next: null };
  for (let page = 0; page < pages && (page === 0 || all.next); page++) {
    const query = { path, follow: path ? true : undefined, limit: PAGE, cursor: all.next ?? undefined };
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
            <Details key={shown.seq} commit={shown} path={path} />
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

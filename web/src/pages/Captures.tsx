import { Bug, Play, RefreshCw, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api, body, type Schemas } from "../api/client";
import { inProject, loadFiles, useMayWrite, useProject } from "../project/project";
import { fileTab, go } from "../session/route";
import { tell } from "../ui/attempt";
import { Button } from "../ui/Button";
import { ask } from "../ui/Dialog";
import type { FormField } from "../ui/Form";
import { bytes, when } from "../ui/format";
import { Loaded, useLoad } from "../ui/Loaded";
import { Empty } from "../ui/Notice";
import { Page } from "../ui/Section";
import { Table } from "../ui/Table";
import { useIsVisible } from "../ui/visible";

type Capture = Schemas["StoredCapture"];
type Recording = Capture["recordings"][number];

const PAGE_SIZE = 50;

/** A capture doesn't follow its graph's rename. When the project lacks that graph, a field asks for another. */
function graphFields({ graph }: Recording): FormField[] {
  const { files } = useProject.getState();
  if (files.get(graph ?? "")?.kind === "graphs") return [];
  const options = [...files.values()].filter(({ kind }) => kind === "graphs").map(({ path }) => path);
  const hint = graph ? `It was made with ${graph}, which the project does not have.` : "It names no graph.";
  return [{ name: "graph", label: "Graph", options, hint, isRequired: true }];
}

async function replay({ id }: Capture, recording: Recording): Promise<void> {
  const open = (graph = ""): void => go(fileTab(graph), { capture: id, recording: recording.instance });
  const fields = graphFields(recording);
  if (fields.length === 0) open(recording.graph ?? "");
  else await ask({ title: "Replay in another graph", fields, action: "Replay", submit: ({ graph }) => open(graph) });
}

function keep({ id }: Capture, recording: Recording): Promise<boolean> {
  return ask({
    title: `Keep ${recording.instance} as a test`,
    text: (
      <p className="dim">A test is a file of the project and ships in releases, so the player's note stays here.</p>
    ),
    fields: [
      { name: "path", label: "Path", value: `recordings/${id}.recording`, isRequired: true },
      ...graphFields(recording),
      { name: "note", label: "What it shows" },
    ],
    action: "Keep",
    async submit({ path: typed = "", graph, note }) {
      const path = typed.replace(/(\.recording)?$/, ".recording");
      if (useProject.getState().files.has(path)) throw new Error(`There is already a file at ${path}.`);
      await api.POST("/api/v1/projects/{project}/captures/{id}/keep", {
        ...inProject({ id }),
        body: { instance: recording.instance, path, graph, note: note || undefined },
      });
      await loadFiles();
      tell(`Saved ${path}.`);
    },
  });
}

function remove({ id, sender }: Capture): Promise<boolean> {
  return ask({
    title: "Delete this capture?",
    text: <p>It is not in history, so it is gone for good. Tests that were kept from it stay.</p>,
    fields: [{ name: "older", label: `Also every older one from ${sender}`, type: "checkbox" }],
    action: "Delete",
    isDangerous: true,
    submit: ({ older }) =>
      api.DELETE("/api/v1/projects/{project}/captures/{id}", inProject({ id }, { older: Boolean(older) })),
  });
}

async function showNote({ id }: Capture): Promise<void> {
  const { note } = await body(api.GET("/api/v1/projects/{project}/captures/{id}", inProject({ id })));
  await ask({ title: `Capture ${id}`, isWide: true, text: <p className="capture-note">{note}</p> });
}

function Note({ capture }: { capture: Capture }): ReactNode {
  const start = [...capture.note].slice(0, 240).join("").split("\n").slice(0, 4).join("\n");
  if (!capture.note) return <span className="dim">No note</span>;
  if (start === capture.note) return <p className="capture-note">{start}</p>;
  return (
    <>
      <p className="capture-note">{start}…</p>
      <Button onClick={() => showNote(capture)}>Read it all</Button>
    </>
  );
}

function Actions({ capture, onDeleted }: { capture: Capture; onDeleted: () => void }): ReactNode {
  const [chosen, setChosen] = useState("");
  const mayWrite = useMayWrite();
  const recording = capture.recordings.find(({ instance }) => instance === chosen) ?? capture.recordings[0];
  return (
    <>
      <select
        className="capture-character"
        aria-label="Character"
        value={recording?.instance}
        onChange={({ target }) => setChosen(target.value)}
      >
        {capture.recordings.map(({ instance }) => (
          <option key={instance} value={instance}>
            {instance}
          </option>
        ))}
      </select>
      <Button icon={Play} onClick={() => recording && replay(capture, recording)}>
        Replay
      </Button>
      <Button disabled={!mayWrite} onClick={() => recording && keep(capture, recording)}>
        Keep as a test
      </Button>
      <Button icon={Trash2} label="Delete" disabled={!mayWrite} onClick={() => remove(capture).then(onDeleted)} />
    </>
  );
}

export default function Captures(): ReactNode {
  /** Where each page after the first starts, up to the one that is shown. */
  const [cursors, setCursors] = useState<string[]>([]);
  const isVisible = useIsVisible();
  const captures = useLoad(
    () =>
      body(api.GET("/api/v1/projects/{project}/captures", inProject({}, { limit: PAGE_SIZE, cursor: cursors.at(-1) }))),
    [cursors, isVisible],
  );
  return (
    <Page
      title="Captures"
      text="What testers and players reported from their games. No release has them."
      actions={
        <Button icon={RefreshCw} onClick={captures.reload}>
          Refresh
        </Button>
      }
    >
      <Loaded load={captures}>
        {({ items, next }) => (
          <>
            <Table
              label="Captures"
              items={items}
              keyOf={({ id }) => id}
              columns={{
                note: (capture) => <Note capture={capture} />,
                from: ({ sender, time, size, recordings }) => (
                  <>
                    <p className="capture-sender">{[recordings[0]?.game, sender].filter(Boolean).join(", as ")}</p>
                    <p className="dim">
                      {when(time)}, {bytes(size)}
                    </p>
                  </>
                ),
              }}
              actions={(capture) => <Actions capture={capture} onDeleted={captures.reload} />}
              empty={
                <Empty icon={Bug} title={cursors.length ? "There are no older captures" : "There are no captures"}>
                  A game sends the last seconds of each character, with a note, when it calls bl_link_capture().
                </Empty>
              }
            />
            <div className="row">
              {cursors.length > 0 && <Button onClick={() => setCursors(cursors.slice(0, -1))}>Newer</Button>}
              {next && <Button onClick={() => setCursors([...cursors, next])}>Older</Button>}
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}

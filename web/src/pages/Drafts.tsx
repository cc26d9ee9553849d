import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { api, body, everyItem, type Schemas } from "../api/client";
import { openDocument } from "../document/opening";
import { FileLink } from "../files/FileLink";
import { unlockCommand } from "../files/file-commands";
import { inProject, loadLocks, useMayWrite, useProject } from "../project/project";
import { currentPathOf } from "../project/renames";
import { fileTab, go } from "../session/route";
import { Button } from "../ui/Button";
import { ask } from "../ui/Dialog";
import { when } from "../ui/format";
import { Loaded, useLoad } from "../ui/Loaded";
import { Page } from "../ui/Section";
import { Table } from "../ui/Table";

type Draft = Schemas["Draft"];

async function open({ id }: Draft): Promise<void> {
  const draft = await body(api.GET("/api/v1/projects/{project}/drafts/{id}", inProject({ id })));
  const path = await currentPathOf(draft.path);
  const document = openDocument(path);
  await document.follow();
  if (document.state.isDirty) throw new Error(`You have unsaved edits in ${path}. Save them, or put them aside first.`);
  go(fileTab(path));
  await document.takeDraft(draft);
}

async function handOver({ id, owner }: Draft): Promise<void> {
  const members = await everyItem((query) => api.GET("/api/v1/projects/{project}/members", inProject({}, query)));
  await ask({
    title: "Hand over the draft",
    fields: [
      { name: "owner", label: "To", value: owner, options: [...new Set([owner, ...members.map(({ name }) => name)])] },
    ],
    action: "Hand over",
    submit: (change) => api.PATCH("/api/v1/projects/{project}/drafts/{id}", { ...inProject({ id }), body: change }),
  });
}

function drop({ id, path }: Draft): Promise<boolean> {
  const submit = (): Promise<unknown> => api.DELETE("/api/v1/projects/{project}/drafts/{id}", inProject({ id }));
  return ask({
    title: `Drop this draft of ${path}?`,
    text: <p>It is not in history, so it is gone for good.</p>,
    action: "Drop",
    isDangerous: true,
    submit,
  });
}

export default function Drafts(): ReactNode {
  const drafts = useLoad(async () => {
    await loadLocks();
    return everyItem((query) => api.GET("/api/v1/projects/{project}/drafts", inProject({}, query)));
  }, []);
  const locks = useProject((project) => project.locks);
  const mayWrite = useMayWrite();
  return (
    <Page
      title="Drafts and locks"
      text="Work that is put aside or handed over, and files that one person has to themselves."
    >
      <h2>Drafts</h2>
      <Loaded load={drafts}>
        {(items) => (
          <Table
            label="Drafts"
            items={items}
            keyOf={({ id }) => id}
            columns={{
              file: ({ path }) => <FileLink path={path} />,
              note: ({ note }) => note,
              for: ({ owner }) => owner,
              started: ({ author, time }) => `${author}, ${when(time)}`,
            }}
            actions={(draft) => (
              <>
                <Button onClick={() => open(draft)}>Open</Button>
                <Button disabled={!mayWrite} onClick={() => handOver(draft).then(drafts.reload)}>
                  Hand over
                </Button>
                <Button
                  icon={Trash2}
                  label="Drop"
                  disabled={!mayWrite}
                  onClick={() => drop(draft).then(drafts.reload)}
                />
              </>
            )}
            empty="There are none. An editor's More menu puts unsaved work aside."
          />
        )}
      </Loaded>
      <h2>Locks</h2>
      <Table
        label="Locks"
        items={locks}
        keyOf={({ path }) => path}
        columns={{
          file: ({ path }) => <FileLink path={path} />,
          note: ({ note }) => note,
          by: ({ owner }) => owner,
          expires: ({ expires }) => when(expires),
        }}
        actions={(lock) => {
          const { label, isDisabled, run } = unlockCommand(lock);
          return (
            <Button disabled={isDisabled} onClick={run}>
              {label}
            </Button>
          );
        }}
        empty="Nothing is locked. Lock a model or a sound from its menu while you rework it, since those can't be merged."
      />
    </Page>
  );
}

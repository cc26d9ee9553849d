// What the user can do with any file or folder.
import { Braces, Download, History, Link, Lock, LockOpen, Network, Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { api, body, type Kind, type Schemas } from "../api/client";
import { rename } from "../document/rename";
import { askToMakeSchema, KIND_NAMES, KINDS } from "../editors/kinds";
import { unlessInUse } from "../project/in-use";
import { isIn, sidePathOf } from "../project/paths";
import { inProject, loadFiles, loadLocks, mayWrite, useProject } from "../project/project";
import { fileTab, go, hrefOf, pathOfTab } from "../session/route";
import { ask } from "../ui/Dialog";
import { count } from "../ui/format";
import type { Command } from "../ui/Menu";
import { copyText } from "../ui/Snippet";
import { FileLink } from "./FileLink";
import { replaceTabs } from "./tabs";

function askToRename(path: string): Promise<boolean> {
  return ask({
    title: "Rename or move",
    fields: [{ name: "to", label: "New path", value: path, isRequired: true, hint: "Whatever refers to it follows." }],
    action: "Rename",
    async submit({ to = "" }) {
      if (!(await rename({ path, to }))) return;
      replaceTabs((tab) => (isIn(pathOfTab(tab) ?? "", path) ? fileTab(to) + tab.slice(fileTab(path).length) : tab));
    },
  });
}

function askToDelete(path: string): Promise<boolean> {
  const { files } = useProject.getState();
  const side = files.get(path)?.kind ? sidePathOf(path) : undefined;
  const deleted = [...files.values()].filter((file) => isIn(file.path, path) || file.path === side);
  const changes = deleted.map((file) => ({ op: "delete" as const, path: file.path, ifRevision: file.revision }));
  return ask({
    title: `Delete ${path}?`,
    text: <p>{deleted.length > 1 && `That is ${count(deleted.length, "file")}. `}History can bring it back.</p>,
    action: "Delete",
    isDangerous: true,
    async submit() {
      const isDone = await unlessInUse("Delete anyway", (force) =>
        api.POST("/api/v1/projects/{project}/commits", { ...inProject({}, { force }), body: { changes } }),
      );
      if (isDone) replaceTabs((tab) => (isIn(pathOfTab(tab) ?? "", path) ? undefined : tab));
    },
  });
}

function askToLock(path: string): Promise<boolean> {
  return ask({
    title: `Lock ${path}`,
    text: <p className="dim">Nobody else can change it until you unlock it, or the lock expires.</p>,
    fields: [
      { name: "hours", label: "Hours", type: "number", value: "8", isRequired: true },
      { name: "note", label: "Note" },
    ],
    action: "Lock",
    async submit({ hours, note }) {
      await api.PUT("/api/v1/projects/{project}/locks/{path}", {
        ...inProject({ path }),
        body: { seconds: Number(hours) * 3600, note },
      });
      await loadLocks();
    },
  });
}

export function unlockCommand({ path, own: isOwn }: Schemas["Lock"]): Command {
  return {
    label: isOwn ? "Unlock" : "Break the lock",
    icon: LockOpen,
    isDisabled: !isOwn && useProject.getState().role !== "admin",
    run: () =>
      api.DELETE("/api/v1/projects/{project}/locks/{path}", inProject({ path }, { force: !isOwn })).then(loadLocks),
  };
}

function References({
  title,
  items,
  isUser,
}: {
  title: string;
  items: Schemas["Reference"][];
  isUser?: boolean;
}): ReactNode {
  const firsts = new Map(items.toReversed().map(({ path, pointer }) => [path, pointer]));
  return (
    <>
      <h3>{title}</h3>
      {items.length === 0 && <p className="dim">Nothing.</p>}
      {[...firsts].toReversed().map(([path, pointer]) => (
        <FileLink key={path} path={path} show={isUser ? pointer : undefined} />
      ))}
    </>
  );
}

async function showReferences(path: string): Promise<void> {
  const { usedBy, uses } = await body(api.GET("/api/v1/projects/{project}/references/{path}", inProject({ path })));
  const text = (
    <>
      <References title="Used by" items={usedBy} isUser />
      <References title="Uses" items={uses} />
    </>
  );
  await ask({ title: path, text });
}

export const downloadCommand = (path: string, label = "Download"): Command => ({
  label,
  icon: Download,
  run: async () => (await import("./download")).download(path),
});

/** For a file or a folder. */
export function fileCommands(path: string): Command[][] {
  const { files, locks } = useProject.getState();
  const lock = locks.find((each) => each.path === path);
  const isDisabled = !mayWrite();
  const ofFile: Command[] = [
    { label: "Used by…", icon: Network, run: () => showReferences(path) },
    { label: "History", icon: History, run: () => go("history", { path }) },
    { label: "Copy link", icon: Link, run: () => copyText(new URL(hrefOf(fileTab(path)), location.href).href) },
    lock ? unlockCommand(lock) : { label: "Lock…", icon: Lock, isDisabled, run: () => askToLock(path) },
  ];
  if (/(?<!\.backlot)\.json$/i.test(path) && !files.get(path)?.kind)
    ofFile.push({ label: "Make a schema from this file…", icon: Braces, isDisabled, run: () => askToMakeSchema(path) });
  return [
    [...(files.has(path) ? ofFile : []), downloadCommand(path)],
    [
      { label: "Rename…", icon: Pencil, keys: "F2", isDisabled, run: () => askToRename(path) },
      { label: "Delete…", icon: Trash2, keys: "Delete", isDisabled, run: () => askToDelete(path) },
    ],
  ];
}

export async function askToCreate(kind: Kind): Promise<void> {
  const templatesFor = async (name?: string): Promise<Schemas["TemplatePage"]["items"]> =>
    (await body(api.GET("/api/v1/templates/{kind}", { params: { path: { kind }, query: { name } } }))).items;
  const options = (await templatesFor()).map(({ id, description }) => ({ value: id, label: `${id}: ${description}` }));
  await ask({
    title: `New ${KINDS[kind].noun}`,
    fields: [
      { name: "name", label: "Name", isRequired: true },
      ...(options.length > 0 ? [{ name: "template", label: "Start from", options }] : []),
    ],
    action: "Create",
    async submit({ name = "", template }) {
      const chosen = template ? (await templatesFor(name)).find(({ id }) => id === template) : undefined;
      const { path } = await body(
        api.POST("/api/v1/projects/{project}/{kind}", {
          // A template already has the name inside it.
          ...inProject({ kind }, { name: chosen ? undefined : name }),
          body: chosen?.document ?? KINDS[kind].blank?.(name) ?? {},
          bodySerializer: (document) => `${JSON.stringify(document, null, 2)}\n`,
        }),
      );
      await loadFiles();
      go(fileTab(path));
    },
  });
}

export const createCommands = (): Command[] =>
  KIND_NAMES.map((kind) => ({
    label: `New ${KINDS[kind].noun}…`,
    icon: KINDS[kind].icon,
    isDisabled: !mayWrite(),
    run: () => askToCreate(kind),
  }));

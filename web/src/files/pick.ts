// Gets files from the user's computer, by a drop or a dialog, and hands them to the import.
import { FolderUp, Upload } from "lucide-react";
import { joinPath } from "../project/paths";
import { mayWrite } from "../project/project";
import { attempt, messageOf } from "../ui/attempt";
import type { Command } from "../ui/Menu";

/** By their paths in the project. */
export type Picked = Map<string, File>;

/** Why each was left out, by path. */
export type LeftOut = Map<string, string>;

const isWanted = (path: string): boolean => !/(^|\/)(\.git|\.backlot-sync|\.DS_Store|Thumbs\.db)(\/|$)/i.test(path);

async function start(picked: Picked, leftOut?: LeftOut): Promise<void> {
  await (await import("./import")).importFiles(picked, leftOut);
}

/** The browser refuses some entries, as for their names. The others are collected all the same. */
async function collectFiles(entry: FileSystemEntry, folder: string, picked: Picked, leftOut: LeftOut): Promise<void> {
  const path = joinPath(folder, entry.name);
  if (!isWanted(path)) return;
  try {
    if (entry.isFile) {
      picked.set(path, await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)));
      return;
    }
    // A reader gives a folder's entries a hundred at a time.
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const next = (): Promise<FileSystemEntry[]> =>
      new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    for (let entries = await next(); entries.length > 0; entries = await next())
      for (const inner of entries) await collectFiles(inner, path, picked, leftOut);
  } catch (fault) {
    leftOut.set(path, `The browser can't read it. ${messageOf(fault)}`);
  }
}

export async function importDropped(transfer: DataTransfer, folder: string): Promise<void> {
  if (!mayWrite()) throw new Error("A viewer can't add files.");
  // The items are gone once the event has been handled.
  const items = [...transfer.items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const picked: Picked = new Map();
  const leftOut: LeftOut = new Map();
  for (const { entry, file } of items)
    if (entry) await collectFiles(entry, folder, picked, leftOut);
    else if (file) picked.set(joinPath(folder, file.name), file);
  await start(picked, leftOut);
}

/** A folder that is chosen this way stands for `folder` itself: its own name is left out. */
function choose(folder: string, webkitdirectory: boolean): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true, webkitdirectory });
  input.onchange = () => {
    const files = [...(input.files ?? [])].map(
      (file) => [joinPath(folder, file.webkitRelativePath.replace(/^[^/]*\//, "") || file.name), file] as const,
    );
    void attempt(() => start(new Map(files.filter(([path]) => isWanted(path)))));
  };
  input.click();
}

export const importCommands = (folder = ""): Command[] => [
  { label: "Import files…", icon: Upload, isDisabled: !mayWrite(), run: () => choose(folder, false) },
  { label: "Import a folder's contents…", icon: FolderUp, isDisabled: !mayWrite(), run: () => choose(folder, true) },
];

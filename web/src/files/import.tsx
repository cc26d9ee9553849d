// Adds files to the project in one commit. Those that the server refuses are left out and listed.
// The browser's own SHA-256 is missing on a plain http address, and can't take a file in pieces.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import type { ReactNode } from "react";
import { api, body, isRefusal, Refusal, type Schemas, UNREACHABLE } from "../api/client";
import { inParallel, withProgress } from "../project/progress";
import { inProject, loadFiles, projectUrl, useProject } from "../project/project";
import { fileTab, go } from "../session/route";
import { messageOf, tell } from "../ui/attempt";
import { ask } from "../ui/Dialog";
import { count } from "../ui/format";
import type { LeftOut, Picked } from "./pick";

type Change = Schemas["NewChange"];
type Item = Schemas["ImportPlan"]["items"][number];
/** Of the files whose content the server has, by the path that was picked. */
type Hashes = Map<string, string>;

const MOST_NAMED = 30;
const isIgnoreFile = (path: string): boolean => /(^|\/)\.gitignore$|^\.backlotignore$/.test(path);

async function hashOf(file: File, advance: (bytes: number) => void): Promise<string> {
  const hash = sha256.create();
  for (let start = 0; start < file.size; start += 1 << 22) {
    const piece = new Uint8Array(await file.slice(start, start + (1 << 22)).arrayBuffer());
    hash.update(piece);
    advance(piece.length);
  }
  return bytesToHex(hash.digest());
}

/** fetch() does not tell how much it has sent. */
function stage(file: File, hash: string, advance: (bytes: number) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    const upload = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    let sent = 0;
    upload.upload.onprogress = ({ loaded }) => {
      advance(loaded - sent);
      sent = loaded;
    };
    upload.onload = () =>
      upload.status < 300 ? resolve() : reject(new Refusal(upload.response ?? { detail: upload.statusText }));
    upload.onerror = () => reject(new Refusal(UNREACHABLE));
    upload.open("PUT", projectUrl(`blobs/${hash}?path=${encodeURIComponent(file.name)}`));
    upload.send(file);
  });
}

/** Sends the files that are not yet among `hashes`, unless the project has them as they are. */
async function stageAll(picked: Picked, items: Item[], hashes: Hashes, leftOut: LeftOut): Promise<void> {
  const { files } = useProject.getState();
  const due = items.flatMap(({ path, to }) => {
    const file = picked.get(path);
    return file && !hashes.has(path) && !leftOut.has(path) ? [{ path, to, file }] : [];
  });
  if (due.length === 0) return;
  const total = due.reduce((sum, { file }) => sum + file.size, 0);
  await withProgress(`Importing ${count(due.length, "file")}`, 2 * total, (advance) =>
    inParallel(due, async ({ path, to, file }) => {
      try {
        const hash = await hashOf(file, advance);
        if (hash === files.get(to)?.sha256) advance(file.size);
        else await stage(file, hash, advance);
        hashes.set(path, hash);
      } catch (fault) {
        leftOut.set(path, messageOf(fault));
      }
    }),
  );
}

/** The server judges, as it does for `push`. It reads the ignore files first, and then what the documents refer to. */
async function stageWanted(picked: Picked, leftOut: LeftOut): Promise<Change[]> {
  const hashes: Hashes = new Map();
  const paths = [...picked.keys()];
  const planAndStage = async (): Promise<Item[]> => {
    const files = paths.map((path) => ({ path, sha256: hashes.get(path) }));
    const { items } = await body(
      api.POST("/api/v1/projects/{project}/import-plan", { ...inProject(), body: { files } }),
    );
    await stageAll(
      picked,
      items.filter(({ reason }) => !reason),
      hashes,
      leftOut,
    );
    return items;
  };
  const rules = paths.filter(isIgnoreFile);
  await stageAll(
    picked,
    rules.map((path) => ({ path, to: path })),
    hashes,
    leftOut,
  );
  // Without its rules, the rest would take along what they keep out.
  for (const [path, reason] of leftOut)
    if (isIgnoreFile(path)) throw new Error(`Nothing was imported, as ${path} could not be sent. ${reason}`);
  const first = await planAndStage();
  const items = first.some(({ unused }) => unused) ? await planAndStage() : first;

  const { files } = useProject.getState();
  const taken = new Map<string, string>();
  return items.flatMap(({ path, to, reason, allowSecret }): Change[] => {
    const sha256 = hashes.get(path);
    const refusal = reason ?? (taken.has(to) ? `It is another spelling of ${taken.get(to)}.` : undefined);
    if (refusal) leftOut.set(path, refusal);
    if (refusal || !sha256) return [];
    taken.set(to, path);
    const lacksConversion = /\.(fbx|bvh)$/i.test(to) && !files.has(`${to}.glb`);
    if (sha256 === files.get(to)?.sha256 && !lacksConversion) return [];
    return [{ op: "put", path: to, sha256, ifRevision: files.get(to)?.revision ?? 0, allowSecret }];
  });
}

/** Returns how many went in. Those that were refused only because they can't be read are added to `unreadable`. */
async function commit(changes: Change[], leftOut: LeftOut, unreadable = new Set<string>()): Promise<number> {
  if (changes.length === 0) return 0;
  try {
    const message = `Import ${changes.length === 1 ? changes[0]?.path : count(changes.length, "file")}`;
    await api.POST("/api/v1/projects/{project}/commits", { ...inProject(), body: { message, changes } });
    return changes.length;
  } catch (fault) {
    const diagnostics = isRefusal(fault, "invalid-document") ? (fault.problem.diagnostics ?? []) : [];
    for (const { path = "", severity, code, line, message } of diagnostics) {
      if (severity !== "error" || leftOut.has(path)) continue;
      leftOut.set(
        path,
        code === "secret" || (code === "unreadable" && line === 1) ? message : `Line ${line}: ${message}`,
      );
      if (code === "unreadable") unreadable.add(path);
    }
    // These refusals start with the path of the file at fault.
    if (isRefusal(fault, "path-clash") || isRefusal(fault, "locked"))
      for (const { path } of changes)
        if (messageOf(fault).startsWith(`"${path}" `)) leftOut.set(path, messageOf(fault));
    const rest = changes.filter(({ path }) => !leftOut.has(path));
    if (rest.length === changes.length) throw fault;
    return commit(rest, leftOut, unreadable);
  }
}

function confirmReplacing(paths: string[]): Promise<boolean> {
  const text = (
    <>
      {paths.slice(0, 12).map((path) => (
        <code key={path}>{path}</code>
      ))}
      <p className="dim">History keeps what they hold now.</p>
    </>
  );
  return ask({ title: `Replace ${count(paths.length, "file")}?`, text, action: "Replace" });
}

/** Files with one reason are listed together, as an ignored folder may hold thousands. */
function listLeftOut(leftOut: LeftOut): ReactNode {
  const byReason = new Map<string, string[]>();
  for (const [path, reason] of leftOut) byReason.get(reason)?.push(path) ?? byReason.set(reason, [path]);
  return [...byReason].map(([reason, paths]) => (
    <p key={reason}>
      <code>{paths.sort().slice(0, MOST_NAMED).join(", ")}</code>
      {paths.length > MOST_NAMED && ` and ${paths.length - MOST_NAMED} more`}
      <br />
      <span className="error">{reason}</span>
    </p>
  ));
}

export async function importFiles(picked: Picked, leftOut: LeftOut = new Map()): Promise<void> {
  const unreadable = new Set<string>();
  const changes = picked.size > 0 ? await stageWanted(picked, leftOut) : [];
  const replaced = changes.filter(({ ifRevision }) => ifRevision).map(({ path }) => path);
  if (replaced.length > 0 && !(await confirmReplacing(replaced.sort()))) return;
  const added = await commit(changes, leftOut, unreadable);
  await loadFiles();
  const [first = ""] = picked.keys();
  if (picked.size === 1 && useProject.getState().files.get(first)?.kind) go(fileTab(first));
  if (leftOut.size === 0) return tell(added ? `Imported ${count(added, "file")}.` : "There was nothing new in that.");
  const confirmed = changes
    .filter(({ path }) => unreadable.has(path))
    .map((change) => ({ ...change, allowUnreadable: true }));
  const replaceAnyway = {
    action: `Replace with ${count(confirmed.length, "unreadable file")}`,
    submit: () => commit(confirmed, new Map()).then(loadFiles),
  };
  await ask({
    title: `Imported ${count(added, "file")}, and left out ${leftOut.size}`,
    text: listLeftOut(leftOut),
    ...(confirmed.length > 0 && replaceAnyway),
  });
}

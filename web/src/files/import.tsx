// Adds files to the project in one commit. Those that the server refuses are left out and listed.
// The browser's own SHA-256 is missing on a plain http address, and can't take a file in pieces.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { api, isRefusal, Refusal, type Schemas, UNREACHABLE } from "../api/client";
import { inParallel, withProgress } from "../project/progress";
import { inProject, loadFiles, projectUrl, useProject } from "../project/project";
import { fileTab, go } from "../session/route";
import { messageOf, tell } from "../ui/attempt";
import { ask } from "../ui/Dialog";
import { count } from "../ui/format";
import type { Picked } from "./pick";

type Change = Schemas["NewChange"];
/** Why each was left out, by path. */
type LeftOut = Map<string, string>;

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
    upload.open("PUT", projectUrl(`blobs/${hash}`));
    upload.send(file);
  });
}

async function stageAll(picked: Picked, leftOut: LeftOut): Promise<Change[]> {
  const { files } = useProject.getState();
  const changes: Change[] = [];
  const total = [...picked.values()].reduce((sum, { size }) => sum + size, 0);
  await withProgress(`Importing ${count(picked.size, "file")}`, 2 * total, (advance) =>
    inParallel([...picked], async ([path, file]) => {
      try {
        const hash = await hashOf(file, advance);
        if (hash === files.get(path)?.sha256) return advance(file.size);
        await stage(file, hash, advance);
        changes.push({ op: "put", path, sha256: hash, ifRevision: files.get(path)?.revision ?? 0 });
      } catch (fault) {
        leftOut.set(path, messageOf(fault));
      }
    }),
  );
  return changes;
}

/** Returns how many went in. */
async function commit(changes: Change[], leftOut: LeftOut): Promise<number> {
  if (changes.length === 0) return 0;
  try {
    const message = `Import ${changes.length === 1 ? changes[0]?.path : count(changes.length, "file")}`;
    await api.POST("/api/v1/projects/{project}/commits", { ...inProject(), body: { message, changes } });
    return changes.length;
  } catch (fault) {
    const diagnostics = isRefusal(fault, "invalid-document") ? (fault.problem.diagnostics ?? []) : [];
    for (const { path = "", severity, line, message } of diagnostics)
      if (severity === "error" && !leftOut.has(path)) leftOut.set(path, `Line ${line}: ${message}`);
    const rest = changes.filter(({ path }) => !leftOut.has(path));
    if (rest.length === changes.length) throw fault;
    return commit(rest, leftOut);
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

export async function importFiles(picked: Picked): Promise<void> {
  const leftOut: LeftOut = new Map();
  const changes = await stageAll(picked, leftOut);
  const replaced = changes.filter(({ ifRevision }) => ifRevision).map(({ path }) => path);
  if (replaced.length > 0 && !(await confirmReplacing(replaced.sort()))) return;
  const added = await commit(changes, leftOut);
  await loadFiles();
  const [first = ""] = picked.keys();
  if (picked.size === 1 && useProject.getState().files.get(first)?.kind) go(fileTab(first));
  if (leftOut.size === 0) return tell(added ? `Imported ${count(added, "file")}.` : "There was nothing new in that.");
  const text = [...leftOut].map(([path, reason]) => (
    <p key={path}>
      <code>{path}</code>
      <br />
      <span className="error">{reason}</span>
    </p>
  ));
  await ask({ title: `Imported ${count(added, "file")}, and left out ${leftOut.size}`, text });
}

import { Zip, ZipPassThrough } from "fflate";
import { request } from "../api/client";
import { nameOf } from "../project/paths";
import { inParallel, withProgress } from "../project/progress";
import { fileUrl, useProject } from "../project/project";
import { saveAs } from "../ui/save-as";

const UNIX = 3;
const PLAIN_FILE_MODE = 0o100644;

/** Downloads a file as it is saved; or a folder, "" for the project, as a zip file of one commit. */
export async function download(path: string): Promise<void> {
  const { id, seq, files } = useProject.getState();
  if (files.has(path)) return saveAs(nameOf(path), fileUrl(path));

  const prefix = path && `${path}/`;
  const wanted = [...files.values()].filter((file) => file.path.startsWith(prefix));
  const pieces: Blob[] = [];
  const zip = new Zip((fault, piece) => {
    if (fault) throw fault;
    pieces.push(new Blob([piece as Uint8Array<ArrayBuffer>]));
  });
  const total = wanted.reduce((sum, { size }) => sum + size, 0);
  if (wanted.length > 0xffff || total > 0xf0000000)
    throw new Error("This is too much for a zip file. Use backlot pull.");
  await withProgress("Downloading", total, (advance) =>
    inParallel(wanted, async (file) => {
      const bytes = await (await request(fileUrl(file.path, { at: seq }))).arrayBuffer();
      const entry = new ZipPassThrough(file.path.slice(prefix.length));
      // In an entry from MS-DOS, the default, unzip ignores that the name is marked as UTF-8.
      Object.assign(entry, { os: UNIX, attrs: PLAIN_FILE_MODE << 16 });
      zip.add(entry);
      entry.push(new Uint8Array(bytes), true);
      advance(file.size);
    }),
  );
  zip.end();
  saveAs(`${nameOf(path) || id}.zip`, new Blob(pieces, { type: "application/zip" }));
}

// Gives a file its first schema. The project's settings tie the two together, so the file keeps its bytes.
import { asObject, below, parse } from "../../document/json";
import { useDirtyPaths } from "../../document/open";
import type { Operation } from "../../document/patch";
import { askUnsaved, commitFiles, type UnsavedFile } from "../../document/requests";
import { folderOf, joinPath, stemOf } from "../../project/paths";
import { loadFiles, readText, useProject } from "../../project/project";
import { fileTab, go } from "../../session/route";
import { tell } from "../../ui/attempt";
import { ask } from "../../ui/Dialog";
import { inferSchema } from "./infer";

const SETTINGS = "backlot.json";
const NEW_SETTINGS = '{\n  "schemaVersion": "1.0"\n}\n';

/** A pattern of .gitignore that matches this path alone. */
const patternOf = (path: string): string =>
  `${/^[!#]|^[^/]*$/.test(path) ? "/" : ""}${path.replace(/[*?[\\]/g, "\\$&")}`;

async function settingsWith(path: string, schemaPath: string): Promise<UnsavedFile> {
  const { files, seq } = useProject.getState();
  const ifRevision = files.get(SETTINGS)?.revision ?? 0;
  const text = ifRevision ? await readText(SETTINGS, seq, "settings") : NEW_SETTINGS;
  const patch: Operation[] = asObject(parse(text)).schemas
    ? [{ op: "add", path: below("/schemas", patternOf(path)), value: schemaPath }]
    : [{ op: "add", path: "/schemas", value: { [patternOf(path)]: schemaPath } }];
  const { texts } = await askUnsaved(SETTINGS, [{ path: SETTINGS, text, patch }]);
  return { path: SETTINGS, text: texts[SETTINGS] as string, ifRevision };
}

export function askToMakeSchema(path: string): Promise<boolean> {
  const value = joinPath(folderOf(path), `${stemOf(path)}.schema.json`);
  const hint = `It starts with the types that the file has. ${SETTINGS} will name it, and the file stays as it is.`;
  return ask({
    title: `Make a schema from ${path}`,
    fields: [{ name: "to", label: "The schema's path", value, isRequired: true, hint }],
    action: "Make it",
    async submit({ to = "" }) {
      const { files, seq } = useProject.getState();
      if (useDirtyPaths.getState().includes(path)) throw new Error(`Save ${path} first, or discard its changes.`);
      if (files.has(to)) throw new Error(`There is a file ${to} already.`);
      const root = parse(await readText(path, seq, files.get(path)?.kind ?? null));
      if (root === undefined) throw new Error(`Mend the JSON of ${path} first.`);
      const schema = { path: to, text: `${JSON.stringify(inferSchema(root), null, 2)}\n`, ifRevision: 0 };
      await commitFiles(to, [schema, await settingsWith(path, to)], { message: `Make a schema from ${path}` });
      await loadFiles();
      go(fileTab(path));
      tell(`Made ${to}. Add choices, ranges and descriptions to it.`, "good");
    },
  });
}

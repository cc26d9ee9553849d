// The dialog that cuts a release or a hotfix. It is of the commit that was newest when it opened.
import { type ReactNode, useState } from "react";
import { api, body, everyItem, type Schemas } from "../api/client";
import { inProject, useProject } from "../project/project";
import { ask } from "../ui/Dialog";
import { matcher } from "../ui/search";
import { Shipment } from "./Shipment";

const MOST_SHOWN = 200;
const VERBS = { add: "added", remove: "deleted" };

interface PickerProps {
  files: Schemas["FileDiff"][];
  flagged: string[];
  /** The picker keeps it up to date. */
  picked: Set<string>;
  base?: string;
  at: number;
}

function Picker({ files, flagged, picked, base, at }: PickerProps): ReactNode {
  const [paths, setPaths] = useState<string[]>([]);
  const [search, setSearch] = useState("");
  const matches = matcher(search);
  const found = files.filter(({ path }) => matches(path) || picked.has(path));
  return (
    <fieldset className="stack hotfix-files">
      <legend>Files to replace</legend>
      <input
        type="search"
        aria-label="Search the files that differ"
        placeholder="Search the files that differ"
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      <div className="scroll">
        {found.slice(0, MOST_SHOWN).map(({ path, op, summary }) => (
          <label key={path} className="row">
            <input
              type="checkbox"
              disabled={flagged.includes(path)}
              defaultChecked={picked.has(path)}
              onChange={({ target }) => {
                if (target.checked) picked.add(path);
                else picked.delete(path);
                setPaths([...picked]);
              }}
            />
            <span className="clip grow" title={path}>
              {path}
            </span>
            {flagged.includes(path) ? (
              <span className="warning">saved with errors</span>
            ) : (
              <span className="dim">{op === "change" ? summary : VERBS[op]}</span>
            )}
          </label>
        ))}
      </div>
      {found.length > MOST_SHOWN && (
        <p className="dim">{found.length - MOST_SHOWN} more differ. Search to narrow them.</p>
      )}
      {paths.length > 0 && <Shipment release={{ at, base, paths }} />}
    </fieldset>
  );
}

const skipped = (paths: string[]): ReactNode => (
  <p className="warning">
    Saved with errors, so only the last good revision is taken, if there is one: {paths.slice(0, 20).join(", ")}
    {paths.length > 20 && ` and ${paths.length - 20} more`}.
  </p>
);

/** With `base` it is a hotfix of that release. */
export async function cutRelease(base?: string): Promise<boolean> {
  const { seq, files } = useProject.getState();
  const flagged = [...files.values()].flatMap(({ path, draft }) => (draft ? path : []));
  const picked = new Set<string>();
  const differing =
    base &&
    (await everyItem((query) =>
      api.GET("/api/v1/projects/{project}/diff", inProject({}, { ...query, from: base, to: `${seq}` })),
    ));
  const title = base ? `Hotfix of ${base} from commit ${seq}` : `Release of commit ${seq}`;
  if (differing && differing.length === 0) return ask({ title, text: <p>No file differs from {base}.</p> });
  return ask({
    title,
    text: differing ? (
      <Picker files={differing} at={seq} {...{ flagged, picked, base }} />
    ) : (
      <>
        {flagged.length > 0 && skipped(flagged)}
        <Shipment release={{ at: seq }} />
      </>
    ),
    fields: [
      { name: "name", label: "Name", isRequired: true, hint: "Such as v1.2." },
      { name: "notes", label: "Notes" },
    ],
    action: "Cut",
    async submit({ name = "", notes }) {
      if (base && picked.size === 0) throw new Error("Pick the files to replace.");
      const { skippedDrafts = [] } = await body(
        api.POST("/api/v1/projects/{project}/releases", {
          ...inProject(),
          body: { name, notes, at: seq, base, paths: base ? [...picked] : undefined },
        }),
      );
      // A picked document takes its side file along, which may be flagged.
      if (base && skippedDrafts.length > 0)
        void ask({ title: `${name} lacks some edits`, text: skipped(skippedDrafts) });
    },
  });
}

import type { ReactNode } from "react";
import { api, body, type Schemas } from "../api/client";
import { FileLink } from "../files/FileLink";
import { inProject } from "../project/project";
import { Loaded, useLoad } from "../ui/Loaded";

const MARKS = { add: ["+", "good"], remove: ["−", "error"], change: ["~", "warning"], reorder: ["↕", "info"] };
const VERBS = { add: "added", remove: "deleted", change: "changed" };

interface DifferencesProps {
  from?: string;
  to: string;
  /** Only these files. */
  paths?: string[];
  actions?: (file: Schemas["FileDiff"]) => ReactNode;
}

/** What differs between two commits, releases or channels, in words. */
export function Differences({ from, to, paths, actions }: DifferencesProps): ReactNode {
  const page = useLoad(async () => {
    const pages = await Promise.all(
      (paths ?? [undefined]).map((path) =>
        body(api.GET("/api/v1/projects/{project}/diff", inProject({}, { from, to, path }))),
      ),
    );
    return { items: pages.flatMap(({ items }) => items), next: pages[0]?.next };
  }, [from, to, JSON.stringify(paths)]);
  return <Loaded load={page}>{({ items, next }) => <FileDiffs {...{ items, next, actions }} />}</Loaded>;
}

interface FileDiffsProps extends Pick<DifferencesProps, "actions"> {
  items: Schemas["FileDiff"][];
  next?: string | null;
  /** Where the links lead, if not to the page's own. */
  branch?: string;
  below?: (file: Schemas["FileDiff"]) => ReactNode;
}

export function FileDiffs({ items, next, actions, branch, below }: FileDiffsProps): ReactNode {
  return (
    <>
      {items.length === 0 && <p className="dim">Nothing differs.</p>}
      {items.map((file) => (
        <div key={file.path} className="card">
          <div className="row">
            <FileLink path={file.path} branch={branch} />
            <span className="dim grow">{file.op === "change" ? file.summary : VERBS[file.op]}</span>
            {actions?.(file)}
          </div>
          {file.differences.length > 0 && (
            <ul className="differences">
              {file.differences.map(({ op, pointer, text, cosmetic }) => (
                <li key={op + pointer} className={cosmetic ? "dim" : ""}>
                  <b className={MARKS[op][1]}>{MARKS[op][0]}</b> {text}
                </li>
              ))}
            </ul>
          )}
          {below?.(file)}
        </div>
      ))}
      {next && <p className="dim">More files differ than these.</p>}
    </>
  );
}

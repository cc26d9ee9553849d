import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { folderOf, nameOf } from "../project/paths";
import { useProject } from "../project/project";
import { when } from "../ui/format";
import { Presence } from "./Presence";

/** The start of a file's toolbar: its path, its lock, and who else has it open. */
export function FileHeading({ path }: { path: string }): ReactNode {
  const lock = useProject(({ locks }) => locks.find((each) => each.path === path));
  return (
    <div className="row grow file-heading">
      <h1 className="clip" title={path}>
        <span className="dim">{folderOf(path) && `${folderOf(path)}/`}</span>
        {nameOf(path)}
      </h1>
      {lock && (
        <span className="badge warning" title={`Expires ${when(lock.expires)}. ${lock.note}`}>
          <Lock aria-hidden /> Locked by {lock.owner}
        </span>
      )}
      <Presence path={path} />
    </div>
  );
}

import type { ReactNode } from "react";
import { lookOf } from "../editors/kinds";
import { useProject } from "../project/project";
import { fileTab, hrefOf } from "../session/route";

export function FileIcon({ path }: { path: string }): ReactNode {
  const { icon: Icon, colour } = lookOf(
    path,
    useProject(({ files }) => files.get(path)?.kind),
  );
  return <Icon color={colour} aria-hidden />;
}

/** `show` points to a value in it. `branch` is for a file on another than the page's. */
export function FileLink({ path, show, branch }: { path: string; show?: string; branch?: string }): ReactNode {
  return (
    <a className="file-link" href={hrefOf(fileTab(path), show ? { show } : {}, branch)}>
      <FileIcon path={path} /> {path}
    </a>
  );
}

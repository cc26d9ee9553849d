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

/** `show` points to a value in it. */
export function FileLink({ path, show }: { path: string; show?: string }): ReactNode {
  return (
    <a className="file-link" href={hrefOf(fileTab(path), show ? { show } : {})}>
      <FileIcon path={path} /> {path}
    </a>
  );
}

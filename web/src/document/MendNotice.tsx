// Says when the format's own game would refuse the file, and mends that.
import type { ReactNode } from "react";
import { api, type Schemas } from "../api/client";
import { stemOf } from "../project/paths";
import { inProject, useMayWrite } from "../project/project";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import type { Document } from "./Document";
import { useDocument, useDocumentState } from "./hooks";

/** With unsaved work it is one more edit. Otherwise it is saved at once, since a new encoding is no edit to the text. */
async function mend(document: Document): Promise<void> {
  if (document.state.isDirty) return document.callEdit({ method: "PATCH", route: "mend" });
  const { path, kind } = document;
  await api.PATCH(
    "/api/v1/projects/{project}/{kind}/{name}/mend",
    inProject({ kind: kind as Schemas["Kind"], name: stemOf(path) }, { path }),
  );
}

export function MendNotice(): ReactNode {
  const document = useDocument();
  const reason = useDocumentState(({ diagnostics }) => diagnostics.find(({ stopsGame }) => stopsGame)?.message);
  const mayWrite = useMayWrite();
  if (!reason) return null;
  return (
    <Notice tone="warning" actions={mayWrite && <Button onClick={() => mend(document)}>Mend</Button>}>
      {reason}
    </Notice>
  );
}

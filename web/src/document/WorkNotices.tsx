import type { ReactNode } from "react";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { ClashDialog } from "./ClashDialog";
import { useDocument, useDocumentState } from "./hooks";

/** What stands between the document's unsaved work and a save. */
export function WorkNotices(): ReactNode {
  const document = useDocument();
  const clash = useDocumentState((state) => state.clash);
  const isKept = useDocumentState((state) => state.isKept);
  const fault = useDocumentState((state) => state.fault);
  return (
    <>
      {clash && (
        <Notice tone="warning" actions={<Button onClick={() => document.showClash(true)}>Choose…</Button>}>
          Someone else's commit clashes with your unsaved edits.
        </Notice>
      )}
      {clash?.isShown && (
        <ClashDialog
          title="Someone else changed the same values"
          sides={{ mine: "Yours", theirs: "Theirs" }}
          conflicts={clash.conflicts}
          settle={(choices) => document.settle(choices)}
          close={() => document.showClash(false)}
        />
      )}
      {!isKept && (
        <Notice tone="warning">
          This browser can't keep your edits: it is full, or has another window's edits to this file. Save before you
          leave.
        </Notice>
      )}
      {fault && (
        <Notice tone="warning" actions={<Button onClick={() => document.follow()}>Try again</Button>}>
          This is behind the newest commit. {fault}
        </Notice>
      )}
    </>
  );
}

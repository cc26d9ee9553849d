// What the user can do with any open document.
import { api, everyItem, isRefusal } from "../api/client";
import { inProject } from "../project/project";
import { ownName } from "../session/session";
import { tell } from "../ui/attempt";
import { ask } from "../ui/Dialog";
import type { Document } from "./Document";
import { dropDraft } from "./drafts";
import { Findings } from "./fields";

export async function save(document: Document): Promise<void> {
  try {
    await document.save();
  } catch (fault) {
    if (isRefusal(fault, "unreachable"))
      throw new Error("The server can't be reached. Your work is kept in this browser.");
    if (!isRefusal(fault, "invalid-document")) throw fault;
    const errors = (fault.problem.diagnostics ?? []).filter(({ severity }) => severity === "error");
    const isPlain = errors.every(({ code }) => code === "unreadable");
    await ask({
      title: "This has errors",
      text: (
        <>
          <Findings diagnostics={errors.slice(0, 6)} />
          <p>You can save it flagged. Games then keep the last good revision, and no release takes it.</p>
        </>
      ),
      fields: isPlain
        ? [{ name: "isMeant", type: "checkbox", label: "My game reads it as it is, so don't flag it" }]
        : [],
      action: isPlain ? "Save anyway" : "Save flagged",
      submit: ({ isMeant }) => document.save({ allowsErrors: true, allowsUnreadable: isMeant ? true : undefined }),
    });
  }
}

export function saveWithMessage(document: Document): Promise<boolean> {
  return ask({
    title: "Save with a message",
    fields: [{ name: "message", label: "Message", isRequired: true }],
    action: "Save",
    submit: ({ message }) => document.save({ message }),
  });
}

export async function putAside(document: Document): Promise<void> {
  const members = await everyItem((query) => api.GET("/api/v1/projects/{project}/members", inProject({}, query)));
  const owners = [...new Set([ownName(), ...members.map(({ name }) => name)])];
  await ask({
    title: "Put aside as a draft",
    text: <p className="dim">A draft stays on the server, outside history, and reaches no game.</p>,
    fields: [
      { name: "owner", label: "For", options: owners },
      { name: "note", label: "Note" },
    ],
    action: "Put aside",
    async submit({ owner, note }) {
      const { path, state, draft } = document;
      const side = (await document.unsavedFiles(state)).find((file) => file.path !== path);
      await api.POST("/api/v1/projects/{project}/drafts", {
        ...inProject(),
        body: {
          path,
          text: await document.textOf("main", state.work.main),
          baseRevision: state.work.main.revision,
          side: side && { text: side.text, baseRevision: side.ifRevision },
          owner,
          note,
        },
      });
      if (draft) await dropDraft(draft);
      document.revert();
      tell("It is under Drafts.");
    },
  });
}

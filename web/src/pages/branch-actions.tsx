// Making, updating, merging and deleting branches, with the questions that each may ask.
import type { ReactNode } from "react";
import { createRoot } from "react-dom/client";
import { api, body, isRefusal, type Schemas } from "../api/client";
import { ClashDialog, type Side } from "../document/ClashDialog";
import { carryWorkTo, movableWork } from "../document/carry";
import { loadBranches, storageName } from "../project/branches";
import { unlessInUse } from "../project/in-use";
import { inProject, useProject } from "../project/project";
import { hrefOnBranch, MAIN } from "../session/route";
import { tell } from "../ui/attempt";
import { ask } from "../ui/Dialog";
import type { FormField } from "../ui/Form";
import { count } from "../ui/format";
import { FileDiffs } from "./Differences";

export function askToCreate(): Promise<boolean> {
  const here = useProject.getState().branch;
  const unsaved = movableWork().length;
  const fields: FormField[] = [{ name: "name", label: "Name", isRequired: true, hint: "Such as heavier-axe." }];
  if (here !== MAIN) fields.push({ name: "from", label: "Start from", options: [MAIN, here] });
  if (unsaved)
    fields.push({
      name: "carry",
      label: `Take my unsaved work on ${count(unsaved, "file")} along`,
      type: "checkbox",
      value: "on",
    });
  return ask({
    title: "New branch",
    text: <p className="dim">What you save there reaches only the people and the games that are on it.</p>,
    fields,
    action: "Create",
    async submit({ name = "", from = MAIN, carry }) {
      if (carry && from !== here) throw new Error(`Your unsaved work can go along only to a branch of ${here}.`);
      await api.POST("/api/v1/projects/{project}/branches", { ...inProject(), body: { name, from } });
      if (carry) carryWorkTo(name);
      location.assign(hrefOnBranch(name));
    },
  });
}

/** Resolves to a side for each conflict, or to undefined when the user leaves it for later. */
function askForSides(conflicts: Schemas["MergeConflict"][]): Promise<Record<string, Side> | undefined> {
  const root = createRoot(document.createElement("div"));
  const labelled = conflicts.map((each) => ({ ...each, label: [each.path, each.label].filter(Boolean).join(": ") }));
  return new Promise<Record<string, Side> | undefined>((resolve) =>
    root.render(
      <ClashDialog
        title="Main has changed the same values"
        sides={{ mine: "Branch", theirs: "Main" }}
        conflicts={labelled}
        settle={resolve}
        close={() => resolve(undefined)}
      />,
    ),
  ).finally(() => root.unmount());
}

type Send = (query: { resolve?: string; force?: boolean }) => Promise<{ data?: Schemas["CommitResult"] }>;

/** Asks about each clash until none is left. Resolves to how many files changed, or to undefined if it was given up. */
async function mergeSettling(send: Send, choices: Record<string, Side> = {}): Promise<number | undefined> {
  const resolve =
    Object.entries(choices)
      .map(([id, side]) => `${id}:${side}`)
      .join() || undefined;
  let changed: number | undefined;
  try {
    await unlessInUse("Merge anyway", async (force) => {
      changed = (await body(send({ resolve, force }))).changes.filter((change) => change.changed).length;
    });
    return changed;
  } catch (fault) {
    if (!isRefusal(fault, "merge-conflict")) throw fault;
    const more = await askForSides(fault.problem.conflicts ?? []);
    return more && mergeSettling(send, { ...choices, ...more });
  }
}

export async function update(branch: string): Promise<void> {
  const changed = await mergeSettling((query) =>
    api.POST("/api/v1/projects/{project}/branches/{branch}/update", inProject({ branch }, query)),
  );
  if (changed !== undefined)
    tell(changed ? `Took main's changes to ${count(changed, "file")}.` : `${branch} is up to date with main.`);
}

export const readChanges = (branch: string): Promise<Schemas["BranchChanges"]> =>
  body(api.GET("/api/v1/projects/{project}/branches/{branch}/changes", inProject({ branch })));

export function Changes({ changes: { items, next, conflicts } }: { changes: Schemas["BranchChanges"] }): ReactNode {
  const clashing = [...new Set(conflicts.map(({ path }) => path))];
  return (
    <>
      {clashing.length > 0 && (
        <p className="warning">
          Main has changed the same values in {clashing.join(", ")}. You choose between them as you merge.
        </p>
      )}
      {(items.length > 0 || clashing.length === 0) && <FileDiffs items={items} next={next} />}
    </>
  );
}

/** It merges what it showed, and nothing that was saved since. */
export async function askToMerge(branch: string): Promise<void> {
  const changes = await readChanges(branch);
  const unsaved = movableWork(storageName(branch)).length;
  let message: string | undefined;
  const isWanted = await ask({
    title: `Merge ${branch} into main`,
    isWide: true,
    text: (
      <>
        {unsaved > 0 && <p className="warning">Your unsaved work on {count(unsaved, "file")} is not part of this.</p>}
        <Changes changes={changes} />
      </>
    ),
    fields: [{ name: "message", label: "Message", value: `Merge ${branch} into main` }],
    action: "Merge",
    submit: (values) => {
      message = values.message || undefined;
    },
  });
  if (!isWanted) return;
  const changed = await mergeSettling((query) =>
    api.POST(
      "/api/v1/projects/{project}/branches/{branch}/merge",
      inProject({ branch }, { ...query, message, head: changes.head }),
    ),
  );
  if (changed !== undefined) tell(`Merged ${branch} into main, changing ${count(changed, "file")}.`);
}

export async function askToDelete(branch: string): Promise<void> {
  const route = "/api/v1/projects/{project}/branches/{branch}";
  const { ahead = 0 } = await body(api.GET(route, inProject({ branch })));
  const drafts = await body(api.GET("/api/v1/projects/{project}/drafts", inProject({}, { branch, known: undefined })));
  const unsaved = movableWork(storageName(branch)).length;
  const losses = [
    ahead && `changes to ${count(ahead, "file")} that main lacks`,
    drafts.items.length && count(drafts.items.length, "draft"),
    unsaved && `your unsaved work on ${count(unsaved, "file")}`,
  ].filter(Boolean);
  await ask({
    title: `Delete ${branch}?`,
    text: <p>{losses.length ? `This loses ${losses.join(", and ")}.` : "Main has all of its changes."}</p>,
    action: "Delete",
    isDangerous: true,
    async submit() {
      await api.DELETE(route, inProject({ branch }, { force: ahead + drafts.items.length > 0 || undefined }));
      if (branch === useProject.getState().branch) location.assign(hrefOnBranch(MAIN));
      else await loadBranches();
    },
  });
}

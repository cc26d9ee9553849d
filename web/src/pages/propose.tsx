import { api, body, everyItem } from "../api/client";
import { movableWork } from "../document/carry";
import { loadBranches, useBranches } from "../project/branches";
import { inProject, useProject } from "../project/project";
import { go, MAIN } from "../session/route";
import { ask } from "../ui/Dialog";
import type { FormField } from "../ui/Form";
import { count } from "../ui/format";

export const wordingFields = (title?: string, description?: string): FormField[] => [
  { name: "title", label: "Title", value: title, isRequired: true },
  { name: "description", label: "Description", value: description, type: "lines" },
];

/** A branch that has an open proposal goes to that. With no `only`, the user picks the branch. */
export async function askToPropose(only?: string): Promise<unknown> {
  const route = "/api/v1/projects/{project}/proposals";
  const [open] = await Promise.all([
    everyItem((query) => api.GET(route, inProject({}, { ...query, state: "open" }))),
    loadBranches(),
  ]);
  const existing = open.find(({ branch }) => branch === only);
  if (existing) return go("proposals", { id: `${existing.id}` });
  const options = useBranches
    .getState()
    .map(({ name }) => name)
    .filter((name) => name !== MAIN && (!only || name === only) && !open.some(({ branch }) => branch === name));
  if (options.length === 0)
    return ask({
      title: "There is no branch to propose",
      text: <p>Make one in the top bar, and save your changes there.</p>,
    });
  const own = useProject.getState().branch;
  const unsaved = own === MAIN ? 0 : movableWork().length;
  return ask({
    title: "New proposal",
    text: unsaved > 0 && (
      <p className="warning">Your unsaved work on {count(unsaved, "file")} is not part of it until you save.</p>
    ),
    fields: [
      { name: "branch", label: "Branch", options, value: options.includes(own) ? own : undefined },
      ...wordingFields(),
    ],
    action: "Propose",
    async submit({ branch = "", title = "", description }) {
      const { id } = await body(api.POST(route, { ...inProject(), body: { branch, title, description } }));
      go("proposals", { id: `${id}` });
    },
  });
}

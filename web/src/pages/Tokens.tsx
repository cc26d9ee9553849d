import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { api, body, everyItem, type Schemas } from "../api/client";
import { useProject } from "../project/project";
import { useSession } from "../session/session";
import { Button } from "../ui/Button";
import { ask } from "../ui/Dialog";
import { when } from "../ui/format";
import { Loaded, useLoad } from "../ui/Loaded";
import { Page } from "../ui/Section";
import { Table } from "../ui/Table";
import { showSecret } from "./secret";

/** An administrator sees every token. Anyone else sees their personal tokens. */
type Route = "/api/v1/tokens" | "/api/v1/session/tokens";

const HEAD = { value: "head", label: "head: unreleased files, for the team's own builds" };

async function askToCreate(route: Route): Promise<boolean> {
  const path = { project: useProject.getState().id };
  const channels = await everyItem((query) =>
    api.GET("/api/v1/projects/{project}/channels", { params: { path, query } }),
  );
  return ask({
    title: "New token",
    fields: [
      { name: "name", label: "Name", isRequired: true },
      { name: "role", label: "Role", options: ["game", "editor", "viewer", "admin"] },
      { name: "project", label: "In", options: [path.project, { value: "", label: "Every project" }] },
      {
        name: "channel",
        label: "Channel",
        options: [{ value: "", label: "Choose one for a game" }, ...channels.map(({ name }) => name), HEAD],
        hint: "Whoever has a copy of the game can read all that is on its channel.",
      },
      { name: "branch", label: "Branch", hint: "For a game on head. Empty means main." },
      { name: "days", label: "Days until it expires", type: "number", hint: "Empty means never." },
    ],
    action: "Create",
    async submit({ name = "", role, project, channel, branch, days }) {
      const wanted = {
        name,
        role: role as Schemas["Role"],
        project: (role !== "admin" && project) || undefined,
        channel: (role === "game" && channel) || undefined,
        branch: branch || undefined,
        expiresIn: days ? Number(days) * 86_400 : undefined,
      };
      showSecret(`The token of ${name}`, "the token", (await body(api.POST(route, { body: wanted }))).token);
    },
  });
}

function askToRevoke(route: Route, { id, name }: Schemas["Token"]): Promise<boolean> {
  const submit = (): Promise<unknown> => api.DELETE(`${route}/{id}`, { params: { path: { id } } });
  return ask({
    title: `Revoke ${name}?`,
    text: <p>Whatever uses it is disconnected at once.</p>,
    action: "Revoke",
    isDangerous: true,
    submit,
  });
}

export default function Tokens(): ReactNode {
  const route: Route = useSession(({ identity }) => identity?.role === "admin")
    ? "/api/v1/tokens"
    : "/api/v1/session/tokens";
  const tokens = useLoad(() => everyItem((query) => api.GET(route, { params: { query } })), [route]);
  return (
    <Page
      title="Tokens"
      text="For games, the command line and other programs."
      actions={
        <Button look="primary" icon={Plus} onClick={() => askToCreate(route).then(tokens.reload)}>
          New token
        </Button>
      }
    >
      <Loaded load={tokens}>
        {(items) => (
          <Table
            label="Tokens"
            items={items}
            keyOf={({ id }) => id}
            columns={{
              name: ({ name, person }) => <strong>{person ? `${name} (${person})` : name}</strong>,
              role: ({ role }) => role,
              project: ({ project }) => project ?? "All",
              channel: ({ channel, branch, warning }) => (
                <>
                  {branch ? `${channel} of ${branch}` : channel}
                  {warning && <p className="warning">{warning} Replace it before a game ships with it.</p>}
                </>
              ),
              created: ({ created }) => when(created),
              expires: ({ expires }) => (expires ? when(expires) : "Never"),
            }}
            actions={(token) => <Button onClick={() => askToRevoke(route, token).then(tokens.reload)}>Revoke</Button>}
            empty="There are none."
          />
        )}
      </Loaded>
    </Page>
  );
}

import { KeyRound, Trash2, UserPlus } from "lucide-react";
import type { ReactNode } from "react";
import { api, body, everyItem, type Schemas } from "../api/client";
import { inProject, useProject } from "../project/project";
import { useSession } from "../session/session";
import { attempt } from "../ui/attempt";
import { Button } from "../ui/Button";
import { ask } from "../ui/Dialog";
import { when } from "../ui/format";
import { Loaded, useLoad } from "../ui/Loaded";
import { Page } from "../ui/Section";
import { Table } from "../ui/Table";
import { showSecret } from "./secret";

type Role = Schemas["PersonRole"];
const ROLES: Role[] = ["editor", "viewer", "admin"];

async function invite(invitation: Schemas["NewInvitation"]): Promise<void> {
  const { link = "" } = await body(api.POST("/api/v1/invitations", { body: invitation }));
  showSecret("Send them this link", "the link", new URL(link, location.href).href);
}

function askToInvite(): Promise<boolean> {
  const { id } = useProject.getState();
  return ask({
    title: "Invite someone",
    fields: [
      { name: "note", label: "Who it is for" },
      { name: "role", label: "Role", options: ROLES },
      { name: "project", label: "In", options: [id, { value: "", label: "Every project" }] },
    ],
    action: "Make a link",
    submit: ({ note, role, project }) => invite({ note, role: role as Role, project: project || undefined }),
  });
}

function askToRemove(name: string): Promise<boolean> {
  const text = <p>Their sessions and tokens end at once. Their commits keep their name.</p>;
  const submit = (): Promise<unknown> => api.DELETE("/api/v1/people/{name}", { params: { path: { name } } });
  return ask({ title: `Remove ${name}?`, text, action: "Remove", isDangerous: true, submit });
}

function setRoleHere(name: string, role: Role | null): Promise<unknown> {
  const route = "/api/v1/projects/{project}/members/{name}";
  return role ? api.PUT(route, { ...inProject({ name }), body: { role } }) : api.DELETE(route, inProject({ name }));
}

interface RoleChoiceProps {
  label: string;
  role?: Role | null;
  none: string;
  set: (role: Role | null) => Promise<unknown>;
}

function RoleChoice({ label, role, none, set }: RoleChoiceProps): ReactNode {
  return (
    <select
      aria-label={label}
      value={role ?? ""}
      onChange={({ target }) => attempt(() => set((target.value as Role) || null))}
    >
      <option value="">{none}</option>
      {ROLES.map((each) => (
        <option key={each}>{each}</option>
      ))}
    </select>
  );
}

function Members(): ReactNode {
  const members = useLoad(
    () => everyItem((query) => api.GET("/api/v1/projects/{project}/members", inProject({}, query))),
    [],
  );
  const runsProject = useProject(({ role }) => role === "admin");
  const roleOf = ({ name, role }: Schemas["Member"]): ReactNode =>
    runsProject ? (
      <RoleChoice
        label={`Role of ${name}`}
        role={role}
        none="None of their own"
        set={(next) => setRoleHere(name, next).then(members.reload)}
      />
    ) : (
      role
    );
  return (
    <Page title="People" text="Who may use this project. An administrator of the server can invite more.">
      <Loaded load={members}>
        {(items) => (
          <Table
            label="People"
            items={items}
            keyOf={({ name }) => name}
            columns={{ name: ({ name }) => name, role: roleOf }}
            empty="Nobody has an account yet."
          />
        )}
      </Loaded>
    </Page>
  );
}

function Accounts(): ReactNode {
  const id = useProject((project) => project.id);
  const lists = useLoad(
    () =>
      Promise.all([
        everyItem((query) => api.GET("/api/v1/people", { params: { query } })),
        everyItem((query) => api.GET("/api/v1/invitations", { params: { query } })),
      ]),
    [],
  );
  const setRole = (name: string, role: Role | null): Promise<void> =>
    api.PATCH("/api/v1/people/{name}", { params: { path: { name } }, body: { role } }).then(lists.reload);
  return (
    <Page
      title="People"
      text="An editor changes files and controls games. A viewer only looks."
      actions={
        <Button look="primary" icon={UserPlus} onClick={() => askToInvite().then(lists.reload)}>
          Invite
        </Button>
      }
    >
      <Loaded load={lists}>
        {([people, invitations]) => (
          <>
            <Table
              label="People"
              items={people}
              keyOf={({ name }) => name}
              columns={{
                name: ({ name }) => <strong>{name}</strong>,
                [`in ${id}`]: ({ name, projects }) => (
                  <RoleChoice
                    label={`Role of ${name} here`}
                    role={projects[id]}
                    none="As everywhere"
                    set={(role) => setRoleHere(name, role).then(lists.reload)}
                  />
                ),
                everywhere: ({ name, role }) => (
                  <RoleChoice
                    label={`Role of ${name} everywhere`}
                    role={role}
                    none="No access"
                    set={(next) => setRole(name, next)}
                  />
                ),
                "last signed in": ({ lastSignIn }) => when(lastSignIn),
              }}
              actions={({ name }) => (
                <>
                  <Button
                    icon={KeyRound}
                    label={`Make a link that resets the password of ${name} and revokes their tokens`}
                    onClick={() => invite({ person: name }).then(lists.reload)}
                  />
                  <Button icon={Trash2} label={`Remove ${name}`} onClick={() => askToRemove(name).then(lists.reload)} />
                </>
              )}
              empty="Nobody has an account yet. Invite yourself first, so that your commits carry your name."
            />
            <h2>Open invitations</h2>
            <Table
              label="Open invitations"
              items={invitations}
              keyOf={(invitation) => invitation.id}
              columns={{
                for: ({ note, person }) => person ?? note,
                gives: ({ role, project }) => (role ? `${role} in ${project ?? "every project"}` : "a new password"),
                from: ({ author }) => author,
                expires: ({ expires }) => when(expires),
              }}
              actions={(invitation) => (
                <Button
                  onClick={() =>
                    api
                      .DELETE("/api/v1/invitations/{id}", { params: { path: { id: invitation.id } } })
                      .then(lists.reload)
                  }
                >
                  Withdraw
                </Button>
              )}
              empty="There are none."
            />
          </>
        )}
      </Loaded>
    </Page>
  );
}

export default function People(): ReactNode {
  return useSession(({ identity }) => identity?.role === "admin") ? <Accounts /> : <Members />;
}

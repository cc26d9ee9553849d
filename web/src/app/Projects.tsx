import { ChevronRight, FolderOpen, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { api, everyItem } from "../api/client";
import { signOut, useSession } from "../session/session";
import { Button } from "../ui/Button";
import { CardScreen } from "../ui/CardScreen";
import { ask } from "../ui/Dialog";
import { count } from "../ui/format";
import { Loaded, useLoad } from "../ui/Loaded";

function createProject(): void {
  void ask({
    title: "New project",
    fields: [{ name: "id", label: "Name", isRequired: true, hint: "Letters, digits, dots, dashes and underscores." }],
    action: "Create",
    async submit({ id = "" }) {
      await api.POST("/api/v1/projects", { body: { id } });
      location.hash = `/${id}`;
    },
  });
}

export function Projects(): ReactNode {
  const identity = useSession((session) => session.identity);
  const mayCreate = identity?.role === "admin" || identity?.role === "editor";
  const projects = useLoad(() => everyItem((query) => api.GET("/api/v1/projects", { params: { query } })), []);
  return (
    <CardScreen title="Projects">
      <Loaded load={projects}>
        {(items) =>
          items.length ? (
            <ul className="project-list">
              {items.map(({ id, seq }) => (
                <li key={id}>
                  <a href={`#/${id}`}>
                    <FolderOpen /> <strong className="grow">{id}</strong>
                    <span className="dim">{count(seq, "commit")}</span> <ChevronRight />
                  </a>
                </li>
              ))}
            </ul>
          ) : (
            <p className="dim">
              {mayCreate
                ? "There is no project yet. Create one, then drop your game's folder into it."
                : "You are in no project yet. An administrator can add you to one."}
            </p>
          )
        }
      </Loaded>
      <div className="form-actions">
        <Button look="quiet" onClick={signOut}>
          Sign out {identity?.name}
        </Button>
        {mayCreate && (
          <Button look="primary" icon={Plus} onClick={createProject}>
            New project
          </Button>
        )}
      </div>
    </CardScreen>
  );
}

// The page that signs a browser in and lists each project's files.
import { call, list, Refusal } from "./api";

interface ListedFile {
  path: string;
  revision: number;
  kind: string | null;
  summary?: string;
}

/** Strings become text nodes, so nothing that a user wrote is read as markup. */
function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, fields: object, ...children: (Node | string)[]) {
  const made = Object.assign(document.createElement(tag), fields);
  made.append(...children);
  return made;
}

const row = (cell: "th" | "td", ...values: (Node | string)[]) =>
  element("tr", {}, ...values.map((value) => element(cell, {}, value)));

async function projectSection(id: string) {
  const files = await list<ListedFile>(`projects/${id}/files`);
  const rows = files.map(({ path, kind, summary, revision }) => {
    const href = `/api/v1/projects/${id}/files/${path.split("/").map(encodeURIComponent).join("/")}`;
    return row("td", element("a", { href }, path), kind ?? "", summary ?? "", String(revision));
  });
  return element(
    "section",
    {},
    element("h2", {}, id),
    element("table", {}, row("th", "File", "Kind", "Holds", "Revision"), ...rows),
  );
}

function signInForm() {
  const token = element("input", { type: "password", required: true });
  const onsubmit = (event: Event) => {
    event.preventDefault();
    void show(token.value);
  };
  return element("form", { onsubmit }, element("label", {}, "Token", token), element("button", {}, "Sign in"));
}

async function show(token: string | null) {
  const main = document.querySelector("main");
  try {
    if (token) await call("session", { token });
    const sections = await Promise.all((await list<{ id: string }>("projects")).map(({ id }) => projectSection(id)));
    main?.replaceChildren(...(sections.length ? sections : ["There is no project yet. Make one with backlot push."]));
  } catch (fault) {
    const isSignedOut = !token && fault instanceof Refusal && fault.status === 401;
    main?.replaceChildren(signInForm(), element("p", { role: "alert" }, isSignedOut ? "" : (fault as Error).message));
  }
}

const linkedToken = new URLSearchParams(location.hash.slice(1)).get("token");
// The token must not stay in the address bar or the history.
history.replaceState(null, "", location.pathname);
void show(linkedToken);

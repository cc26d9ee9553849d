import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, useDaemon } from "./support";
import { asyncapi, checkMessage, checkReply, openapi, operations } from "./support/contract";

const daemon = useDaemon();
const source = (path: string) => readFileSync(join(ROOT, path), "utf8");
const unnamed = (route: string) => route.replace(/\{(?!kind\})\w+\}/g, "{}");

/** Puts the rows of the CSV routes in place of the macros by which kinds share them. */
function withSheetRows(text: string) {
  const macros = source("core/data/sheets/sheet.h");
  return text.replace(/BL_SHEET_\w+/g, (name) => new RegExp(`#define ${name} (.*)`).exec(macros)?.[1] ?? name);
}

/** The routes that each kind adds below a document's name. */
function routesOfKinds() {
  const files = readdirSync(join(ROOT, "core"), { recursive: true, encoding: "utf8" });
  return files
    .filter((path) => path.endsWith("/kind.c"))
    .map((path) => withSheetRows(source(`core/${path}`)))
    .flatMap((text) => {
      const kind = /_kind = \{\s+\.name = "([\w-]+)"/.exec(text)?.[1];
      const rows = [...text.matchAll(/\{"(GET|POST|PUT|PATCH|DELETE)", "([^"]+)"/g)];
      return rows.map(
        ([, method, route]) => `${method} /api/v1/projects/{project}/${kind}/{name}/${route.replace("*", "{part}")}`,
      );
    });
}

/** Several kinds have this edit, which is described once. */
const MEND = "PATCH /api/v1/projects/{project}/{kind}/{name}/mend";

function routesOfTable() {
  const prefixes = { API: "/api/v1", PROJECT: "/api/v1/projects/{project}" };
  const rows = [
    ...source("server/routes/table.c").matchAll(/\{"([A-Z]+)", ?(API|PROJECT)? ?(?:"([^"]*)")?,\s+(\w+),/g),
  ];
  const routes = rows.map(([, method, prefix, rest, roles]) => ({
    route: `${method} ${prefixes[prefix] ?? ""}${rest ?? ""}`,
    roles,
  }));
  // A page that is also served with a slash after it is described once.
  return routes.filter(({ route }) => !routes.some((other) => route === `${other.route}/`));
}

test("the route table and the description list the same routes", () => {
  const table = routesOfTable().map(({ route }) => route);
  const served = [...table.filter((route) => !route.endsWith("{kind}/{name}/{rest}")), ...routesOfKinds(), MEND];
  expect(operations.map(({ method, path }) => unnamed(`${method} ${path}`)).sort()).toEqual(served.map(unnamed).sort());
});

test("they agree on which routes are open", () => {
  const open = routesOfTable().filter(({ roles }) => roles === "OPEN");
  const described = operations.filter(({ security }) => security?.length === 0);
  expect(described.map(({ method, path }) => unnamed(`${method} ${path}`)).sort()).toEqual(
    open.map(({ route }) => unnamed(route)).sort(),
  );
});

test("the wire codec and the description list the same messages", () => {
  const types = [...source("api/wire/types.c").matchAll(/ROW\("(.+?)"/g)].map((match) => match[1]).sort();
  expect(Object.keys(asyncapi.components.messages).sort()).toEqual(types);
  expect(Object.keys(asyncapi.channels.live.messages).sort()).toEqual(types);
});

test.each(["openapi.yaml", "asyncapi.yaml"])("%s is served to anyone, as it is in the source", async (name) => {
  expect((await daemon.api.as(undefined).get(name)).text).toBe(source(`api/${name}`));
});

test.each(operations.filter(({ security }) => !security).map(({ method, path }) => [method, path]))(
  "%s %s needs a token",
  async (method, path) => {
    const target = path.replace("{kind}", openapi.components.schemas.Kind.enum[0]).replace(/\{\w+\}/g, "x");
    const reply = await daemon.api.as(undefined).request(method, target);
    expect([reply.status, reply.json.code]).toEqual([401, "no-token"]);
    expect(reply.headers["www-authenticate"]).toMatch(/^Bearer/);
  },
);

test("the checks of replies and messages can fail", async () => {
  const reply = await daemon.api.get("/healthz");
  const checking = (change) => () => checkReply("GET", "/healthz", { ...reply, ...change });
  expect(checking({ status: 201 })).toThrow(/not described/);
  expect(checking({ headers: { "content-type": "text/plain" } })).toThrow(/media type/);
  expect(checking({ json: { status: "ok" } })).toThrow(/version/);
  expect(checking({ json: { ...reply.json, extra: 1 } })).toThrow(/extra/);
  expect(() => checkMessage({ type: "reset" })).toThrow(/seq/);
  expect(() => checkMessage({ type: "attach" })).toThrow(/no such message/);
  expect(() => checkMessage({ type: "game.left" }, "game")).toThrow(/no such message/);
});

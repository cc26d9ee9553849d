// Walks every route and every live message in the descriptions with every kind of caller. The rules are stated here,
// apart from the server's tables, and a new route falls under them unless it is named as an exception.
import { beforeAll, expect, test } from "vitest";
import { type Client, Peer, useDaemon } from "./support";
import { asyncapi, openapi, operations } from "./support/contract";
import { Browser, CHEAP_PASSWORDS } from "./support/people";

const daemon = useDaemon({ flags: CHEAP_PASSWORDS });
const names = (text: string) => text.split(/\s+/);

const FOR_ADMINS = names(`listTokens createToken revokeToken listPeople changePerson removePerson listInvitations invite
  withdrawInvitation setMember removeMember listAudit deleteRelease deleteChannel getMetrics setProtection`);
/** They change nothing in a project, whatever their method. So does a POST below a document's name. */
const ALSO_FOR_VIEWERS = names(`validateDocument tryUnsaved previewMerge askGameWhyNot changePassword createOwnToken
  revokeOwnToken createTicket signOut logOut addComment`);
/** And a GET below a document's name. */
const FOR_GAMES =
  names(`getProject getManifest listFiles getFile listDocuments getDocument getRig getBundle uploadCapture
  getSession signOut createTicket openLive`);
const NOT_FOR_GAMES = names("getGraphCoverage");
const BELOW_A_DOCUMENT = new RegExp(`\\{project\\}/(${openapi.components.schemas.Kind.enum.join("|")})/\\{name\\}/`);

function mayCall(role: string | null, { method, path, operationId, tags }) {
  const asksADocument = BELOW_A_DOCUMENT.test(path) && ["GET", "POST"].includes(method);
  if (role === "game" && NOT_FOR_GAMES.includes(operationId)) return false;
  if (role === "game") return FOR_GAMES.includes(operationId) || (asksADocument && method === "GET");
  if (!role && path.includes("{project}")) return false;
  if (FOR_ADMINS.includes(operationId) || ["webhooks", "backup"].includes(tags[0])) return role === "admin";
  const onlyReads = method === "GET" || asksADocument || ALSO_FOR_VIEWERS.includes(operationId);
  return onlyReads || role === "admin" || role === "editor";
}

interface Caller {
  name: string;
  /** Its role in the project that is walked, and its role outside any project. */
  inside: string | null;
  outside: string | null;
  isConfined?: boolean;
  make: () => Promise<Client>;
}

const token = (role, project?) => async () => daemon.api.as(await daemon.token(role, project));
let people = 0;
const person = (role, project?) => () => Browser.invite(daemon, `Person ${++people}`, role, project);
const callers: Caller[] = [
  ...["admin", "editor", "viewer", "game"].map((role) => ({
    name: `a token for ${role}`,
    inside: role,
    outside: role,
    make: token(role, role === "game" ? "walked" : undefined),
  })),
  ...["editor", "game"].map((role) => ({
    name: `another project's token for ${role}`,
    inside: null,
    outside: role,
    isConfined: true,
    make: token(role, "other"),
  })),
  ...["admin", "editor", "viewer"].map((role) => ({
    name: `the project's ${role}`,
    inside: role,
    outside: null,
    make: person(role, "walked"),
  })),
  { name: "another project's admin", inside: null, outside: null, make: person("admin", "other") },
];

beforeAll(async () => {
  for (const id of ["walked", "other"]) await daemon.project({}, id);
});

// Signing out comes last. Each route is asked about what is not there, so a call that is let in changes little.
const guarded = operations
  .filter(({ security }) => !security)
  .sort((a, b) => +(a.operationId === "signOut") - +(b.operationId === "signOut"));
const targetOf = (path: string) =>
  path
    .replace("{project}", "walked")
    .replace("{kind}", "graphs")
    .replace(/\{\w+\}/g, "0");

test("the exceptions name routes that are described", () => {
  const described = Object.values(openapi.paths).flatMap((item) => Object.values(item).map((each) => each.operationId));
  expect(described).toEqual(
    expect.arrayContaining([...FOR_ADMINS, ...ALSO_FOR_VIEWERS, ...FOR_GAMES, ...NOT_FOR_GAMES]),
  );
});

test.each([undefined, "blt_unknown"])(
  "with the token %s, no guarded route answers and no socket opens",
  async (secret) => {
    const api = daemon.api.as(secret);
    for (const { method, path } of guarded)
      expect([method, path, (await api.request(method, targetOf(path))).status]).toEqual([method, path, 401]);
    await expect(Peer.connect(api)).rejects.toThrow("401");
  },
);

test.each(callers)("$name may call its routes and no others", async ({ inside, outside, isConfined, make }) => {
  const api = await make();
  const [found, expected] = [{}, {}];
  for (const operation of guarded) {
    const { method, path, operationId } = operation;
    const { status, json } = await api.request(method, targetOf(path));
    expect(status, operationId).toBeLessThan(500);
    found[operationId] = status !== 401 && (status !== 403 || json.code === "wrong-channel");
    expected[operationId] =
      mayCall(path.includes("{project}") ? inside : outside, operation) &&
      !(isConfined && operationId === "createProject");
  }
  expect(found).toEqual(expected);
});

test("a game's token is refused every route of a project on another branch", async () => {
  await daemon.api.in("walked").post("branches", { name: "secret" });
  const api = (await token("game", "walked")()).on("secret");
  for (const operation of guarded.filter(({ path }) => path.includes("{project}"))) {
    const { status, json } = await api.request(operation.method, targetOf(operation.path));
    expect([status, json.code], operation.operationId).toEqual([
      403,
      mayCall("game", operation) ? "wrong-branch" : "wrong-role",
    ]);
  }
});

const typesOf = (operation) => asyncapi.operations[operation].messages.map(({ $ref }) => $ref.split("/").at(-1));
const NOT_FOR_VIEWERS = ["try", "face"];

/** The least value that fits a schema. */
function sample(schema) {
  if (schema.$ref) return sample(asyncapi.components.schemas[schema.$ref.split("/").at(-1)]);
  const type = [schema.type].flat()[0];
  if (type === "array") return [sample(schema.items)];
  if (type === "object")
    return Object.fromEntries((schema.required ?? []).map((key) => [key, sample(schema.properties[key])]));
  return schema.const ?? schema.enum?.[0] ?? { string: "x", integer: 1, number: 1, boolean: false }[type];
}

test.each(callers)("$name may send its live messages and no others", async ({ inside, make }) => {
  const api = await make();
  for (const claimed of ["editor", "game"]) {
    const peer = await Peer.connect(api);
    peer.send({ type: "hello", role: claimed, project: "walked" });
    const role = inside === "game" ? "game" : inside === "viewer" ? "editor" : claimed;
    expect(await peer.next()).toMatchObject(inside ? { type: "welcome", role } : { code: "wrong-project" });
    const allowed = typesOf(role === "game" ? "receiveFromGame" : "receiveFromEditor");
    const [found, expected] = [{}, {}];
    for (const [type, { payload }] of Object.entries(asyncapi.components.messages)) {
      if (type === "hello") continue;
      peer.send({ ...sample(payload), ...(payload.properties.game && { game: "x" }) });
      const answers = inside ? await peer.drain() : [await peer.next()];
      found[type] =
        answers.find(({ code }) => ["wrong-role", "no-hello", "bad-message"].includes(code))?.code ?? "let in";
      const isAllowed = allowed.includes(type) && !(inside === "viewer" && NOT_FOR_VIEWERS.includes(type));
      expected[type] = !inside ? "no-hello" : isAllowed ? "let in" : "wrong-role";
    }
    expect(found).toEqual(expected);
    await peer.close();
  }
});

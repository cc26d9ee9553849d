// Checks what the server says against api/openapi.yaml and api/asyncapi.yaml.
import Ajv2020 from "ajv/dist/2020";
import addFormats from "ajv-formats";
import { inject } from "vitest";
import type { Reply } from "./client";

/** The descriptions let replies grow. Here an object that doesn't say otherwise is closed, so they must keep up. */
function close(node) {
  if (!node || typeof node !== "object") return node;
  for (const child of Object.values(node)) close(child);
  if (node.type === "object" && node.properties) node.additionalProperties ??= false;
  return node;
}

export const openapi = close(inject("openapi"));
export const asyncapi = close(inject("asyncapi"));

const ajv = new Ajv2020({ strict: false, validateSchema: false, code: { optimize: false } });
addFormats(ajv);
const validators = new Map();

function check(description, schema, value: unknown, what: string) {
  if (!validators.has(schema))
    validators.set(schema, ajv.compile({ allOf: [schema], components: { schemas: description.components.schemas } }));
  const validate = validators.get(schema);
  if (!validate(value))
    throw new Error(`${what} breaks its description: ${JSON.stringify(validate.errors)}\n${excerpt(value)}`);
}

const excerpt = (value: unknown) => String(JSON.stringify(value)).slice(0, 2000);

function follow(description, node) {
  if (!node?.$ref) return node;
  const keys = node.$ref.split("/").slice(1);
  return follow(
    description,
    keys.reduce((at, key) => at[key], description),
  );
}

const PARTS = { "{path}": ".+", "{kind}": `(${openapi.components.schemas.Kind.enum.join("|")})` };

/** Every operation in the description. */
export const operations = Object.entries(openapi.paths).flatMap(([path, item]) =>
  ["get", "put", "post", "patch", "delete"]
    .filter((method) => item[method])
    .map((method) => ({
      method: method.toUpperCase(),
      path,
      pattern: new RegExp(`^${path.replace(/\{\w+\}/g, (part) => PARTS[part] ?? "[^/]+")}$`),
      ...item[method],
    })),
);

const { Unauthorized, Forbidden, NotFound, TooManyRequests } = openapi.components.responses;
const NO_SUCH_ROUTE = { 204: {}, 401: Unauthorized, 403: Forbidden, 404: NotFound, 405: NotFound };

export function checkReply(method: string, target: string, reply: Reply) {
  const what = `The ${reply.status} to ${method} ${target.slice(0, 200)}`;
  const path = target.split("?")[0];
  const operation = operations.find((each) => each.method === method.replace("HEAD", "GET") && each.pattern.test(path));
  const ifKnown = /[?&]known=/.test(target) && { 412: openapi.components.responses.Stale };
  const ifEncoded = reply.json?.code === "unknown-encoding" && { 415: openapi.components.responses.UnknownType };
  const responses = { 429: TooManyRequests, ...ifKnown, ...ifEncoded, ...(operation?.responses ?? NO_SUCH_ROUTE) };
  const response = follow(openapi, responses[reply.status] ?? responses[`${Math.floor(reply.status / 100)}XX`]);
  if (!response) throw new Error(`${what} is not described: ${excerpt(reply.text)}`);
  for (const [name, header] of Object.entries(response.headers ?? {}))
    if (follow(openapi, header).required && !reply.headers[name.toLowerCase()])
      throw new Error(`${what} lacks the header ${name}`);
  if (!response.content) {
    if (reply.bytes.length) throw new Error(`${what} should have no body`);
    return;
  }
  const type = reply.headers["content-type"]?.split(";")[0];
  const content = type && (response.content[type] ?? response.content["*/*"]);
  if (!content) throw new Error(`${what} has the media type ${type}, which is not described`);
  if (method === "HEAD" || !content.schema) return;
  check(openapi, content.schema, reply.json, what);
  if (reply.status >= 400 && reply.json.status !== reply.status) throw new Error(`${what} gives another status inside`);
}

/** The messages that each role may be sent, by their type. */
const sentTo = Object.fromEntries(
  Object.entries({ game: asyncapi.operations.sendToGame, editor: asyncapi.operations.sendToEditor }).map(
    ([role, { messages }]) => [
      role,
      new Map(messages.map((message) => [message.$ref.split("/").at(-1), follow(asyncapi, message).payload])),
    ],
  ),
);

export function checkMessage(message: { type?: unknown; game?: unknown }, role = "editor") {
  const payload = sentTo[role].get(message.type);
  if (!payload) throw new Error(`The description has no such message for the role ${role}: ${excerpt(message)}`);
  check(asyncapi, payload, message, `The message "${message.type}"`);
  if (payload.properties.game && !message.game) throw new Error(`The server added no game to ${excerpt(message)}`);
}

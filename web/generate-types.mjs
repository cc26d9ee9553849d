// Writes the types of the REST and live interfaces and of documents into build/types, from their descriptions.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import openapiTypes, { astToString } from "openapi-typescript";
import { parse } from "yaml";

const root = new URL("../", import.meta.url);
/** @param {string} name */
const read = (name) => parse(readFileSync(new URL(`api/${name}.yaml`, root), "utf8"), { merge: true });

const { messages, schemas } = read("asyncapi").components;
const payloads = Object.entries(messages).map(([name, { payload }]) => [`message:${name}`, payload]);
/** Each kind's JSON Schema under its name, and its definitions under "KIND.NAME". @param {string} kind */
function schemasOf(kind) {
  const file = new URL(`api/schemas/${kind}.json`, root);
  // A game's own data may be any JSON.
  if (!existsSync(file)) return [[kind, {}]];
  const text = readFileSync(file, "utf8");
  const { definitions, $schema, ...top } = JSON.parse(
    text.replaceAll('"#/definitions/', `"#/components/schemas/${kind}.`),
  );
  return [[kind, top], ...Object.entries(definitions).map(([name, schema]) => [`${kind}.${name}`, schema])];
}

const rest = read("openapi");
const descriptions = {
  rest,
  documents: {
    openapi: "3.1.0",
    info: { title: "Documents", version: "1" },
    components: { schemas: Object.fromEntries(rest.components.schemas.Kind.enum.flatMap(schemasOf)) },
  },
  live: {
    openapi: "3.1.0",
    info: { title: "Live", version: "1" },
    components: { schemas: { ...schemas, ...Object.fromEntries(payloads) } },
  },
};

mkdirSync(new URL("build/types", root), { recursive: true });
for (const [name, description] of Object.entries(descriptions)) {
  const types = await openapiTypes(description, { cwd: new URL("api/", root), defaultNonNullable: false });
  writeFileSync(new URL(`build/types/${name}.d.ts`, root), astToString(types));
}

// A first schema for a file, from the values that it has. The file always fits it.
import { isObject, type Json, type JsonObject } from "../../document/json";
import { typeOf } from "./outline";

/** An object with more members than this is taken for a map, whatever they hold. */
const MOST_FIELDS = 100;

/** Whether the keys are the names of rows, and not of fields: its members are objects with fields in common. */
function isMap(objects: JsonObject[], members: Map<string, Json[]>): boolean {
  const values = [...members.values()].flat();
  if (members.size > MOST_FIELDS) return true;
  if (members.size < 2 || !values.every(isObject)) return false;
  const isRecord = objects.length > 1 && [...members.values()].every(({ length }) => length === objects.length);
  return !isRecord && Object.keys(values[0] ?? {}).some((key) => values.every((value) => Object.hasOwn(value, key)));
}

function describeObjects(objects: JsonObject[]): JsonObject {
  const members = new Map<string, Json[]>();
  for (const object of objects)
    for (const [key, value] of Object.entries(object)) if (!members.get(key)?.push(value)) members.set(key, [value]);
  if (isMap(objects, members)) return { additionalProperties: describe([...members.values()].flat()) };
  const required = [...members].filter(([, values]) => values.length === objects.length).map(([key]) => key);
  const properties = Object.fromEntries([...members].map(([key, values]) => [key, describe(values)]));
  return { ...(required.length > 0 && { required }), ...(members.size > 0 && { properties }) };
}

/** Numbers are never taken for whole ones, since 1.0 can't be told from 1 here. */
function describe(values: Json[]): JsonObject {
  const types = [...new Set(values.map(typeOf))].sort((a, b) => Number(a === "null") - Number(b === "null"));
  if (types.length === 0 || types[0] === "null") return {};
  const items = values.filter((value) => Array.isArray(value)).flat();
  return {
    type: types.length === 1 ? (types[0] as string) : types,
    ...(items.length > 0 && { items: describe(items) }),
    ...(types.includes("object") && describeObjects(values.filter(isObject))),
  };
}

export function inferSchema(root: Json): JsonObject {
  const { $schema: _, ...members } = isObject(root) ? root : {};
  const hasDeclaration = isObject(root) && typeof root.$schema === "string";
  const schema = describe([hasDeclaration ? members : root]);
  // Only a relative $schema is passed over in a check.
  if (hasDeclaration && schema.additionalProperties) schema.properties = { $schema: { type: "string" } };
  return { $schema: "https://json-schema.org/draft/2020-12/schema", ...schema };
}

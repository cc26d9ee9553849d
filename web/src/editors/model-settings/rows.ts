// The table's rows: what the file gives, with the server's estimates and defaults in the gaps.
import type { Schemas } from "../../api/client";
import { asObject, type Json, type JsonObject } from "../../document/json";
import { type Cell, type Column, numberColumn } from "../../grid/cells";

export type Model = Schemas["Model"];

export const COLUMNS: Column[] = [
  { id: "id", title: "Model", width: 150, type: "fixed" },
  { id: "name", title: "Name", width: 140, type: "text" },
  { id: "shape", title: "Shape", width: 80, type: "text", suggestions: ["model", "sphere", "box", "cylinder"] },
  numberColumn("mass", "Mass", "Kilograms."),
  numberColumn("friction", "Friction", "How it grips.", 78),
  numberColumn("bounce", "Bounce", "How much speed it keeps in a bounce.", 78),
  numberColumn("buoyancy", "Buoyancy", "0 sinks. At 10, a tenth of it is under water.", 90),
  { id: "material", title: "Material", hint: "What covers most of its collision.", width: 104, type: "fixed" },
  numberColumn("radius", "Radius", "Metres, for a sphere or a cylinder."),
  numberColumn("height", "Height", "Metres, for a cylinder."),
  {
    id: "axis",
    title: "Axis",
    hint: "What a cylinder lies along.",
    width: 56,
    type: "text",
    suggestions: ["x", "y", "z"],
  },
  { id: "size", title: "Size", hint: "Metres along x, y and z, for a box.", width: 170, type: "vector" },
  { id: "offset", title: "Offset", hint: "From the model's origin to the shape's centre.", width: 170, type: "vector" },
  numberColumn("linear_damping", "Damping", "How fast it slows."),
  numberColumn("angular_damping", "Spin damping", "How fast its spin slows.", 112),
  numberColumn("rolling_friction", "Rolling friction", "How it resists rolling.", 120),
  numberColumn("drag", "Drag", "How water slows it.", 64),
  numberColumn("sync_error", "Sync error", "How far a player's copy may drift.", 92),
];

export const keyOf = ({ key, id }: Model): string => key ?? String(id);

export function cellOf(given: JsonObject, models: ReadonlyMap<string, Model>, key: string, { id }: Column): Cell {
  const value = id === "id" ? key : asObject(given[key])[id];
  if (value !== undefined) return { value };
  const known = (models.get(key) as Record<string, { value: Json; source: string }> | undefined)?.[id];
  // If the server's value came from the file, it was just deleted, and its estimate has not arrived yet.
  return known?.source === "estimate" || known?.source === "default"
    ? { value: known.value, source: known.source }
    : { value: undefined };
}

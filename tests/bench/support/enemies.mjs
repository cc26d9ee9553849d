// A game's own table, of any size, and its schema.
export const ENEMY = {
  type: "object",
  required: ["hp", "speed"],
  additionalProperties: false,
  properties: {
    id: { type: "string" },
    name: { type: "string", maxLength: 40 },
    hp: { type: "integer", minimum: 1 },
    speed: { type: "number", minimum: 0, maximum: 100 },
    element: { enum: ["fire", "ice", "earth"] },
    boss: { type: "boolean" },
    stats: { type: "object", properties: { armour: { type: "integer" }, sight: { type: "number" } } },
    drops: { type: "array", items: { type: "string" } },
  },
};

const enemy = (number) => ({
  name: `Enemy ${number}`,
  hp: 1 + ((number * 7919) % 1000),
  speed: (number % 400) / 4,
  element: ENEMY.properties.element.enum[number % 3],
  boss: number % 50 === 0,
  stats: { armour: number % 20, sight: 10.5 },
  drops: ["coin", `item${number % 100}`],
});

/** A list of rows that each have an id, or an object of rows by key. */
export function enemies(count, isList) {
  const entries = Array.from({ length: count }, (_, number) => [`enemy${number}`, enemy(number)]);
  const table = isList ? { type: "array", items: ENEMY } : { type: "object", additionalProperties: ENEMY };
  const rows = isList ? entries.map(([id, row]) => ({ id, ...row })) : Object.fromEntries(entries);
  return {
    schema: { type: "object", properties: { enemies: table } },
    data: { $schema: "enemies.schema.json", enemies: rows },
  };
}

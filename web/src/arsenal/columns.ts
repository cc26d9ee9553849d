import type { Column } from "../grid/cells";

const number = (id: string, title: string, hint: string, width = 84): Column => ({
  id,
  title,
  hint,
  width,
  type: "number",
});

export const COLUMNS: Column[] = [
  { id: "key", title: "Key", width: 176, type: "fixed" },
  { id: "name", title: "Name", width: 140, type: "text" },
  { id: "slotType", title: "Slot", width: 80, type: "text", suggestions: ["melee", "ranged", "building"] },
  number("damage", "Damage", "Points that a hit takes."),
  number("attackCooldown", "Cooldown", "Ticks between attacks, at 60 a second.", 92),
  number("ammoUse", "Ammo use", "What an attack takes from its slot.", 92),
  number("projectiles", "Projectiles", "Entities in one attack.", 96),
  number("weaponSpeed", "Speed", "Hundredths of a world unit a tick.", 72),
  number("rotationSpeed", "Turn", "Degrees a tick.", 64),
  number("weaponDuration", "Duration", "Hundredths of a second."),
  number("health", "Health", "Points that the attack itself has.", 72),
  number("imageScale", "Size", "Of the attack.", 60),
  number("staticImageScale", "Held size", "0 hides it.", 88),
  { id: "description", title: "Description", width: 260, type: "text" },
  { id: "type", title: "Type", hint: "The game's name for it.", width: 170, type: "text" },
  { id: "textureAtlas", title: "Atlas", width: 240, type: "text" },
  { id: "imagePath", title: "Picture", width: 240, type: "text" },
  number("animationType", "Animation", "Which of the game's sprite layouts the atlas has.", 96),
];

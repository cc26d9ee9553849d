import { type Column, numberColumn } from "../../grid/cells";

export const COLUMNS: Column[] = [
  { id: "key", title: "Key", width: 176, type: "fixed" },
  { id: "name", title: "Name", width: 140, type: "text" },
  { id: "slotType", title: "Slot", width: 80, type: "text", suggestions: ["melee", "ranged", "building"] },
  numberColumn("damage", "Damage", "Points that a hit takes."),
  numberColumn("attackCooldown", "Cooldown", "Ticks between attacks, at 60 a second.", 92),
  numberColumn("ammoUse", "Ammo use", "What an attack takes from its slot.", 92),
  numberColumn("projectiles", "Projectiles", "Entities in one attack.", 96),
  numberColumn("weaponSpeed", "Speed", "Hundredths of a world unit a tick.", 72),
  numberColumn("rotationSpeed", "Turn", "Degrees a tick.", 64),
  numberColumn("weaponDuration", "Duration", "Hundredths of a second."),
  numberColumn("health", "Health", "Points that the attack itself has.", 72),
  numberColumn("imageScale", "Size", "Of the attack.", 60),
  numberColumn("staticImageScale", "Held size", "0 hides it.", 88),
  { id: "description", title: "Description", width: 260, type: "text" },
  { id: "type", title: "Type", hint: "The game's name for it.", width: 170, type: "text" },
  { id: "textureAtlas", title: "Atlas", width: 240, type: "text" },
  { id: "imagePath", title: "Picture", width: 240, type: "text" },
];

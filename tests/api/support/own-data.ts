/** A game's own files, each of which has a key that one of Backlot's kinds has too. */
export const OWN_DATA = {
  "combo.json": '{"sequence": ["jab", "jab", "cross"]}\n',
  "enemies.json": '{"1": {"name": "Goblin", "hp": 30, "height": 1.1}, "2": {"name": "Ogre", "hp": 200, "height": 3}}\n',
  "items.json": '{"iron_helm": {"slotType": "head", "armour": 4}, "boots": {"slotType": "feet", "armour": 1}}\n',
  "waves.json":
    '{"name": "Forest ambush", "sequence": [{"enemy": "goblin", "count": 4}, {"enemy": "ogre", "count": 1}]}\n',
};

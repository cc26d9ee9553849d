extends "probe.gd"
## Reads the sword's document and place, before and after the edit that the test makes once this says "ready".


func run(_setup: Dictionary) -> Dictionary:
	hero.graph = "fighter"
	hero.weapon = "sword"
	root.add_child(hero)
	await until(func() -> bool: return hero.get_shown("rightHand") != null)
	var before := look()
	print("ready")
	while link.revision == before.revision:
		await link.edited
	hero.advance(0)
	return {before = before, after = look()}


func look() -> Dictionary:
	var grip := hero.get_shown("rightHand").global_position.distance_to(hero.get_joint("mixamorig:RightHand").origin)
	return {revision = link.revision, grip = grip, sword = link.get_document("weapons", "sword"), resolved = link.ask("weapons", "sword", "resolved")}

extends "probe.gd"
## Reads the dummies' table, before and after the edit that the test makes once this says "ready".


func run(_setup: Dictionary) -> Dictionary:
	var before: Dictionary = link.get_data("dummies")
	print("ready")
	var paths: PackedStringArray = await link.changed
	return {before = before, paths = Array(paths), after = link.get_data("dummies")}

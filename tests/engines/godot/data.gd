extends "probe.gd"
## Reads the dummies' table, before and after the edit that the test makes once this says "ready".


func run(_setup: Dictionary) -> Dictionary:
	# It never enters the tree here, so nothing else would free it.
	hero.free()
	# The first load is told as a change too, in the frame of `loaded`.
	await process_frame
	var before: Dictionary = link.get_data("dummies")
	print("ready")
	var paths: PackedStringArray = await link.changed
	return {before = before, paths = Array(paths), after = link.get_data("dummies")}

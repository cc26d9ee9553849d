@tool
extends SceneTree
## What the probes share. Each overrides run(), which takes the JSON in $SETUP and returns what it saw, for the test to judge.

var link := BacklotLink.new()
var hero := BacklotCharacter.new()


func _initialize() -> void:
	link.project = OS.get_environment("PROJECT")
	hero.updates = BacklotCharacter.Updates.MANUAL
	root.add_child(link)
	await link.loaded
	print("saw ", JSON.stringify(await run(JSON.parse_string(OS.get_environment("SETUP"))), "", false))
	quit()


func run(_setup: Dictionary) -> Dictionary:
	await process_frame
	return {}


func until(condition: Callable) -> void:
	while not condition.call():
		await process_frame


func numbers(vector: Vector3) -> Array:
	return [vector.x, vector.y, vector.z]

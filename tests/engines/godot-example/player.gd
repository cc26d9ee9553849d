extends SceneTree
## Plays the example's scene by its keys, and prints how things stand after each stage.

var yard: Node = (load(ProjectSettings.get_setting("application/run/main_scene")) as PackedScene).instantiate()
var link: BacklotLink = yard.get_node("Link")
var character: BacklotCharacter = yard.get_node("Hero/Character")


func _initialize() -> void:
	root.add_child(yard)
	while not (character.get_shown() and character.get_shown("rightHand")):
		await process_frame
	await _pass(10)
	_tell("still")
	await _hold(KEY_D, 60)
	_tell("walked")
	await _hold(KEY_SPACE, 60)
	_tell("slashed")
	var revision := link.revision
	while link.revision == revision:
		await link.edited
	await _pass(2)
	_tell("edited")
	quit()


func _pass(ticks: int) -> void:
	for tick: int in ticks:
		await physics_frame


## Holds a key for some ticks, and then lets things settle.
func _hold(key: Key, ticks: int) -> void:
	for is_pressed: bool in [true, false]:
		var event := InputEventKey.new()
		event.physical_keycode = key
		event.pressed = is_pressed
		Input.parse_input_event(event)
		await _pass(ticks)


## The hero's and the crate's places along X, and how far the sword is from the hand that Godot draws.
func _tell(stage: String) -> void:
	var skeleton: Skeleton3D = character.get_shown().find_children("*", "Skeleton3D", true, false)[0]
	var hand := skeleton.global_transform * skeleton.get_bone_global_pose(skeleton.find_bone("mixamorig_RightHand")).origin
	var grip := hand.distance_to(character.get_shown("rightHand").global_position)
	var crate: Node3D = yard.get_node("Crate")
	print(stage, " ", JSON.stringify({hero = character.global_position.x, crate = crate.position.x, grip = grip}))

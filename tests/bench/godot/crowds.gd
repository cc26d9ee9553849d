extends SceneTree
## Runs a crowd of BacklotCharacters and one of AnimationTrees in turns, in real frames, and prints their times.

const COUNT := 500
const ROUNDS := 31
const FRAMES := 4
const MODEL := "models/mannequin.glb"
## The speeds at which the graph has its clips.
const CLIPS := {walk = 1.4, run = 4.0}
const BLEND := &"parameters/blend_position"


## The last node to be processed. Godot works out the global poses and skins of changed skeletons after it.
class Last extends Node:
	var time := 0

	func _process(_seconds: float) -> void:
		time = Time.get_ticks_usec()


var link := BacklotLink.new()
var last := Last.new()
var ours := Node3D.new()
var theirs := Node3D.new()
var characters: Array[BacklotCharacter] = []
var trees: Array[AnimationTree] = []


func _initialize() -> void:
	link.bundle = "res://bench.bundle"
	last.process_priority = link.process_priority + 1
	for node: Node in [link, last, ours, theirs]:
		root.add_child(node)
	await link.loaded
	_populate()
	if not await _agree():
		return quit(1)
	for index in COUNT:
		characters[index].set_input("speed", 2 + index / 512.0)
		trees[index].set(BLEND, 2 + index / 512.0)
	var rounds := []
	for each in ROUNDS:
		rounds.append({backlot = await _time(ours, FRAMES), godot = await _time(theirs, FRAMES)})
	print("rounds ", JSON.stringify(rounds))
	quit()


func _populate() -> void:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_buffer(link.try_read(MODEL), "", state)
	var loaded := document.generate_scene(state)
	var scene := PackedScene.new()
	scene.pack(loaded)
	var player: AnimationPlayer = loaded.get_node("AnimationPlayer")
	# An AnimationTree has work for each track of its library, so it gets just the clips that it plays.
	var library := AnimationLibrary.new()
	var blend := AnimationNodeBlendSpace1D.new()
	blend.max_space = CLIPS.run
	for clip: String in CLIPS:
		library.add_animation(clip, player.get_animation(clip))
		library.get_animation(clip).loop_mode = Animation.LOOP_LINEAR
		var point := AnimationNodeAnimation.new()
		point.animation = clip
		blend.add_blend_point(point, CLIPS[clip])
	loaded.free()
	for crowd: Node in [ours, theirs]:
		crowd.process_mode = Node.PROCESS_MODE_DISABLED
	for index in COUNT:
		var character := BacklotCharacter.new()
		character.graph = "blend"
		character.id = str(index)
		character.model = _add_model(scene, ours)
		character.set_input("speed", CLIPS.walk)
		ours.add_child(character)
		character.start()
		characters.append(character)
		var tree := AnimationTree.new()
		tree.add_animation_library("", library)
		tree.tree_root = blend
		_add_model(scene, theirs).add_child(tree)
		tree.set(BLEND, CLIPS.walk)
		trees.append(tree)


func _add_model(scene: PackedScene, crowd: Node) -> Node3D:
	var model: Node3D = scene.instantiate()
	model.get_node("AnimationPlayer").free()
	crowd.add_child(model)
	return model


## Whether both crowds bend a knee alike. They are compared on the walk, since only Backlot keeps two clips in phase.
func _agree() -> bool:
	var knees: Array[Quaternion] = []
	for crowd: Node in [ours, theirs]:
		# An AnimationTree spends its first frame at time 0.
		await _time(crowd, 12 if crowd == ours else 13)
		var skeleton: Skeleton3D = crowd.find_children("*", "Skeleton3D", true, false)[-1]
		var knee := skeleton.find_bone("mixamorig_RightLeg")
		knees.append(skeleton.get_bone_rest(knee).basis.get_rotation_quaternion().inverse() * skeleton.get_bone_pose_rotation(knee))
	if knees[0].get_angle() > 0.1 and knees[0].angle_to(knees[1]) < 0.02:
		return true
	printerr("The knees differ, or are at rest: ", knees)
	return false


## Microseconds a frame with only this crowd running: until its bones are `posed`, and for the `whole` frame.
func _time(crowd: Node, frames: int) -> Dictionary:
	await process_frame
	crowd.process_mode = Node.PROCESS_MODE_INHERIT
	# This frame takes the cache back from the other crowd.
	await process_frame
	var times := {posed = 0.0, whole = 0.0}
	for frame in frames:
		var start := Time.get_ticks_usec()
		await process_frame
		times.posed += float(last.time - start) / frames
		times.whole += float(Time.get_ticks_usec() - start) / frames
	crowd.process_mode = Node.PROCESS_MODE_DISABLED
	return times

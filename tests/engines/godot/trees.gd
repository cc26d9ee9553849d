extends SceneTree
## Saves a scene with an AnimationTree on the model in $SETUP, and prints where Godot puts its bones under the inputs there.

var setup: Dictionary = JSON.parse_string(OS.get_environment("SETUP"))


func clip(role: String) -> AnimationNodeAnimation:
	var node := AnimationNodeAnimation.new()
	node.animation = setup.clips[role]
	return node


## A clip whose loop mode is the node's own, since the importer decides that of an animation by its name.
func timed(role: String, player: AnimationPlayer, loops := true) -> AnimationNodeAnimation:
	var node := clip(role)
	node.use_custom_timeline = true
	node.timeline_length = player.get_animation(node.animation).length
	node.loop_mode = Animation.LOOP_LINEAR if loops else Animation.LOOP_NONE
	return node


func join(machine: AnimationNodeStateMachine, from: String, to: String, fields := {}) -> void:
	var way := AnimationNodeStateMachineTransition.new()
	way.advance_mode = AnimationNodeStateMachineTransition.ADVANCE_MODE_AUTO
	for field: String in fields:
		way.set(field, fields[field])
	machine.add_transition(from, to, way)


func wire(nodes: Dictionary, plugs: Dictionary) -> AnimationNodeBlendTree:
	var tree := AnimationNodeBlendTree.new()
	for name: String in nodes:
		tree.add_node(name, nodes[name])
	for name: String in plugs:
		for port: int in plugs[name].size():
			tree.connect_node(name, port, plugs[name][port])
	return tree


func filtered(node: AnimationNode, model: Node, skeleton: Skeleton3D, bone: int) -> AnimationNode:
	node.filter_enabled = true
	node.set_filter_path("%s:%s" % [model.get_path_to(skeleton), skeleton.get_bone_name(bone)], true)
	for child in skeleton.get_bone_children(bone):
		filtered(node, model, skeleton, child)
	return node


func make_root(model: Node, player: AnimationPlayer, skeleton: Skeleton3D) -> AnimationRootNode:
	var space := AnimationNodeBlendSpace2D.new()
	space.sync = true
	for point: Array in [["ahead", Vector2(0, 1)], ["left", Vector2(-1, 0)], ["right", Vector2(1, 0)], ["back", Vector2(0, -2)]]:
		space.add_blend_point(timed(point[0], player), point[1])
	var machine := AnimationNodeStateMachine.new()
	machine.add_node("idle", timed("idle", player))
	machine.add_node("move", wire({strafe = space, pace = AnimationNodeTimeScale.new()}, {pace = ["strafe"], output = ["pace"]}))
	machine.add_node("strike", timed("strike", player, false))
	join(machine, "Start", "idle")
	join(machine, "idle", "move", {xfade_time = 0.2, advance_condition = "moving"})
	join(machine, "move", "idle", {xfade_time = 0.2, advance_expression = "process_priority > 1 && !is_queued_for_deletion()"})
	join(machine, "idle", "strike", {xfade_time = 0.1, advance_mode = AnimationNodeStateMachineTransition.ADVANCE_MODE_ENABLED})
	join(machine, "strike", "idle", {xfade_time = 0.1, switch_mode = AnimationNodeStateMachineTransition.SWITCH_MODE_AT_END})
	var arm := skeleton.find_bone(setup.arm)
	var shot := filtered(AnimationNodeOneShot.new(), model, skeleton, arm)
	shot.sync = true
	shot.fadein_time = 0.1
	shot.fadeout_time = 0.1
	var nodes := {
		body = machine, aim = filtered(AnimationNodeAdd2.new(), model, skeleton, skeleton.find_bone(setup.spine)), aiming = timed("aim", player),
		hold = filtered(AnimationNodeBlend2.new(), model, skeleton, arm), holding = timed("back", player),
		wave = shot, waving = timed("strike", player, false), seek = AnimationNodeTimeSeek.new(),
	}
	nodes.hold.sync = true
	return wire(nodes, {hold = ["body", "holding"], wave = ["hold", "waving"], aim = ["wave", "aiming"], seek = ["aim"], output = ["seek"]})


## The kinds of node that make_root() leaves out.
func make_other_root(model: Node, player: AnimationPlayer, skeleton: Skeleton3D) -> AnimationRootNode:
	var space := AnimationNodeBlendSpace1D.new()
	space.sync = true
	space.add_blend_point(timed("idle", player), 0)
	space.add_blend_point(timed("ahead", player), 1)
	var inner := AnimationNodeStateMachine.new()
	inner.add_node("line", space)
	join(inner, "Start", "line")
	var outer := AnimationNodeStateMachine.new()
	outer.add_node("inner", inner)
	join(outer, "Start", "inner")
	var switch := AnimationNodeTransition.new()
	switch.add_input("plain")
	switch.add_input("sideways")
	var three := AnimationNodeBlend3.new()
	three.sync = true
	var nodes := {
		body = switch, machine = outer, side = three, left = timed("left", player), back = timed("back", player), right = timed("right", player),
		lean = filtered(AnimationNodeAdd3.new(), model, skeleton, skeleton.find_bone(setup.spine)), down = timed("aim", player), up = timed("strike", player),
	}
	return wire(nodes, {side = ["left", "back", "right"], body = ["machine", "side"], lean = ["down", "body", "up"], output = ["lean"]})


func _initialize() -> void:
	var scene := Node3D.new()
	var model: Node = load(setup.model).instantiate()
	var player: AnimationPlayer = model.find_children("*", "AnimationPlayer")[0]
	var skeleton: Skeleton3D = model.find_children("*", "Skeleton3D")[0]
	var tree := AnimationTree.new()
	for node: Node in [model, tree]:
		scene.add_child(node, true)
		node.owner = scene
	tree.anim_player = tree.get_path_to(player)
	tree.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	tree.tree_root = call(setup.root, model, player, skeleton)
	tree.set("parameters/body/move/pace/scale", 1.3)
	var packed := PackedScene.new()
	packed.pack(scene)
	ResourceSaver.save(packed, setup.scene)

	root.add_child(scene)
	await process_frame
	var frames := []
	for step: int in setup.steps:
		var changes: Dictionary = setup.changes.get(str(step), {})
		for key: String in changes:
			if key == "travel":
				tree.get("parameters/body/playback").travel(changes[key])
			else:
				tree.set(key, Vector2(changes[key][0], changes[key][1]) if changes[key] is Array else changes[key])
		tree.advance(setup.dt)
		var bones := {}
		for bone in skeleton.get_bone_count():
			var at := skeleton.global_transform * skeleton.get_bone_global_pose(bone).origin
			bones[skeleton.get_bone_name(bone)] = [at.x, at.y, at.z]
		frames.append(bones)
	FileAccess.open("res://frames.json", FileAccess.WRITE).store_string(JSON.stringify(frames))
	quit()

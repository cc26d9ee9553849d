@tool
extends RefCounted
## An AnimationTree as a graph. State machines are in conversion_machines.gd, and clips and bones in conversion_clips.gd.

const Clips := preload("conversion_clips.gd")
const Machines := preload("conversion_machines.gd")
const RESERVED: PackedStringArray = ["and", "or", "not", "true", "false", "sin", "cos", "eq"]


## Where a node is in the tree, and what those above it do to it.
class Place:
	## Starts the names of its parameters, as in "parameters/move/".
	var path := "parameters/"
	var name := "root"
	## Expressions whose product is its speed.
	var paces: PackedStringArray
	## When it is added to what is below: "rest", or the animation that is its zero.
	var zero := ""
	## Godot shows its first frame in the very update that starts it, as under a OneShot, and not in the next.
	var starts_at_once := false

	func inside(child: String) -> Place:
		var inner := Place.new()
		inner.path = path + child + "/"
		inner.name = child
		inner.paces = paces.duplicate()
		inner.zero = zero
		inner.starts_at_once = starts_at_once
		return inner


var graph := {type = "BacklotGraph", schemaVersion = "1.0"}
## What could not be carried over, a sentence each.
var losses: PackedStringArray
## The input that stands for each parameter, or for each thing that a script does.
var inputs: Dictionary[String, Dictionary] = {}
var clips: Clips

var _tree: AnimationTree
var _masks: Array[Dictionary] = []


## Writes the graph to a new file, and prints its inputs and losses. Returns "", or why it wrote nothing.
static func write(tree: AnimationTree, path: String) -> String:
	if not tree.tree_root:
		return "The AnimationTree %s has no tree root." % tree.name
	if path.get_extension() != "graph":
		return "The name %s must end in .graph." % path
	if FileAccess.file_exists(path):
		return "%s is there already. Delete it, or choose another name." % path
	var conversion := new(tree)
	DirAccess.make_dir_recursive_absolute(ProjectSettings.globalize_path(path if path.is_absolute_path() else "res://" + path).get_base_dir())
	var file := FileAccess.open(path, FileAccess.WRITE)
	if not file or not file.store_line(JSON.stringify(conversion.graph, "  ", false)):
		return "%s can't be written." % path
	print("Wrote %s." % path)
	for source in conversion.inputs:
		print("  Set the %s `%s` for %s" % [conversion.inputs[source].type, conversion.inputs[source].name, source])
	for loss in conversion.losses:
		print("  Not carried over: ", loss)
	return ""


func _init(tree: AnimationTree) -> void:
	_tree = tree
	clips = Clips.new(tree)
	var root := convert_node(tree.tree_root, Place.new())
	if clips.rig:
		graph.rig = clips.rig
	graph.inputs = inputs.values()
	graph.sets = [{animations = clips.slots}]
	if _masks:
		graph.masks = _masks
	if tree.root_motion_track:
		for bone in clips.bones([tree.root_motion_track]):
			graph.rootMotion = {bone = bone, vertical = true}
	graph.root = root
	losses.append_array(clips.losses)


func lose(place: Place, what: String) -> void:
	var loss := "%s: %s" % [place.path.trim_prefix("parameters/").trim_suffix("/") if place.path != "parameters/" else "root", what]
	if loss not in losses:
		losses.append(loss)


func parameter(place: Place, key: String) -> Variant:
	return _tree.get(place.path + key)


## The name of the input that stands for `source`. It is made from `wanted` on first use.
func input(source: String, wanted: String, type: String, initial: Variant = null) -> String:
	if not inputs.has(source):
		var stem := RegEx.create_from_string(r"[^\p{L}\p{N}_]|^(?=\p{N})").sub(wanted.to_snake_case(), "_", true)
		var name := stem
		var number := 1
		while name in RESERVED or inputs.values().any(func(other: Dictionary) -> bool: return other.name == name):
			number += 1
			name = "%s_%d" % [stem, number]
		inputs[source] = {name = name, type = type}
		if initial:
			inputs[source].default = rounded(initial) if initial is float else initial
	return inputs[source].name


## Godot keeps most numbers in single precision, where 0.2 is 0.200000003.
static func rounded(number: float) -> float:
	return roundf(number * 1e6) / 1e6


## `wires` gives the nodes that are plugged into it, when it is in a blend tree.
func convert_node(node: AnimationNode, place: Place, wires := Callable()) -> Dictionary:
	var result := {name = place.name.replace("/", " ")}
	result.merge(_convert(node, place, wires))
	return result


func _convert(node: AnimationNode, place: Place, wires: Callable) -> Dictionary:
	if node is AnimationNodeAnimation:
		return _convert_clip(node, place)
	if node is AnimationNodeBlendTree:
		return _convert_wire(place, node, place, "output", 0)
	if node is AnimationNodeStateMachine:
		return Machines.convert_machine(self, node, place)
	if node is AnimationNodeBlendSpace1D or node is AnimationNodeBlendSpace2D:
		return _convert_space(node, place)
	if node is AnimationNodeTransition:
		return Machines.convert_switch(self, node, place, wires)
	if node is AnimationNodeTimeScale:
		place.paces.append(_amount(place, "scale"))
		return wires.call(0, place)
	if node is AnimationNodeOneShot:
		var below: Dictionary = wires.call(0, place)
		var is_added: bool = node.mix_mode == AnimationNodeOneShot.MIX_MODE_ADD
		place.zero = "rest" if is_added else place.zero
		if not node.sync and not is_added:
			_lose_pause(place)
		return _layers([below, _layer(node, place, Machines.convert_one_shot(self, node, place, wires), "", is_added)])
	if node is AnimationNodeBlend2 and node.filter_enabled:
		var amount := _amount(place, "blend_amount")
		return _layers([wires.call(0, place), _layer(node, place, wires.call(1, _gated(node, place, amount)), amount)])
	if node is AnimationNodeBlend2 or node is AnimationNodeBlend3:
		var points: Array[Dictionary] = []
		for index in node.get_input_count():
			points.append({value = index + 2 - node.get_input_count(), node = wires.call(index, place)})
		return _blend(node, place, {type = "blend1d", input = _amount(place, "blend_amount")}, points)
	if node is AnimationNodeAdd2 or node is AnimationNodeAdd3:
		var amount := _amount(place, "add_amount")
		var layers: Array[Dictionary] = [wires.call(node.get_input_count() - 2, place)]
		place.zero = "rest"
		if node is AnimationNodeAdd3:
			lose(place, "Godot turns a joint by `-add` before `in`, and a graph after it. Check the pose at a negative amount.")
			layers.append(_layer(node, place, wires.call(0, _gated(node, place, "-" + amount)), "-" + amount, true))
		layers.append(_layer(node, place, wires.call(node.get_input_count() - 1, _gated(node, place, amount)), amount, true))
		return _layers(layers)
	if node is AnimationNodeSub2 and place.zero and not node.filter_enabled:
		var taken: Dictionary = wires.call(1, place)
		if taken.type == "simple" and parameter(place, "sub_amount") == 1:
			place.zero = clips.take_back(taken.animations[0].slot)
			lose(place, "what it subtracts is held at its first frame, and `sub_amount` at 1.")
			return wires.call(0, place)
	var has_input := node.get_input_count() > 0 and wires.is_valid()
	lose(place, "a graph has nothing like this %s, so it %s." % [node.get_class(), "plays its first input" if has_input else "is empty"])
	return wires.call(0, place) if has_input else {type = "empty"}


func _amount(place: Place, key: String) -> String:
	return input(place.path + key, place.name, "float", parameter(place, key))


## What is plugged into a port of `consumer`. It runs as at `from`, in the blend tree at `outer`.
func _convert_wire(from: Place, tree: AnimationNodeBlendTree, outer: Place, consumer: String, port: int) -> Dictionary:
	var connections: Array = tree.get("node_connections")
	for at in range(0, connections.size(), 3):
		if connections[at] == consumer and connections[at + 1] == port:
			var source: String = connections[at + 2]
			var place := from.inside(source)
			place.path = outer.path + source + "/"
			var wires := func(inner_port: int, inner: Place) -> Dictionary: return _convert_wire(inner, tree, outer, source, inner_port)
			return convert_node(tree.get_node(source), place, wires)
	lose(from, "nothing is plugged into input %d of `%s`, so that is empty." % [port, consumer])
	return {name = "empty", type = "empty"}


func _convert_clip(node: AnimationNodeAnimation, place: Place) -> Dictionary:
	var animation := clips.find(node.animation)
	if not animation:
		lose(place, "there is no animation `%s`, so it is empty." % node.animation)
		return {type = "empty"}
	var result := {type = "simple", animations = [{slot = clips.slot(node.animation, place.zero)}]}
	var loop_mode := node.loop_mode if node.use_custom_timeline else animation.loop_mode
	var paces := place.paces.duplicate()
	if node.use_custom_timeline and node.stretch_time_scale and not is_equal_approx(node.timeline_length, animation.length):
		paces.append(str(rounded(animation.length / node.timeline_length)))
	if node.use_custom_timeline and (node.start_offset or not (node.stretch_time_scale or is_equal_approx(node.timeline_length, animation.length))):
		lose(place, "its custom timeline's offset and length. Give the clip `from` and `to`.")
	if node.play_mode == AnimationNodeAnimation.PLAY_MODE_BACKWARD:
		paces.append("-1")
	if loop_mode == Animation.LOOP_PINGPONG:
		lose(place, "it loops from its start, not back and forth.")
	if loop_mode == Animation.LOOP_NONE:
		result.loop = false
	if not node.advance_on_start and not place.starts_at_once:
		result.advanceOnStart = false
	if paces:
		result.timeMultiplier = " * ".join(paces)
	return result


func _convert_space(node: AnimationRootNode, place: Place) -> Dictionary:
	var at: Variant = parameter(place, "blend_position")
	var source := place.path + "blend_position"
	var points: Array[Dictionary] = []
	for index: int in node.get_blend_point_count():
		var position: Variant = node.get_blend_point_position(index)
		var point := {x = rounded(position.x), y = rounded(position.y)} if position is Vector2 else {value = rounded(position)}
		point.node = convert_node(node.get_blend_point_node(index), place.inside(str(index)))
		points.append(point)
	if points.is_empty():
		return {type = "empty"}
	if node.blend_mode != AnimationNodeBlendSpace2D.BLEND_MODE_INTERPOLATED:
		lose(place, "its discrete blend mode. It blends smoothly.")
	if node is AnimationNodeBlendSpace1D:
		return _blend(node, place, {type = "blend1d", input = input(source, place.name, "float", at)}, points)
	if not node.auto_triangles:
		lose(place, "the triangles that were drawn by hand. A graph works out its own.")
	var x := input(source + ".x", place.name + "_x", "float", at.x)
	return _blend(node, place, {type = "blend2d", inputX = x, inputY = input(source + ".y", place.name + "_y", "float", at.y)}, points)


## Points that are all clips, and run alike, become slots.
func _blend(node: AnimationNode, place: Place, blend: Dictionary, points: Array[Dictionary]) -> Dictionary:
	var first: Dictionary = points[0].node
	var is_plain := true
	var nodes: Array[Dictionary] = []
	for point in points:
		nodes.append(point.node)
		is_plain = is_plain and point.node.type == "simple" and ["loop", "timeMultiplier"].all(func(key: String) -> bool: return point.node.get(key) == first.get(key))
	name_apart(nodes)
	if nodes.all(func(inner: Dictionary) -> bool: return not inner.get("loop", true)):
		blend.loop = false
	if not nodes.any(func(inner: Dictionary) -> bool: return inner.has("animations") and inner.get("advanceOnStart", true)):
		blend.advanceOnStart = false
	if is_plain and first.has("timeMultiplier"):
		blend.timeMultiplier = first.timeMultiplier
	for point: Dictionary in points if is_plain else []:
		point.slot = point.node.animations[0].slot
		point.erase("node")
	if is_plain:
		blend.inOrder = true
	else:
		lose(place, "how Godot mixes rotations. Between its points, a joint may be some centimetres off.")
	if not node.sync:
		_lose_pause(place)
	blend.animations = points
	return blend


func _lose_pause(place: Place) -> void:
	lose(place, "with Sync off, Godot pauses an input that has no weight. Here it runs on.")


## With Sync off, Godot pauses a layer that has no weight.
func _gated(node: AnimationNodeSync, place: Place, weight: String) -> Place:
	var gated := place.inside("")
	if not node.sync:
		lose(place, "with Sync off, Godot also pauses this while a later node hides it. Here it then runs on.")
		gated.paces.append("clamp(%s * 100000, 0, 1)" % weight)
	return gated


func _layer(node: AnimationNode, place: Place, layer: Dictionary, weight: String, is_added := false) -> Dictionary:
	if weight:
		layer.weight = weight
	if is_added:
		layer.additive = true
	if node.filter_enabled:
		layer.mask = place.path.trim_prefix("parameters/").trim_suffix("/")
		var bones := clips.bones(node.get("filters"))
		if bones.is_empty():
			lose(place, "its filter has no bone of the rig, so its layer is off.")
			layer.erase("mask")
			layer.weight = 0
		elif not _masks.any(func(mask: Dictionary) -> bool: return mask.name == layer.mask):
			_masks.append({name = layer.mask, bones = bones})
	return layer


func _layers(layers: Array[Dictionary]) -> Dictionary:
	name_apart(layers)
	return {type = "layers", children = layers}


static func name_apart(siblings: Array[Dictionary]) -> void:
	var taken := {}
	for node in siblings:
		while taken.has(node.name):
			node.name += "'"
		taken[node.name] = true

@tool
class_name BacklotCharacter
extends Node3D
## An animator and its weapons, which follow edits and which a debugger can attach to. +Z is ahead, as in glTF.

## Its graph has loaded, and it runs.
signal started
## The graph fired an event. `details` has the `path` and `weight` of the node that did, and a `count`.
## It also has the event's `data`, if any, and for a window `window`, which is "open" or "close".
signal event_fired(event: String, details: Dictionary)
## `details` has `change` ("attached", "detached" or "failed"), `slot`, `weapon`, `posture`, `attachmentPoint` and `reason`.
signal weapon_changed(details: Dictionary)
## It shows a model that it has loaded, at first or after an edit. `slot` is a weapon's, or "" for the rig's model.
signal model_shown(node: Node3D, slot: String)

enum Updates {
	MANUAL, ## Only by advance().
	IDLE, ## In each frame. With a `body`, in each physics tick.
	PHYSICS,
}

const Figure := preload("figure.gd")
const INPUTS := "inputs/"
const TYPES := {float = TYPE_FLOAT, int = TYPE_INT, bool = TYPE_BOOL, trigger = TYPE_BOOL}

## A graph's stem or path.
@export var graph := "":
	set(value):
		graph = value
		_restart()
## By default, the first in the tree.
@export var link: BacklotLink
## What editors know it by, which is unique in the link. By default the node's name, with a number if that is taken.
@export var id := ""
## The rig's file as Godot imported it. Without one, the character loads that file itself, and again after each edit.
@export var model: Node3D:
	set(value):
		model = value
		_follow_rig()
## Root motion turns this body, sets its velocity and slides it.
@export var body: CharacterBody3D:
	set(value):
		body = value
		_schedule()
@export var updates := Updates.IDLE:
	set(value):
		updates = value
		_schedule()
## What its right hand holds at the start.
@export var weapon := ""
## The node that each IK chain reaches for, by the chain's name. Once it runs, use reach().
@export var ik_targets: Dictionary[String, Node3D] = {}
## The physics layers that the graph's `feet` stand on. With none they stay as the clips have them, as for a jump.
@export_flags_3d_physics var ground_mask := 1:
	set(value):
		if ground_mask != value:
			ground_mask = value
			_schedule()
## The animation set to start with.
@export var animation_set := ""
## For weighted picks.
@export var random_seed := 0

var is_started: bool:
	get:
		return _handle > 0
## A debugger has paused it. It then takes no steps, so hold its body still too.
var is_paused: bool:
	get:
		return is_started and _runtime.is_paused(_handle) == 1

var _link: BacklotLink
var _runtime: BacklotRuntime
var _handle := 0
var _id := ""
var _inputs: Array = []
var _values := {}
var _reaches := {}
var _wanted_weapons := {}
var _detail := {every = 1, without = ""}
var _figure := Figure.new()
var _space: Node3D
var _fault := ""


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			_join.call_deferred()
			_schedule()
		NOTIFICATION_EXIT_TREE:
			_schedule(false)
		NOTIFICATION_PAUSED, NOTIFICATION_UNPAUSED, NOTIFICATION_DISABLED, NOTIFICATION_ENABLED:
			_schedule()
		NOTIFICATION_PREDELETE:
			_stop()
			if is_instance_valid(_link):
				_link._members.erase(self)


## Starts it now. It does this itself at the end of the frame in which it enters the tree, or else when its link loads.
func start() -> bool:
	_join()
	return is_started


## Sets an input for the updates to come. A trigger clears after one. False for an input that the graph lacks.
func set_input(input: String, value: Variant = true) -> bool:
	_values[input] = value
	return not is_started or _runtime.set_input(_handle, input, float(value)) == 1


## Switches to an animation set, keeping every phase. False when there is no such set.
func use_set(set_name: String) -> bool:
	if is_started and _runtime.use_set(_handle, set_name) != 1:
		return false
	animation_set = set_name
	return true


## Makes a far character cheaper, with its logic unchanged. It gets a new pose in one of `every` updates, and the joints
## and blend shapes of the graph's mask `without` stay at rest. False for `every` below 1 or an unknown mask.
func set_detail(every := 1, without := "") -> bool:
	if every < 1 or (is_started and _runtime.set_detail(_handle, every, without) != 1):
		return false
	_detail.every = every
	_detail.without = without
	return true


## Has an IK chain follow a node, or with null let go. False when there is no such chain.
## Its knee or elbow points towards `pole`. When it `turns`, its last joint also takes the target's rotation.
func reach(chain: String, target: Node3D, weight := 1.0, pole: Node3D = null, turns := false) -> bool:
	ik_targets[chain] = target
	_reaches[chain] = {weight = weight, pole = pole.get_instance_id() if pole else 0, turns = turns}
	return not is_started or _tie_target(chain)


## Has the graph's `lookAt` follow a node, or with null let go. False when the graph has none.
func watch(target: Node3D, weight := 1.0) -> bool:
	return reach("lookAt", target, weight)


## One step of this character alone. It poses the model, and emits the step's signals.
func advance(seconds: float) -> void:
	if is_started:
		_runtime.step(_handle, seconds)
		if _link._walkers.has(self):
			_plant_feet()
		_link._tell_news()


## Whether a window of this name, which is an event with an `until`, is open in any node.
func is_in_window(window: String) -> bool:
	return is_started and _runtime.in_window(_handle, window) == 1


## A curve of its clips after the last update, blended as the pose is. It is 0 when none that plays has it.
func get_curve(curve: String) -> float:
	return _runtime.bytes().decode_double(0) if is_started and _runtime.curve(_handle, curve) >= 0 else 0.0


## How far the last update moved it, in its model's space as that was before.
func get_root_motion() -> Transform3D:
	if not is_started or _runtime.motion(_handle) < 0:
		return Transform3D.IDENTITY
	var motion: PackedFloat64Array = _runtime.bytes().to_float64_array()
	return Transform3D(Basis(Vector3.UP, motion[3]), Vector3(motion[0], motion[1], motion[2]))


## A joint in model space, by its name in the rig's file.
func get_joint(joint: String) -> Transform3D:
	if not is_started or _runtime.joint(_handle, joint) < 0:
		push_error("Backlot: " + (_runtime.text() if is_started else "%s has not started." % name))
		return Transform3D.IDENTITY
	var m: PackedFloat32Array = _runtime.bytes().to_float32_array()
	return Transform3D(Vector3(m[0], m[1], m[2]), Vector3(m[4], m[5], m[6]), Vector3(m[8], m[9], m[10]), Vector3(m[12], m[13], m[14]))


## The model that it poses, or with a slot that weapon's. Null until it is shown.
func get_shown(slot := "") -> Node3D:
	return model if model and not slot else _figure.get_node(slot)


## False, with the slot as it was and the reason in `weapon_changed`, for an unknown weapon, posture, joint or model.
func equip(weapon_name: String, posture := "", slot := "rightHand") -> bool:
	if not is_started:
		_wanted_weapons[slot] = [weapon_name, posture]
		return true
	return _change_weapon(slot, weapon_name, posture)


func set_posture(posture: String, slot := "rightHand") -> bool:
	return is_started and _change_weapon(slot, null, posture)


func unequip(slot := "rightHand") -> void:
	_wanted_weapons.erase(slot)
	if is_started:
		_change_weapon(slot, null, null)


## For each that it holds: `slot`, `weapon`, `posture`, `attachmentPoint` and `model`.
func get_weapons() -> Array:
	return _link._parse(_runtime.weapons(_handle), []) if is_started else []


## Those of the slot's weapon, in the world: `name`, `shape`, `centre`, `rotation`, and `halfExtents` or `radius`.
func get_colliders(slot := "rightHand") -> Array:
	if not is_started:
		return []
	var world := (_space if is_instance_valid(_space) else self).global_transform
	var matrix := PackedFloat32Array()
	for column: Vector3 in [world.basis.x, world.basis.y, world.basis.z, world.origin]:
		matrix.append_array([column.x, column.y, column.z, 0])
	matrix[15] = 1
	var placed: Variant = _link._parse(_runtime.place_weapon(_handle, slot, matrix.to_byte_array()), null)
	return placed.colliders if placed else []


## The inputs, the nodes that play and the events of the last update.
func get_frame() -> Dictionary:
	return _link._parse(_runtime.frame(_handle), {}) if is_started else {}


## A snapshot of the animator, which outlasts edits to the graph.
func save() -> String:
	return _runtime.text() if is_started and _runtime.save(_handle) == 0 else ""


func restore(snapshot: String) -> bool:
	return is_started and _runtime.restore(_handle, snapshot) == 0 and _runtime.draw(_handle) == 0


func _get_property_list() -> Array[Dictionary]:
	var types := {}
	# A scene keeps its values also while no graph is loaded.
	for input: String in _values if _inputs.is_empty() else {}:
		types[input] = typeof(_values[input])
	for input: Dictionary in _inputs:
		types[input.name] = TYPES[input.type]
	var properties: Array[Dictionary] = []
	for input: String in types:
		var usage := PROPERTY_USAGE_DEFAULT if _values.has(input) else PROPERTY_USAGE_EDITOR
		properties.append({name = INPUTS + input, type = types[input], usage = usage})
	return properties


func _set(property: StringName, value: Variant) -> bool:
	if not property.begins_with(INPUTS):
		return false
	set_input(property.trim_prefix(INPUTS), value)
	# An input that is left at its default follows the graph when that default is edited.
	if Engine.is_editor_hint() and _property_get_revert(property) != null and float(value) == float(_property_get_revert(property)):
		_values.erase(property.trim_prefix(INPUTS))
	return true


func _get(property: StringName) -> Variant:
	if not property.begins_with(INPUTS):
		return null
	var input := property.trim_prefix(INPUTS)
	return false if is_started and _is_trigger(input) else _values.get(input, _property_get_revert(property))


func _property_can_revert(property: StringName) -> bool:
	return _property_get_revert(property) != null


func _property_get_revert(property: StringName) -> Variant:
	for input: Dictionary in _inputs:
		if INPUTS + input.name == property:
			return type_convert(input.default, TYPES[input.type])
	return null


func _is_trigger(input_name: String) -> bool:
	return _inputs.any(func(input: Dictionary) -> bool: return input.name == input_name and input.type == "trigger")


func _join() -> void:
	if not is_inside_tree() or is_started:
		return
	if is_instance_valid(_link):
		_link._members.erase(self)
	_link = link if is_instance_valid(link) else get_tree().get_first_node_in_group(BacklotLink.GROUP)
	if _link:
		_runtime = _link.runtime
		_link._members[self] = true
		_follow_files()
	elif not Engine.is_editor_hint():
		push_error("Backlot: %s needs a BacklotLink in the tree." % name)


func _restart() -> void:
	_stop()
	if is_inside_tree():
		_join.call_deferred()


func _follow_files() -> void:
	if is_started:
		_follow_rig()
	elif _link.is_loaded and graph and is_inside_tree():
		_begin()


func _begin() -> void:
	_id = id if id else String(name)
	for other: Node in _link._started.values() if id else []:
		if other._id == id and other.is_queued_for_deletion():
			other._stop()
	while not id and _link._ids.has(_id):
		_id = "%s-%d" % [name, _link._next_number()]
	var settings := {id = _id, graph = graph}
	if animation_set:
		settings.set = animation_set
	var handle: int = _runtime.add_character(JSON.stringify(settings), random_seed)
	if handle < 0:
		# It tries again with each edit, since the graph may yet come.
		if _fault != _runtime.text() and not Engine.is_editor_hint():
			_fault = _runtime.text()
			push_error("Backlot: %s can't start. %s" % [name, _fault])
		return
	if Engine.is_editor_hint():
		_list_inputs(_link._get_layout(handle))
		_runtime.remove_character(handle)
		return
	_handle = handle
	_link._started[handle] = self
	_link._ids[_id] = true
	for input: String in _values:
		set_input(input, _values[input])
	if not set_detail(_detail.every, _detail.without):
		push_error("Backlot: the graph of %s has no mask \"%s\"." % [name, _detail.without])
	if weapon and not _wanted_weapons.has("rightHand"):
		_wanted_weapons["rightHand"] = [weapon, ""]
	for slot: String in _wanted_weapons:
		if _runtime.equip(handle, slot, _wanted_weapons[slot][0], _wanted_weapons[slot][1]) < 0:
			push_error("Backlot: " + _runtime.text())
	_wanted_weapons.clear()
	_follow_rig()
	started.emit()


func _stop() -> void:
	if not is_started:
		return
	for input: String in _values.keys():
		if _is_trigger(input):
			_values.erase(input)
	_runtime.remove_character(_handle)
	_link._started.erase(_handle)
	_link._ids.erase(_id)
	_link._bodies.erase(self)
	_link._walkers.erase(self)
	_handle = 0
	_figure.clear()


func _list_inputs(layout: Dictionary) -> void:
	if _inputs != layout.inputs:
		_inputs = layout.inputs
		notify_property_list_changed()


func _follow_rig() -> void:
	if not is_started:
		return
	var layout := _link._get_layout(_handle)
	_list_inputs(layout)
	_space = _figure.follow_rig(self, _link, _handle, layout.rig)
	for chain: String in ik_targets:
		_tie_target(chain)
	_figure.follow_weapons(self, _link, _handle)
	_schedule()


func _tie_target(chain: String) -> bool:
	var target: int = ik_targets[chain].get_instance_id() if is_instance_valid(ik_targets[chain]) else 0
	var how: Dictionary = _reaches.get(chain, {weight = 1.0, pole = 0, turns = false})
	return _runtime.tie_target(_handle, chain, target, how.weight, how.pole, int(how.turns)) == 1


func _schedule(is_staying := true) -> void:
	if not is_started:
		return
	var group := updates if is_staying and is_inside_tree() and can_process() else Updates.MANUAL
	_link._bodies.erase(self)
	if body and group != Updates.MANUAL:
		group = Updates.PHYSICS
		_link._bodies[self] = true
	_link._walkers.erase(self)
	if _runtime.wait_for_ground(_handle, int(ground_mask != 0)) == 1:
		# Physics that has its own thread takes rays only in a tick.
		if group == Updates.IDLE and ProjectSettings.get_setting("physics/3d/run_on_separate_thread"):
			group = Updates.PHYSICS
		_link._walkers[self] = group
	_runtime.set_group(_handle, group)


## Gives each foot its ground, and then poses the model, which the step has left undone.
func _plant_feet() -> void:
	if is_instance_valid(_space) and _space.is_inside_tree() and _runtime.foot_rays(_handle) >= 0:
		var ends := _runtime.bytes().to_float32_array()
		var world := _space.global_transform
		var ray := PhysicsRayQueryParameters3D.create(Vector3.ZERO, Vector3.ZERO, ground_mask, _own_colliders())
		for at in range(0, ends.size(), 6):
			ray.from = world * Vector3(ends[at], ends[at + 1], ends[at + 2])
			ray.to = world * Vector3(ends[at + 3], ends[at + 4], ends[at + 5])
			var hit := _space.get_world_3d().direct_space_state.intersect_ray(ray)
			var found := PackedFloat32Array()
			if hit:
				var point: Vector3 = world.affine_inverse() * hit.position
				var normal: Vector3 = world.basis.transposed() * hit.normal
				found = [point.x, point.y, point.z, normal.x, normal.y, normal.z]
			@warning_ignore("integer_division")
			_runtime.ground(_handle, at / 6, found.to_byte_array())
	_runtime.draw(_handle)


## Its `body`, and the nearest moving body above it. It doesn't stand on those.
func _own_colliders() -> Array[RID]:
	var colliders: Array[RID] = []
	if is_instance_valid(body):
		colliders.append(body.get_rid())
	var node := get_parent()
	while node:
		if node is CharacterBody3D or node is RigidBody3D:
			colliders.append((node as PhysicsBody3D).get_rid())
			break
		node = node.get_parent()
	return colliders


## The game keeps the velocity along Y, for its gravity and jumps, unless the graph moves that way.
func _move_body(seconds: float) -> void:
	if not is_instance_valid(body) or not body.is_inside_tree() or is_paused or seconds <= 0:
		return
	var motion := get_root_motion()
	var velocity := (_space if is_instance_valid(_space) else self).global_basis * motion.origin / seconds
	body.velocity = Vector3(velocity.x, velocity.y if motion.origin.y else body.velocity.y, velocity.z)
	body.move_and_slide()
	body.rotate_object_local(Vector3.UP, motion.basis.get_euler().y)


func _change_weapon(slot: String, weapon_name: Variant, posture: Variant) -> bool:
	var is_done: bool = _runtime.equip(_handle, slot, weapon_name, posture) == 0
	_link._tell_news()
	return is_done


func _hear(news: Dictionary) -> void:
	var type: String = news.type
	news.erase("type")
	news.erase("character")
	if type == "event":
		event_fired.emit(news.name, news)
	else:
		_figure.follow_weapons(self, _link, _handle)
		weapon_changed.emit(news)


func _announce_model(node_id: int, slot: String) -> void:
	var node := _figure.get_node(slot)
	if node and node.get_instance_id() == node_id:
		model_shown.emit(node, slot)

@tool
extends RefCounted
## The models that one character shows: its rig's, and its weapons'. It ties their nodes to the runtime, which poses them.

const Model := preload("model.gd")
const Rigging := preload("rigging.gd")

## By slot, and the rig's own under "": the Model, and the copy that is shown.
var _shown := {}
var _warned: PackedStringArray


func get_node(slot: String) -> Node3D:
	return _shown[slot][1] if _shown.has(slot) and is_instance_valid(_shown[slot][1]) else null


## Shows the rig's model, unless the character has one of its own, and ties it. Returns the node of model space.
func follow_rig(character: Node3D, link: Node, handle: int, rig: Variant) -> Node3D:
	var own: Node3D = character.model if is_instance_valid(character.model) else null
	_show(character, "", link._get_model(rig.path) if rig and not own else null)
	var model := own if own else get_node("")
	var space := model if model else character
	link.runtime.retie(handle, space.get_instance_id())
	if rig and model:
		var rigging := Rigging.new(rig, model, PackedStringArray() if own else _shown[""][0].names)
		if own and (rigging.missing or rigging.morphs.size() < rig.morphs.size()):
			# The rig names only its joints, and Godot makes up names for nodes that have none or share one. The file has them all.
			var file: Model = link._get_model(rig.path)
			if file.is_pending:
				rigging.missing.clear()
			else:
				rigging = Rigging.new(rig, model, file.names)
		for tie in rigging.joints:
			link.runtime.tie_joint(handle, tie[0], tie[1], tie[2])
		for tie in rigging.morphs:
			link.runtime.tie_morph(handle, tie[0], tie[1], tie[2])
		if rigging.missing and rigging.missing != _warned:
			push_warning("Backlot: the model of %s lacks these bones of %s: %s." % [character.name, rig.path, ", ".join(rigging.missing)])
		_warned = rigging.missing
	return space


func follow_weapons(character: Node3D, link: Node, handle: int) -> void:
	var wanted := {}
	for held: Dictionary in character.get_weapons():
		if held.model:
			wanted[held.slot] = link._get_model(held.model)
	for slot: String in wanted.merged(_shown):
		if slot:
			_show(character, slot, wanted.get(slot))
			link.runtime.tie_weapon(handle, slot, get_node(slot).get_instance_id() if get_node(slot) else 0)
	link.runtime.draw(handle)


func clear() -> void:
	for slot: String in _shown.keys():
		_show(null, slot, null)


## While a new version is on its way, the old one stays.
func _show(character: Node3D, slot: String, model: Model) -> void:
	if model and (model.is_pending or (get_node(slot) and _shown[slot][0] == model)):
		return
	if get_node(slot):
		get_node(slot).hide()
		get_node(slot).queue_free()
	_shown.erase(slot)
	if model and model.scene:
		var copy: Node3D = model.scene.instantiate()
		_shown[slot] = [model, copy]
		character.add_child(copy)
		character._announce_model.call_deferred(copy.get_instance_id(), slot)

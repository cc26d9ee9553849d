@tool
extends RefCounted
## Finds a rig's joints and morph targets in a model. Godot reorders bones and renames them, so it goes by name.

## For each joint that was found: its index, the instance id of a Skeleton3D or a Node3D, and the bone or -1.
var joints: Array[PackedInt64Array] = []
## For each morph target: its index, the instance id of a MeshInstance3D, and the blend shape.
var morphs: Array[PackedInt64Array] = []
## The joints that bend a mesh and have no bone.
var missing: PackedStringArray

var _bones := {}
var _nodes := {}


## `names` has Godot's name for each node of the rig's file. Without it, they are worked out from the joints' names.
func _init(rig: Dictionary, model: Node, names: PackedStringArray) -> void:
	for node in model.find_children("*", "Node3D", true, false) + [model]:
		if node is Skeleton3D:
			for bone: int in node.get_bone_count():
				_bones.get_or_add(node.get_bone_name(bone).validate_node_name(), []).append([node.get_instance_id(), bone])
		elif node != model and node is not BoneAttachment3D:
			_nodes[String(node.name)] = node
	var name_of := {}
	for joint: Dictionary in rig.joints:
		var node := int(joint.node)
		name_of[node] = (names[node] if node < names.size() else joint.name).validate_node_name()

	# A mesh may have a bone's name, so the joints of skins choose first.
	var is_skinned := {}
	for skin: Dictionary in rig.skins:
		for joint: int in skin.joints:
			is_skinned[joint] = true
	for joint: int in is_skinned:
		if not _take_bone(joint, name_of[int(rig.joints[joint].node)]):
			missing.append(rig.joints[joint].name)
	for joint: int in rig.joints.size():
		var name: String = name_of[int(rig.joints[joint].node)]
		if is_skinned.has(joint) or _take_bone(joint, name):
			continue
		# Godot moves a skinned mesh under its skeleton, where it must stay.
		var node: Node3D = _nodes.get(name)
		if node and node.get_parent() is not Skeleton3D:
			joints.append(PackedInt64Array([joint, node.get_instance_id(), -1]))

	for morph: int in rig.morphs.size():
		# A mesh's node need not be a joint.
		var node := int(rig.morphs[morph].node)
		var mesh := _nodes.get(names[node].validate_node_name() if node < names.size() else name_of.get(node)) as MeshInstance3D
		var shape := int(rig.morphs[morph].target)
		if mesh and shape < mesh.get_blend_shape_count():
			morphs.append(PackedInt64Array([morph, mesh.get_instance_id(), shape]))


func _take_bone(joint: int, name: String) -> bool:
	var bone: Variant = _bones.get(name, []).pop_front()
	if bone:
		joints.append(PackedInt64Array([joint] + bone))
	return bone != null

@tool
extends RefCounted
## Traces a tree's animations and bones back to the files that Godot imported, and to the names that they have there.

const Model := preload("model.gd")
const MODELS: PackedStringArray = ["glb", "gltf", "vrm", "fbx"]
const POSING: Array[int] = [Animation.TYPE_POSITION_3D, Animation.TYPE_ROTATION_3D, Animation.TYPE_SCALE_3D, Animation.TYPE_BLEND_SHAPE]

## The model's path in the project, or "".
var rig := ""
## A set's `animations`.
var slots := {}
var losses: PackedStringArray

var _mixer: AnimationMixer
var _animations: Dictionary[String, String] = {}
var _gltfs := {}


func _init(tree: AnimationTree) -> void:
	var player := tree.get_node_or_null(tree.anim_player) as AnimationMixer
	_mixer = player if player else tree
	var model := _mixer.get_node_or_null(_mixer.root_node)
	var skeletons := model.find_children("*", "Skeleton3D", true, false) if model else []
	var node: Node = skeletons[0] if skeletons else model
	while node and not rig:
		rig = _model_of(node.scene_file_path)
		node = node.get_parent()
	# In an inherited scene, only its resources say where it came from.
	for mesh: MeshInstance3D in skeletons[0].find_children("*", "MeshInstance3D", true, false) if skeletons else []:
		rig = rig if rig or not mesh.mesh else _model_of(mesh.mesh.resource_path)
	if not rig:
		losses.append("the model, which comes from no glTF or FBX file. Export it as one, and make that the graph's `rig`.")
	if skeletons.size() > 1:
		losses.append("all but the first of the model's %d skeletons." % skeletons.size())


func find(name: String) -> Animation:
	return _mixer.get_animation(name) if _mixer.has_animation(name) else null


func length_of(slot_name: String) -> float:
	return find(_animations[slot_name]).length


## The slot that plays an animation. `zero` is as in conversion.gd's Place.
func slot(name: String, zero: String) -> String:
	var key := name if zero == "" else name + (" added" if zero == "rest" else " minus " + zero)
	if slots.has(key):
		return key
	var reference := _reference(name)
	var clip := {clip = reference, from = 0} if reference else {length = find(name).length}
	# In Godot each clip of a blend keeps its own time.
	clip.sync = false
	if zero and reference:
		clip.reference = "rest" if zero == "rest" else _reference(zero)
	var events := _events(name)
	if events:
		clip.events = events
	slots[key] = clip
	_animations[key] = name
	return key


## Removes a slot that nothing plays after all. Returns its animation.
func take_back(slot_name: String) -> String:
	slots.erase(slot_name)
	return _animations[slot_name]


## The rig's names for the bones and blend shapes of these tracks.
func bones(tracks: Array) -> Array:
	var names := {}
	for node: Dictionary in _gltf(rig).get("nodes", []):
		names[str(node.get("name")).replace(":", "_").replace("/", "_")] = node.get("name")
	for mesh: Dictionary in _gltf(rig).get("meshes", []):
		for shape: String in mesh.get("extras", {}).get("targetNames", []):
			names[shape] = shape
	var found := []
	for track: NodePath in tracks:
		var name := String(track.get_concatenated_subnames()) if track.get_subname_count() else String(track).get_file()
		if names.has(name) or names.is_empty():
			found.append(names.get(name, name))
		else:
			_lose("the track %s, as %s has no such bone. A bone map in the importer renames them." % [track, rig])
	return found


func _lose(what: String) -> void:
	if what not in losses:
		losses.append(what)


static func _model_of(resource_path: String) -> String:
	var path := resource_path.get_slice("::", 0).trim_prefix("res://")
	return path if path.get_extension().to_lower() in MODELS else ""


## The JSON of a glTF file. It is empty for any other.
func _gltf(path: String) -> Dictionary:
	if not _gltfs.has(path):
		var bytes := FileAccess.get_file_as_bytes("res://" + path) if path and path.get_extension().to_lower() != "fbx" else PackedByteArray()
		if bytes.size() > Model.GLB_HEADER and bytes.decode_u32(0) == Model.GLB_MAGIC:
			bytes = bytes.slice(Model.GLB_HEADER, Model.GLB_HEADER + bytes.decode_u32(12))
		var json := JSON.new()
		_gltfs[path] = json.data if bytes and json.parse(bytes.get_string_from_utf8()) == OK and json.data is Dictionary else {}
	return _gltfs[path]


## The importer respells a name, and drops a "loop" or "cycle" from it.
static func _plain(name: String) -> String:
	return RegEx.create_from_string(r"[-_ ](loop|cycle)$|^(loop|cycle)[-_ ]|[^\p{L}\p{N}]").sub(name.to_lower(), "", true)


func _reference(name: String) -> String:
	var own_file := _model_of(find(name).resource_path)
	var path := own_file if own_file else rig
	var clip := name.get_slice("/", name.get_slice_count("/") - 1)
	var listed: Array = _gltf(path).get("animations", []).map(func(animation: Dictionary) -> String: return animation.get("name", ""))
	var alike := [clip] if clip in listed else listed.filter(func(other: String) -> bool: return _plain(other) == _plain(clip))
	if alike.size() == 1 and not own_file:
		_lose("any edit that `%s` has had in Godot. It plays as it is in %s." % [name, path])
	if alike.size() == 1:
		return "%s#%s" % [path, alike[0]]
	if own_file and listed.size() <= 1:
		return path if listed else "%s#%s" % [path, clip]
	_lose("the pose of `%s`, which is in no model's file by that name. Its slot has a stand-in of the same length." % name)
	return ""


## Each key of a method track becomes an event, with its arguments as `data`.
func _events(name: String) -> Array[Dictionary]:
	var animation := find(name)
	var events: Array[Dictionary] = []
	for track in animation.get_track_count():
		if animation.track_get_type(track) == Animation.TYPE_METHOD:
			for key in animation.track_get_key_count(track):
				var event := {name = animation.method_track_get_name(track, key)}
				event.time = snappedf(clampf(animation.track_get_key_time(track, key) / animation.length, 0, 1), 0.0001)
				if animation.method_track_get_params(track, key):
					event.data = animation.method_track_get_params(track, key)
				events.append(event)
				_lose("the call of %s() in `%s`. It is an event, so connect `event_fired`." % [event.name, name])
		elif animation.track_get_type(track) not in POSING:
			_lose("the track %s of `%s`, which moves no bone." % [animation.track_get_path(track), name])
	return events

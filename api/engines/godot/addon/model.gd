@tool
extends RefCounted
## One version of a glTF file of the project, as Godot has loaded it. All who show it share its meshes.

const GLB_HEADER := 20
const GLB_MAGIC := 0x46546C67

## Null when the file can't be loaded, and while a file that it needs is on its way.
var scene: PackedScene
## What Godot named each of the file's nodes.
var names: PackedStringArray
var is_pending := false
## Of each file that it was made from, by path.
var _versions := {}


func _init(link: Node, path: String) -> void:
	# An FBX or BVH file has its conversion beside it.
	var bytes := _read_whole(link, path + ".glb" if path.get_extension().to_lower() in ["fbx", "bvh"] else path)
	if is_pending:
		return
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	var root: Node = null
	if bytes and document.append_from_buffer(bytes, "", state) == OK:
		root = document.generate_scene(state)
	if not root:
		push_warning("Backlot: Godot can't load the model %s." % path)
		return
	for node in state.get_nodes():
		names.append(node.resource_name)
	scene = PackedScene.new()
	scene.pack(root)
	root.free()


func is_current(link: Node) -> bool:
	return not is_pending and _versions.keys().all(func(path: String) -> bool: return link.get_version(path) == _versions[path])


func _read(link: Node, path: String) -> PackedByteArray:
	_versions[path] = link.get_version(path)
	var bytes: Variant = link.try_read(path)
	is_pending = is_pending or (bytes == null and link.runtime.failure() == "pending")
	return bytes if bytes != null else PackedByteArray()


## The model with the buffers and pictures that lie beside it put inside, so that Godot opens no file that it names.
func _read_whole(link: Node, path: String) -> PackedByteArray:
	var bytes := _read(link, path)
	var start := GLB_HEADER if bytes.size() > GLB_HEADER and bytes.decode_u32(0) == GLB_MAGIC else 0
	var end := start + bytes.decode_u32(12) if start else bytes.size()
	var json := JSON.new()
	if json.parse(bytes.slice(start, end).get_string_from_utf8()) != OK or json.data is not Dictionary:
		return PackedByteArray()
	var gltf: Dictionary = json.data
	# The runtime plays the clips, and Godot would take long to read them.
	gltf.erase("animations")
	for list: String in ["buffers", "images"]:
		for part: Variant in gltf[list] if gltf.get(list) is Array else []:
			if part is Dictionary and part.has("uri") and not str(part.uri).begins_with("data:"):
				var content := _read(link, path.get_base_dir().path_join(str(part.uri).uri_decode()).simplify_path())
				if content.is_empty() and list == "buffers":
					return content
				part.uri = "data:application/octet-stream;base64," + Marshalls.raw_to_base64(content if content else _white_picture())
	var text := JSON.stringify(gltf, "", false, true).to_utf8_buffer()
	if not start:
		return text
	text.append_array(" ".repeat(-text.size() & 3).to_utf8_buffer())
	var whole := bytes.slice(0, start) + text + bytes.slice(end)
	whole.encode_u32(8, whole.size())
	whole.encode_u32(12, text.size())
	return whole


static func _white_picture() -> PackedByteArray:
	var picture := Image.create_empty(1, 1, false, Image.FORMAT_RGB8)
	picture.fill(Color.WHITE)
	return picture.save_png_to_buffer()

extends SceneTree
## Runs the graph "knight" for 40 steps, and prints where the Skeleton3D then has each bone.

var link := BacklotLink.new()
var knight := BacklotCharacter.new()


func _initialize() -> void:
	link.project = OS.get_environment("PROJECT")
	knight.graph = "knight"
	knight.updates = BacklotCharacter.Updates.MANUAL
	root.add_child(link)
	root.add_child(knight)


func _process(_seconds: float) -> bool:
	if not knight.get_shown():
		return false
	for step in 40:
		knight.advance(1.0 / 64)
	var skeleton: Skeleton3D = knight.find_children("*", "Skeleton3D", true, false)[0]
	var places := {}
	for bone in skeleton.get_bone_count():
		var place := skeleton.global_transform * skeleton.get_bone_global_pose(bone).origin
		places[skeleton.get_bone_name(bone)] = [place.x, place.y, place.z]
	print("bones ", JSON.stringify(places))
	return true

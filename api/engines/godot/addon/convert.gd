extends SceneTree
## Turns a scene's AnimationTree into a .graph, and lists what it could not carry over:
##   godot --headless --script addons/backlot/convert.gd -- SCENE GRAPH [NODE]

const Conversion := preload("conversion.gd")


func _initialize() -> void:
	var fault := _convert(OS.get_cmdline_user_args())
	if fault:
		printerr(fault)
	quit(1 if fault else 0)


func _convert(words: PackedStringArray) -> String:
	if words.size() not in [2, 3]:
		return "After \"--\", give a scene and the .graph file to write. With several AnimationTrees, add one's path."
	var packed := load(words[0]) as PackedScene if ResourceLoader.exists(words[0]) else null
	if not packed:
		return "%s is not a scene of this project." % words[0]
	# The scene never enters the tree, so its scripts don't start.
	var scene := packed.instantiate()
	var trees := scene.find_children("*", "AnimationTree", true, false)
	var chosen := trees.filter(func(tree: Node) -> bool: return words.size() == 2 or tree == scene.get_node_or_null(words[2]))
	var fault := "%s has no AnimationTree." % words[0]
	if chosen.size() == 1:
		fault = Conversion.write(chosen[0], words[1])
	elif trees:
		fault = "Add the path of one AnimationTree: %s." % ", ".join(trees.map(scene.get_path_to))
	scene.free()
	return fault

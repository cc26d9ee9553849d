@tool
extends "probe.gd"
## In the editor: lists a character's inputs, sets two, and saves it as a scene.


func run(_setup: Dictionary) -> Dictionary:
	hero.graph = "fighter"
	root.add_child(hero)
	await hero.property_list_changed
	var listed := {}
	for property in hero.get_property_list():
		if property.name.begins_with("inputs/") and property.usage & PROPERTY_USAGE_EDITOR:
			listed[property.name] = [type_string(property.type), hero.get(property.name)]
	hero.set("inputs/speed", 2.0)
	hero.set("inputs/aimHeight", 0.5)
	var scene := PackedScene.new()
	scene.pack(hero)
	var saved := {}
	for index in scene.get_state().get_node_property_count(0):
		saved[scene.get_state().get_node_property_name(0, index)] = scene.get_state().get_node_property_value(0, index)
	saved.erase("script")
	var copy := scene.instantiate()
	var reopened: Variant = copy.get("inputs/speed")
	copy.free()
	return {is_editor = Engine.is_editor_hint(), listed = listed, saved = saved, reopened = reopened}

extends Node3D
## Shows a model of the Backlot project, and loads it again when it is edited.

@export var link: BacklotLink
@export var path := ""

var _version := ""
var _shown: Node3D


func _ready() -> void:
	link.loaded.connect(_follow)
	link.edited.connect(_follow)


func _follow() -> void:
	if link.get_version(path) == _version:
		return
	_version = link.get_version(path)
	var model: Node3D = await link.instantiate(path)
	if _shown:
		_shown.queue_free()
	_shown = model
	if model:
		add_child(model)

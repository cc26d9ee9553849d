extends Node3D
## Start reading here. The scene's Link connects by itself; this moves the camera and says how the link stands.

const KEYS := "WASD walk    Shift run    Space slash    E sheathe    G wave    B report a bug"

@onready var _link: BacklotLink = $Link
@onready var _hero: Node3D = $Hero
@onready var _boom: Node3D = $Boom
@onready var _label: Label = $Label


func _process(seconds: float) -> void:
	_boom.position = _boom.position.lerp(_hero.position, 1.0 - exp(-6.0 * seconds))
	if _link.is_loaded:
		_label.text = "%s\nRevision %d, %s" % [KEYS, _link.revision, "live" if _link.is_online else "offline"]


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("report"):
		_link.capture("Reported from the Godot example")


func _on_logged(message: String) -> void:
	if not _link.is_loaded:
		_label.text = message
